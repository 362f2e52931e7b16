"""Likely values for the uniforms of a shader that has no shot yet."""

import re
from collections.abc import Callable
from pathlib import Path

from goldpane.errors import GoldpaneError
from goldpane.shader.program import Convention, Parameter, Program
from goldpane.shader.values import numeric_type, pack
from goldpane.starter.godot_materials import Settings

_UNSET_PICTURES = (None, "#ffffff", "#000000", "#ffffffff", "#000000ff")
_UNSET_COLORS = ([0, 0, 0], [0, 0, 0, 1])
_COLORS = ("#e07030", "#3080e0", "#60c050", "#d0c040", "#b050c0")


def likely_uniforms(
    program: Program, material: Settings, sample: Path, named: Callable[[Path], str]
) -> list[Settings]:
    """Whole sets, the best first. Each later one is for a shader that shows nothing till then.

    `material` is what the project gives the shader, and `named` writes a path for the shots file.
    """
    read = {name: each for name, each in program.parameters.items() if _is_read(each, program)}
    pictures = {name: sample for name, each in read.items() if _is_unset_picture(each)}
    unset_colors = [name for name, each in read.items() if each.default in _UNSET_COLORS]
    colors = {name: _COLORS[index % len(_COLORS)] for index, name in enumerate(unset_colors)}
    colors = {name: color for name, color in colors.items() if _fitted(color, read[name])}
    given = {name: _fitted(material[name], read[name]) for name in read if name in material}
    given = {name: value for name, value in given.items() if value is not None}
    numbers: Settings = {}
    if program.convention is not Convention.OPENGL:
        numbers = {name: value for name, each in read.items() if (value := _not_zero(each))}
    choices: list[Settings] = [
        {**pictures, **colors, **given},
        {**pictures, **colors},
        {**numbers, **pictures, **colors},
        {**numbers, **colors},
        {},
    ]
    return [
        {name: named(value) if isinstance(value, Path) else value for name, value in each.items()}
        for index, each in enumerate(choices)
        if each not in choices[:index]
    ]


def _is_read(parameter: Parameter, program: Program) -> bool:
    """By the user's own lines, one of which declares it."""
    if program.convention is Convention.OPENGL and parameter.expects_value:
        return True
    name = re.compile(rf"\b{re.escape(parameter.name)}\b")
    lines = {
        line
        for stage in (program.vertex, program.fragment)
        for line, origin in zip(stage.text.splitlines(), stage.origins, strict=False)
        if origin and name.search(line)
    }
    return len(lines) > 1


def _is_unset_picture(parameter: Parameter) -> bool:
    """A picture in it exercises more of the shader than the plain white or black it would be."""
    is_plain = parameter.type == "sampler2D" and parameter.length is None
    is_the_image = parameter.name in ("TEXTURE", "u_base_texture")
    return is_plain and parameter.default in _UNSET_PICTURES and not is_the_image


def _fitted(value: object, parameter: Parameter) -> object:
    """`value`, or None if it no longer suits the uniform, as happens to an old material."""
    if isinstance(value, Path):
        return value if parameter.type == "sampler2D" and parameter.length is None else None
    if isinstance(value, list) and parameter.type == "vec3" and parameter.length is None:
        value = value[:3]  # A Color always has four.
    try:
        pack(value, parameter.type or "", parameter.length, subject="")
    except GoldpaneError:
        return None
    return value


def _not_zero(parameter: Parameter) -> object:
    """For a number that has no default, and may well be a scale, a strength or a divisor."""
    kind = numeric_type(parameter.type or "")
    if kind is None or kind.scalar == "bool" or parameter.length or parameter.default is not None:
        return None
    number = 0.5 if kind.scalar == "float" else 2
    return number if kind.size == 1 else [number] * kind.size
