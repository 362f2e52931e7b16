"""The hints that a uniform may carry."""

from goldpane.errors import suggest
from goldpane.shader.godot.language import syntax
from goldpane.shader.godot.language.renamed import RENAMED_HINTS

SCREEN_HINTS = ("hint_screen_texture", "hint_depth_texture", "hint_normal_roughness_texture")
_FILTERS = tuple(
    f"filter_{texels}{mipmaps}"
    for texels in ("nearest", "linear")
    for mipmaps in ("", "_mipmap", "_mipmap_anisotropic")
)
_SAMPLING = (*_FILTERS, "repeat_enable", "repeat_disable")
_CONTENT = (
    *SCREEN_HINTS,
    *(f"hint_default_{fill}" for fill in ("white", "black", "transparent")),
    *(f"hint_roughness_{source}" for source in ("r", "g", "b", "a", "gray", "normal")),
    *(f"hint_blit_source{index}" for index in range(4)),
    "hint_normal",
    "hint_anisotropy",
)
_SAMPLER = "a sampler"
# The types that each is for. None stands for any.
HINTS: dict[str, tuple[str, ...] | None] = {
    "source_color": ("vec3", "vec4", _SAMPLER),
    "color_conversion_disabled": ("vec3", "vec4"),
    "hint_range": ("float", "int"),
    "hint_enum": ("int",),
    "instance_index": None,
    **dict.fromkeys((*_SAMPLING, *_CONTENT), (_SAMPLER,)),
}
_FOR_ARRAYS = ("source_color", "color_conversion_disabled", *_SAMPLING)
_ONLY_IN = {
    "hint_depth_texture": "spatial",
    "hint_normal_roughness_texture": "spatial",
    **{f"hint_blit_source{index}": "texture_blit" for index in range(4)},
}


def check_hint_names(uniform: syntax.Uniform, shader_type: str) -> None:
    """Refuse hints that do not exist, do not suit the uniform or contradict each other."""
    kind = uniform.variable.type
    by_family: dict[str, str] = {}
    for hint in uniform.hints:
        name, refuse = hint.name, hint.place.error
        if name not in HINTS:
            remedy = RENAMED_HINTS.get(name) or suggest(name, HINTS)
            raise refuse(f"there is no hint '{name}'", remedy)
        types = HINTS[name]
        if types and (_SAMPLER if kind.is_sampler else kind.name) not in types:
            raise refuse(f"{name} is for {' or '.join(types)}, not {kind}")
        if kind.length and name not in _FOR_ARRAYS:
            raise refuse(f"{name} is not for arrays")
        if _ONLY_IN.get(name, shader_type) != shader_type:
            raise refuse(f"{name} is only for {_ONLY_IN[name]} shaders")
        if name == "color_conversion_disabled" and "source" not in by_family:
            raise refuse(f"{name} must follow source_color")
        family = name.partition("_")[0]
        if family in by_family:
            raise refuse(f"{name} cannot be added to {by_family[family]}", "Keep one of them.")
        by_family[family] = name
