"""Taking the two stages out of one file, in the ways that engines commonly mark them."""

import re
from typing import Literal, TypeAlias

from goldpane.shader.glsl.source import Line
from goldpane.shader.program import ShaderError

StageName: TypeAlias = Literal["vertex", "fragment"]

_SECTION = re.compile(
    r"\s*#\s*(?:shader\s+|type\s+|(?:pragma\s+)?stage\s+|\[)(vertex|fragment|pixel)\]?\s*$", re.I
)
_MACROS: dict[StageName, str] = {
    "vertex": r"_*(?:(?:STAGE|SHADER|TYPE|COMPILING)_)?(?:VERTEX|VERT|VS)(?:_SHADER|_STAGE)?_*",
    "fragment": r"_*(?:(?:STAGE|SHADER|TYPE|COMPILING)_)?(?:FRAGMENT|FRAG|FS|PIXEL)"
    r"(?:_SHADER|_STAGE)?_*",
}
_OTHER_STAGE = re.compile(
    r"\s*#\s*(?:(?:el)?if(?:def)?\b.*\b(GEOMETRY|TESS\w*|COMPUTE)_(?:SHADER|STAGE)\b"
    r"|(?:shader\s+|type\s+|(?:pragma\s+)?stage\s+|\[)(geometry|tess|compute))"
)
_CONDITIONAL = re.compile(r"\s*#\s*(ifdef|ifndef|if|elif|else|endif)\b(.*)")
_ONE_MACRO = re.compile(r"\s*(!?)\s*(?:defined\b)?[\s(]*(\w+)[\s)]*")


def section_of(lines: list[Line], stage: StageName) -> list[Line]:
    """What stands before any marker such as `#shader vertex`, and under those for `stage`."""
    kept, inside = [], True
    for line in lines:
        if (other := _OTHER_STAGE.match(line.text)) and line.origin:
            raise ShaderError.at(
                line.origin,
                f"goldpane runs no {(other[1] or other[2]).lower()} stage",
                "Only vertex and fragment stages can be tested.",
            )
        if marker := _SECTION.match(line.text):
            inside = (marker[1].lower() == "vertex") == (stage == "vertex")
        elif inside:
            kept.append(line)
    return kept


def branches_of(lines: list[Line], stage: StageName) -> list[Line]:
    """`lines` with the stage's macro defined, and less the branches that are the other stage's.

    The driver would skip those anyway. They go so that declarations can be read stage by stage.
    """
    kept: list[Line] = []
    macros: set[str] = set()
    # For each open #if: whether this branch is surely skipped, and whether one was surely taken.
    open_ifs: list[tuple[bool, bool]] = []
    for line in lines:
        directive = _CONDITIONAL.match(line.text)
        if not directive:
            if not any(skipped for skipped, _ in open_ifs):
                kept.append(line)
            continue
        kept.append(line)
        keyword, condition = directive.groups()
        macros.update(re.findall(rf"\b{_MACROS[stage]}\b", condition))
        taken = open_ifs.pop()[1] if open_ifs and not keyword.startswith("if") else False
        if keyword != "endif":
            holds = _holds(keyword, condition, stage)
            open_ifs.append((taken or holds is False, taken or holds is True))
    defined = {name for line in kept for name in re.findall(r"#\s*define\s+(\w+)", line.text)}
    return [*(Line(f"#define {macro} 1") for macro in sorted(macros - defined)), *kept]


def _holds(keyword: str, condition: str, stage: StageName) -> bool | None:
    """Whether a condition holds in `stage`; None if it is about something else."""
    if test := _ONE_MACRO.fullmatch(condition):
        negated = keyword == "ifndef" or bool(test[1])
        for owner, pattern in _MACROS.items():
            if re.fullmatch(pattern, test[2]):
                return (owner == stage) != negated
    return None
