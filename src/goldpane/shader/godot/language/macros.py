"""Macros, expanded as Godot expands them.

That is not as C does. Godot works a line at a time, takes the macros in alphabetical order, and
puts the arguments in one after another, so a later parameter's name is replaced inside an earlier
argument too. Each of these can change what a shader draws.
"""

from dataclasses import dataclass

from goldpane.errors import counted
from goldpane.limits import SHADER_TOKENS
from goldpane.shader.godot.language.tokens import Token, lines_of_tokens

_MOST_PASSES = 50
_LONGEST_NAME = 1024  # Mesa takes none longer.


@dataclass(frozen=True)
class Macro:
    parameters: tuple[str, ...]
    body: tuple[Token, ...]

    @classmethod
    def define(cls, name: Token, rest: list[Token]) -> "Macro":
        """The macro of `#define`, from the tokens that follow its name."""
        parameters: list[str] = []
        if rest and rest[0].text == "(" and touches(name, rest[0]):
            groups, end = _arguments(name, rest, 0)
            if any(len(group) != 1 or group[0].kind != "word" for group in groups):
                raise name.place.error(f"the parameters of '{name.text}' must be plain names")
            parameters, rest = [group[0].text for group in groups], rest[end:]
        if rest and "##" in (rest[0].text, rest[-1].text):
            raise name.place.error("a macro cannot begin or end with '##'")
        return cls(tuple(parameters), tuple(rest))


def touches(first: Token, second: Token) -> bool:
    """Whether nothing at all stands between two tokens."""
    end = first.place.line, first.place.column + len(first.text)
    return end == (second.place.line, second.place.column)


def expand(line: list[Token], macros: dict[str, Macro]) -> list[Token]:
    for _ in range(_MOST_PASSES):
        name = _next_macro(line, macros, after="")
        if name is None:
            return line
        while name is not None:
            start = next(index for index, token in enumerate(line) if token.text == name)
            use = line[start]
            line = _expand_at(line, start, macros[name])
            name = _next_macro(line, macros, after=name)
    raise use.place.error(
        f"the macro '{use.text}' is still there after {_MOST_PASSES} expansions",
        "A macro cannot use itself. If this one does not, split the line.",
    )


def _next_macro(line: list[Token], macros: dict[str, Macro], after: str) -> str | None:
    return min((word for _, word, _ in line if word in macros and word > after), default=None)


def _expand_at(line: list[Token], start: int, macro: Macro) -> list[Token]:
    use, end = line[start], start + 1
    subject = f"{use.place}: the shader"
    body = [token._replace(place=use.place) for token in macro.body]
    if macro.parameters:
        arguments, end = _arguments(use, line, end)
        if len(arguments) != len(macro.parameters) or not all(arguments):
            wanted = counted(len(macro.parameters), "argument")
            raise use.place.error(f"the macro '{use.text}' takes {wanted}")
        for parameter, argument in zip(macro.parameters, arguments, strict=True):
            pieces = [argument if token.text == parameter else [token] for token in body]
            SHADER_TOKENS.check(sum(map(len, pieces)), subject)
            body = [token for piece in pieces for token in piece]
    SHADER_TOKENS.check(len(line) + len(body), subject)
    return line[:start] + _pasted(body) + line[end:]


def _arguments(name: Token, line: list[Token], start: int) -> tuple[list[list[Token]], int]:
    """What stands between the commas of the brackets that open at `start`, and where they end."""
    groups: list[list[Token]] = [[]]
    depth = 0
    for index in range(start, len(line)):
        token = line[index]
        depth += (token.text == "(") - (token.text == ")")
        if depth <= 0:
            if index == start:
                break
            return groups, index + 1
        if depth == 1 and token.text == ",":
            groups.append([])
        elif index > start:
            groups[-1].append(token)
    raise name.place.error(
        f"the macro '{name.text}' needs its arguments in brackets",
        "Godot wants them all on the line of its name.",
    )


def _pasted(body: list[Token]) -> list[Token]:
    result: list[Token] = []
    tokens = iter(body)
    for token in tokens:
        if token.text == "##" and result and (right := next(tokens, None)):
            left = result.pop()
            if len(left.text) + len(right.text) > _LONGEST_NAME:
                raise left.place.error(f"'##' makes a name of over {_LONGEST_NAME:,} letters")
            for line in lines_of_tokens(left.text + right.text, left.place.path):
                result += [joined._replace(place=left.place) for joined in line]
        else:
            result.append(token)
    return result
