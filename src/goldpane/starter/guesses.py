"""Likely ways to show a shader that has no shot yet, the best first."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from goldpane.shader import inputs
from goldpane.shader.glsl.declarations import uniforms_in, variables_in
from goldpane.shader.load import ShaderFiles, load_program
from goldpane.shader.program import Convention, Program
from goldpane.starter.godot_materials import Settings
from goldpane.starter.uniforms import likely_uniforms

Draws: TypeAlias = list[dict[str, Any]]

# By the name in lower case, less underscores and a prefix such as `a_`, `in` or `u`.
_ATTRIBUTE_NAMES = {
    "a_position": r"(vert(ex)?)?(pos(ition)?)?",
    "a_normal": r"(vert(ex)?)?norm(al)?",
    "a_tangent": r"(vert(ex)?)?tangent",
    "a_uv": r"(vert(ex)?)?(uv|text?(ure)?(coords?)?)0?",
    "a_color": r"(vert(ex)?)?col(ou?r)?0?",
}
_UNIFORM_NAMES = {
    "u_mvp": r"mvp|modelviewproj(ection)?",
    "u_model_view": r"mv|modelview",
    "u_view_projection": r"vp|viewproj(ection)?",
    "u_model": r"model|world",
    "u_view": r"view|camera",
    "u_projection": r"proj(ection)?",
    "u_time": r"time",
    "u_resolution": r"res(olution)?",
    "u_eye": r"(eye|view|cam(era)?)pos(ition)?",
}
# Something for a see-through shader to be seen against.
_BEHIND = {"model": "cube", "position": [-0.3, -0.3, -0.9], "scale": 0.8}


def ways_to_draw(
    files: ShaderFiles, material: Settings, sample: Path, named: Callable[[Path], str]
) -> list[Draws]:
    """The last draw of each is the shader's. `named` writes a path for the shots file."""
    program, bind = _bound(files)
    draw: dict[str, Any] = {
        "shader": [named(files.vertex), named(files.main)] if files.vertex else named(files.main)
    }
    if bind:
        draw["bind"] = bind
    return [
        [*behind, {**surface, **draw, **({"uniforms": uniforms} if uniforms else {})}]
        for uniforms in likely_uniforms(program, material, sample, named)
        for *behind, surface in _scenes(program, named(sample))
    ]


def _scenes(program: Program, sample: str) -> list[Draws]:
    if program.convention is Convention.GODOT_2D:
        reads_screen = "gp_screen_texture" in program.bindings.values()
        return [[{"image": sample}] * (1 + reads_screen)]
    on_models: list[Draws] = [[{"model": model}] for model in ("sphere", "cube", "quad")]
    if program.state.transparent:
        on_models = [[_BEHIND, {"model": model}] for model in ("sphere", "quad")]
    if program.convention is Convention.GODOT_3D:
        return on_models
    places_itself = re.search(r"\bu_(mvp|projection|view_projection)\b", _vertex_inputs(program))
    takes_surface = re.search(r"\bv_(normal|position|color)\b", program.fragment.text)
    return [*on_models, [{}]] if places_itself or takes_surface else [[{}], *on_models]


def _bound(files: ShaderFiles) -> tuple[Program, dict[str, str]]:
    program = load_program(files)
    if files.is_godot:
        return program, {}
    attributes = variables_in(program.vertex.text, "in|attribute")
    uniforms = uniforms_in(f"{program.vertex.text}\n{program.fragment.text}")
    taken = {*inputs.ATTRIBUTES, *inputs.UNIFORMS, *program.bindings}
    bind = {
        item.name: source
        for declared, patterns in ((attributes, _ATTRIBUTE_NAMES), (uniforms, _UNIFORM_NAMES))
        for item in declared
        for source, pattern in patterns.items()
        if item.name not in taken
        and re.fullmatch(rf"(a|in|u|m)?({pattern})(mat(rix)?)?", item.name.lower().replace("_", ""))
    }
    return load_program(files, bind), bind


def _vertex_inputs(program: Program) -> str:
    own = (uniform.name for uniform in uniforms_in(program.vertex.text))
    return " ".join(program.bindings.get(name, name) for name in own if name[:3] != "gp_")
