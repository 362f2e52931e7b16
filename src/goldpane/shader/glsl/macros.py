"""How large GLSL text will be once the driver has expanded its macros, found without doing so.

Forty lines of macros can ask the driver for a million million tokens, and it would try.
"""

import re
from collections.abc import Mapping, Sequence

from goldpane import limits

_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([^)\n]*)\))?(.*)", re.M)
_TOKEN = re.compile(r"\w+|\S")


def check_growth(text: str, name: str) -> None:
    text = text.replace("\\\n", "")
    macros = {
        found[1]: (re.findall(r"\w+", found[2] or ""), _TOKEN.findall(found[3]))
        for found in _DEFINE.finditer(text)
    }
    if macros:
        tokens = _TOKEN.findall(_DEFINE.sub("", text))
        limits.SHADER_TOKENS.check(_Sizer(macros, name).size(tokens, {}), name)


class _Sizer:
    """An estimate: it takes each macro's last definition, whichever #if that is under."""

    def __init__(self, macros: Mapping[str, tuple[list[str], list[str]]], name: str) -> None:
        self._macros, self._name = macros, name
        self._sizes: dict[tuple[str, tuple[int, ...]], int] = {}
        self._expanding: set[str] = set()

    def size(self, tokens: Sequence[str], parameters: Mapping[str, int]) -> int:
        # For each bracket that is open: the macro that it calls, and the sizes of the arguments.
        calls: list[tuple[str, list[int]]] = [("", [0])]
        for before, token in zip(["", *tokens], tokens, strict=False):
            macro, sizes = calls[-1]
            if token == "(":
                calls.append((before if self._takes_arguments(before) else "", [0]))
            elif token == ")" and len(calls) > 1:
                calls.pop()
                calls[-1][1][-1] += self._expanded(macro, sizes) if macro else sum(sizes) + 2
            elif token == "," and macro:
                sizes.append(0)
            elif token in parameters or token not in self._macros or self._takes_arguments(token):
                sizes[-1] += parameters.get(token, 1)
            else:
                sizes[-1] += self._expanded(token, [])
        return sum(sum(sizes) for _, sizes in calls)

    def _takes_arguments(self, token: str) -> bool:
        return token in self._macros and bool(self._macros[token][0])

    def _expanded(self, macro: str, arguments: list[int]) -> int:
        if macro in self._expanding:  # A macro is not expanded inside itself.
            return 1 + sum(arguments)
        key = macro, tuple(arguments)
        if key not in self._sizes:
            self._expanding.add(macro)
            limits.MACRO_DEPTH.check(len(self._expanding), self._name)
            names, body = self._macros[macro]
            self._sizes[key] = self.size(body, dict(zip(names, arguments, strict=False)))
            self._expanding.remove(macro)
            limits.SHADER_TOKENS.check(self._sizes[key], f"the macro {macro} of {self._name}")
        return self._sizes[key]
