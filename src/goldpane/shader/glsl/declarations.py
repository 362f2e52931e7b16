"""The uniforms, inputs and outputs that GLSL text declares.

The driver only tells of those that survive optimisation, and a misspelt name must be told from one
that was optimised out.
"""

import re
from dataclasses import dataclass

_DIRECTIVE = re.compile(r"^[ \t]*#.*", re.M)
_QUALIFIER = r"(?:layout\s*\([^)]*\)|\b(?:flat|smooth|noperspective|centroid|invariant)\b)\s*"
_PRECISION = r"(?:(?:lowp|mediump|highp)\s+)?"
_TYPE_AND_NAMES = rf"{_PRECISION}(?P<type>\w+)\s*(?P<length>\[[^\]]*\])?\s*"
_UNIFORM = re.compile(rf"\buniform\s+{_TYPE_AND_NAMES}(?P<names>\w[^;{{=]*(?:=[^;]*)?);")
_UNIFORM_BLOCK = re.compile(r"\buniform\s+(?:struct\s+)?(\w+)\s*\{([^}]*)\}\s*(\w*)")
_MEMBER = re.compile(rf"(?:{_QUALIFIER})*\b{_TYPE_AND_NAMES}(?P<names>\b\w[^;]*);")
_BRACKETED = re.compile(r"\([^()]*\)|\{[^{}]*\}")


@dataclass(frozen=True)
class Declaration:
    name: str
    type: str
    length: str | None = None
    """What stands in an array's brackets."""
    qualifiers: str = ""
    has_initializer: bool = False


def uniforms_in(text: str) -> list[Declaration]:
    """A uniform block with an instance name counts as one struct, under the block's name."""
    code = _DIRECTIVE.sub("", text)
    found = _declarations(_UNIFORM, code)
    for block, members, instance in _UNIFORM_BLOCK.findall(code):
        if instance:
            found += [Declaration(block, block), Declaration(instance, block)]
        else:
            found += _declarations(_MEMBER, members)
    return found


def variables_in(text: str, storage: str) -> list[Declaration]:
    """The globals whose storage qualifier matches the pattern `storage`, such as ``in|varying``."""
    # No bracket may follow the names, which is what keeps functions' parameters out.
    pattern = (
        rf"(?P<qualifiers>(?:{_QUALIFIER})*)\b(?:{storage})\s+{_TYPE_AND_NAMES}"
        r"(?P<names>\b\w[^;(){}]*);"
    )
    return _declarations(re.compile(pattern), _DIRECTIVE.sub("", text))


def defines_function(text: str, name: str) -> bool:
    return re.search(rf"\bvoid\s+{name}\s*\(", text) is not None


def _declarations(pattern: re.Pattern[str], code: str) -> list[Declaration]:
    found = []
    for statement in pattern.finditer(code):
        names, removed = statement["names"], 1
        while removed:  # An initializer's arguments have commas of their own.
            names, removed = _BRACKETED.subn("", names)
        for name, own_length, equals in re.findall(
            r"(?:^|,)\s*(\w+)\s*(\[[^\]]*\])?\s*(=?)", names
        ):
            length = own_length or statement["length"]
            found.append(
                Declaration(
                    name,
                    statement["type"],
                    length[1:-1].strip() if length else None,
                    " ".join(statement.groupdict().get("qualifiers", "").split()),
                    bool(equals),
                )
            )
    return found
