"""The global uniforms of a project.godot."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from goldpane.shader.godot.resources import locate, project_file
from goldpane.shader.program import ReadText

_SECTION = re.compile(r"^\[shader_globals\]\s*$(.*?)(?=^\[|\Z)", re.MULTILINE | re.DOTALL)
_ENTRY = re.compile(r"^(\w+)\s*=\s*\{(.*?)\}\s*$", re.MULTILINE | re.DOTALL)
_TYPE = re.compile(r'"type"\s*:\s*"(\w+)"')
_VALUE = re.compile(r'"value"\s*:\s*(?:"([^"\n]*)"|\w+\(([^)]*)\)|([-+.\w]+))')
_SHADER_TYPES = {
    "color": "vec4",
    "rect2": "vec4",
    "rect2i": "ivec4",
    "transform_2d": "mat3",
    "transform": "mat4",
}


@dataclass(frozen=True)
class Global:
    type: str
    """As a shader declares it."""
    value: list[float] | Path | None
    """Numbers column by column, or a texture's file. None if it is unset or cannot be read."""


def project_globals(shader: Path, read: ReadText) -> dict[str, Global]:
    settings = project_file(shader)
    section = _SECTION.search(read(settings)) if settings else None
    if settings is None or section is None:
        return {}
    found = {}
    for name, entry in _ENTRY.findall(section[1]):
        if (kind := _TYPE.search(entry)) and (written := _VALUE.search(entry)):
            path, components, single = written.groups()
            value = (
                locate(path, settings, read) if path else _numbers(kind[1], components or single)
            )
            found[name] = Global(_SHADER_TYPES.get(kind[1], kind[1]), value)
    return found


def _numbers(kind: str, written: str | None) -> list[float] | None:
    text = (written or "").replace("true", "1").replace("false", "0")
    try:
        return _laid_out(kind, [float(part) for part in text.split(",")])
    except (ValueError, OverflowError):
        return None


def _laid_out(kind: str, numbers: list[float]) -> list[float]:
    """Godot saves a Basis row by row, and a vector of booleans as the bits of one number."""
    match kind:
        case "bvec2" | "bvec3" | "bvec4":
            return [int(numbers[0]) >> bit & 1 for bit in range(int(kind[-1]))]
        case "mat3":
            columns = np.reshape(numbers, (3, 3)).T
        case "transform_2d":
            columns = np.column_stack([np.reshape(numbers, (3, 2)), (0, 0, 1)])
        case "transform":
            *rows, origin = np.reshape(numbers, (4, 3))
            columns = np.column_stack([np.vstack([np.transpose(rows), origin]), (0, 0, 0, 1)])
        case _:
            return numbers
    return [float(number) for number in columns.ravel()]
