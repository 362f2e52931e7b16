"""What to write in Godot 4 for the names of Godot 3 and of GLSL."""


def _now(names: dict[str, str]) -> dict[str, str]:
    return {old: f"That is Godot 3's name. Godot 4 calls it {new}." for old, new in names.items()}


RENAMED_VARIABLES = {
    **_now(
        {
            "WORLD_MATRIX": "MODEL_MATRIX",
            "WORLD_NORMAL_MATRIX": "MODEL_NORMAL_MATRIX",
            "CAMERA_MATRIX": "INV_VIEW_MATRIX",
            "INV_CAMERA_MATRIX": "VIEW_MATRIX",
            "EXTRA_MATRIX": "CANVAS_MATRIX",
            "NORMALMAP": "NORMAL_MAP",
            "NORMALMAP_DEPTH": "NORMAL_MAP_DEPTH",
            "TRANSMISSION": "BACKLIGHT",
            "ALPHA_SCISSOR": "ALPHA_SCISSOR_THRESHOLD",
            "CLEARCOAT_GLOSS": "CLEARCOAT_ROUGHNESS, which runs the other way",
            "SHADOW_COLOR": "SHADOW_MODULATE",
            "LIGHT_VEC": "LIGHT_DIRECTION",
            "LIGHT_HEIGHT": "LIGHT_VERTEX.z",
            "SHADOW_VEC": "SHADOW_VERTEX",
        }
    ),
    **{
        name: f"Godot 4 has a hint in its place: declare "
        f"`uniform sampler2D {name} : hint_{name.lower()}, filter_linear_mipmap;`."
        for name in ("SCREEN_TEXTURE", "DEPTH_TEXTURE", "NORMAL_ROUGHNESS_TEXTURE")
    },
    "MODULATE": "That is Godot 3's. In Godot 4 the modulation is part of COLOR.",
    **{
        glsl: f"That is GLSL's name. Godot calls it {godot}."
        for glsl, godot in {
            "gl_FragCoord": "FRAGCOORD",
            "gl_FragColor": "ALBEDO, or COLOR in a canvas_item shader",
            "gl_FragDepth": "DEPTH",
            "gl_FrontFacing": "FRONT_FACING",
            "gl_Position": "POSITION",
            "gl_PointSize": "POINT_SIZE",
            "gl_PointCoord": "POINT_COORD",
            "gl_VertexID": "VERTEX_ID",
            "gl_InstanceID": "INSTANCE_ID",
        }.items()
    },
}

RENAMED_HINTS = _now(
    {
        "hint_color": "source_color",
        "hint_albedo": "source_color",
        "hint_black_albedo": "source_color, hint_default_black",
        "hint_white": "hint_default_white",
        "hint_black": "hint_default_black",
        "hint_transparent": "hint_default_transparent",
        "hint_aniso": "hint_anisotropy",
    }
)

RENAMED_MODES = {
    **_now(
        {
            "depth_draw_alpha_prepass": "depth_prepass_alpha",
            "depth_test_disable": "depth_test_disabled",
        }
    ),
    **{
        gone: f"That is Godot 3's, and Godot 4 has dropped it. {instead}"
        for gone, instead in {
            "specular_blinn": "Use specular_schlick_ggx.",
            "specular_phong": "Use specular_schlick_ggx.",
            "diffuse_oren_nayar": "Use diffuse_burley.",
            "async_visible": "Remove it.",
            "async_hidden": "Remove it.",
        }.items()
    },
}
