"""The values that a Godot project's own materials give its shaders.

Many shaders draw plain black until a material sets them up, and a shot of that would test little.
Scenes and resources are text in sections, such as `[sub_resource type="ShaderMaterial"]`.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from goldpane.errors import GoldpaneError
from goldpane.files import read_text
from goldpane.shader.godot.resources import is_picture, locate

Settings: TypeAlias = dict[str, object]
"""By uniform: a value as a shot gives it, or a picture's Path."""

_SUFFIXES = (".tres", ".tscn")
_SECTION = re.compile(r"^\[(?=\w)", re.MULTILINE)
_ATTRIBUTE = re.compile(r'\b(id|path)=(?:"([^"]*)"|(\d+))')
_PROPERTY = re.compile(r"^(shader|shader_param(?:eter)?/\w+) = (.*)$", re.MULTILINE)
_CALL = re.compile(r"(\w+)\(([^()]*)\)")
_PLAIN_LISTS = re.compile(r"Vector\di?|Rect2i?|Plane|Quaternion|Packed(Vector|Float|Int|Color)\w+")


def settings_by_shader(files: Iterable[Path]) -> dict[Path, Settings]:
    """For each shader, the material among `files` that sets the most of its uniforms."""
    best: dict[Path, Settings] = {}
    for path in files:
        if path.suffix.lower() in _SUFFIXES:
            with suppress(GoldpaneError):  # A scene that cannot be read only has no advice to give.
                for shader, settings in _materials_in(path):
                    best[shader] = max(best.get(shader, {}), settings, key=len)
    return best


def _materials_in(path: Path) -> Iterator[tuple[Path, Settings]]:
    text = read_text(path)
    if "ShaderMaterial" not in text:
        return
    linked: dict[str, Path] = {}
    for section in _SECTION.split(text):
        if section.startswith("ext_resource"):
            found = {key: quoted or bare for key, quoted, bare in _ATTRIBUTE.findall(section)}
            if "id" in found and "path" in found:
                linked[found["id"]] = locate(found["path"], path, read_text)
            continue
        values = {key: _value(written, linked) for key, written in _PROPERTY.findall(section)}
        if isinstance(shader := values.pop("shader", None), Path):
            yield (
                shader,
                {
                    key.partition("/")[2]: value
                    for key, value in values.items()
                    if (is_picture(value) if isinstance(value, Path) else value is not None)
                },
            )


def _value(written: str, linked: dict[str, Path]) -> object:
    """None for what a shot cannot say, such as a noise texture."""
    call = _CALL.fullmatch(written.strip())
    with suppress(ValueError):
        if call is None:
            return written == "true" if written in ("true", "false") else _number(written)
        if call[1] == "ExtResource":
            return linked.get(call[2].strip(' "'))
        numbers = [_number(part) for part in call[2].split(",")]
        if call[1] == "Color" and all(0 <= number <= 1 for number in numbers):
            return f"#{bytes(round(number * 255) for number in numbers).hex()}"
        if call[1] == "Color" or _PLAIN_LISTS.fullmatch(call[1]):
            return numbers
    return None


def _number(written: str) -> float:
    return int(written) if written.strip(" -").isdecimal() else float(written)
