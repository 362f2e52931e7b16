"""Shader text as tokens that know their places. GLSL and Godot's language are alike at this level.

Nothing is expanded or checked, so a change to a token is a change that the user could have made.
"""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple, TypeAlias, cast

Kind: TypeAlias = Literal["word", "number", "symbol"]

STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|(?P<comment>//[^\n]*|/\*.*?\*/)', re.S)
DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(?P<name>\w*)(?:\\\n|.)*", re.M)
_LEXEME = re.compile(
    r"""
      (?P<word>   [A-Za-z_]\w* )
    | (?P<number> 0[xX]\w* | (?:\d+\.?|\.\d)\d* (?:[eE][-+]\d)? \w* )
    | (?P<symbol> "[^"\n]*" | <<=? | >>=? | && | \|\| | \^\^ | \+\+ | -- | [-+*/%&|^<>=!]=?
                | [^\s\\] )
    """,
    re.VERBOSE | re.ASCII,
)
_MACRO_HEAD = re.compile(r"[ \t]*#[ \t]*define[ \t]+(?P<name>\w+)(\([^)]*\))?")
_OPENING = {")": "(", "]": "[", "}": "{"}
_BEFORE_AN_OPERAND = {"return", "case", "else", "do"}
_LOOSER_THAN_A_CONDITION = {
    *("(", "[", "{", "}", ",", ";", "?", ":", *_BEFORE_AN_OPERAND),
    *("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="),
}


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int


class Tokens:
    """A run of tokens, with its brackets paired. Beyond either end, their text is empty."""

    def __init__(self, code: str, start: int = 0, end: int | None = None) -> None:
        self._tokens = [
            Token(cast(Kind, found.lastgroup), found[0], *found.span())
            for found in _LEXEME.finditer(code, start, len(code) if end is None else end)
        ]
        self._partners: dict[int, int] = {}
        unclosed: dict[str, list[int]] = {opening: [] for opening in _OPENING.values()}
        for index, token in enumerate(self._tokens):
            if token.text in unclosed:
                unclosed[token.text].append(index)
            elif token.text in _OPENING and (waiting := unclosed[_OPENING[token.text]]):
                opening = waiting.pop()
                self._partners |= {opening: index, index: opening}

    def __len__(self) -> int:
        return len(self._tokens)

    def __iter__(self) -> Iterator[Token]:
        return iter(self._tokens)

    def __getitem__(self, index: int) -> Token:
        return self._tokens[index]

    def text(self, index: int) -> str:
        return self._tokens[index].text if 0 <= index < len(self) else ""

    def texts(self, first: int, last: int) -> list[str]:
        return [token.text for token in self._tokens[first : last + 1]]

    def partner(self, index: int) -> int:
        """The bracket that pairs with this one. Any other token is its own partner."""
        return self._partners.get(index, index)

    def find(self, texts: Container[str], index: int) -> int:
        """The next of `texts` from `index` on that no bracket opened since encloses, or the end."""
        while index < len(self) and self.text(index) not in texts:
            index = max(index, self.partner(index)) + 1
        return min(index, len(self) - 1)

    def follows_operand(self, index: int) -> bool:
        """Whether an operator here has something on its left, as the minus of `a - b` has."""
        before = self.text(index - 1)
        if not before or before in _BEFORE_AN_OPERAND:
            return False
        return self[index - 1].kind != "symbol" or before in (")", "]", "++", "--")

    def condition_start(self, question_mark: int) -> int:
        """Where the condition of a `?:` starts."""
        index = question_mark
        while index > 0 and self.text(index - 1) not in _LOOSER_THAN_A_CONDITION:
            before = min(index - 1, self.partner(index - 1))
            if self.text(before - 1) in ("if", "for", "while"):
                break
            index = before
        return index


class Text:
    """A text's code and macros. Whatever is left out is blanked, so that offsets hold."""

    def __init__(self, written: str, lines: Container[int] | None = None) -> None:
        """Given `lines`, the others count as absent."""
        self.written = written
        rows = without_comments(written).split("\n")
        self.uncommented = "\n".join(
            row if lines is None or number in lines else blanked(row)
            for number, row in enumerate(rows, 1)
        )
        self.code = Tokens(DIRECTIVE.sub(lambda found: blanked(found[0]), self.uncommented))
        self.macros = [
            (head["name"], Tokens(self.uncommented, head.end(), directive.end()))
            for directive in DIRECTIVE.finditer(self.uncommented)
            if (head := _MACRO_HEAD.match(self.uncommented, *directive.span()))
        ]
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", written))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_start(self, line: int) -> int:
        return self._line_starts[line - 1] if line <= len(self._line_starts) else len(self.written)

    def lines_of(self, first: int, last: int) -> range:
        """The lines that the code from one token to another stands on."""
        return range(self.line_at(self.code[first].start), self.line_at(self.code[last].start) + 1)


def without_comments(text: str) -> str:
    return STRING_OR_COMMENT.sub(lambda found: blanked(found["comment"] or "") or found[0], text)


def blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
