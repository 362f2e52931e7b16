"""What the renderer feeds to any program that asks for it by name.

Matrices and colours follow the program's `Convention`.
"""

from enum import IntEnum

# The public inputs are part of the shots format: see docs/glsl.md.
ATTRIBUTES = {
    "a_position": "vec3",
    "a_normal": "vec3",
    "a_tangent": "vec4",
    "a_uv": "vec2",
    "a_uv2": "vec2",
    "a_color": "vec4",
    "a_instance": "mat4",
    "a_instance_color": "vec4",
    "a_instance_custom": "vec4",
}

UNIFORMS = {
    "u_model": "mat4",
    "u_view": "mat4",
    "u_projection": "mat4",
    "u_mvp": "mat4",
    "u_model_view": "mat4",
    "u_view_projection": "mat4",
    "u_normal_matrix": "mat3",
    "u_eye": "vec3",
    "u_time": "float",
    "u_resolution": "vec2",
    "u_sun_direction": "vec3",
    "u_sun_color": "vec3",
    "u_ambient": "vec3",
    "u_base_color": "vec4",
    "u_base_texture": "sampler2D",
}

# For goldpane's own front ends.
PRIVATE_UNIFORMS = {
    "gp_inverse_view": "mat4",
    "gp_inverse_projection": "mat4",
    # A GODOT_3D vertex stage ends with gl_Position.z = dot(gl_Position.zw, gp_clip_depth), which
    # changes nothing unless the driver lacks glClipControl.
    "gp_clip_depth": "vec2",
    # The frame so far: after all that is opaque in 3D, or before the first draw to read it in 2D.
    "gp_screen_texture": "sampler2D",
    "gp_depth_texture": "sampler2D",
    # The view-space normal, from 0 to 1, and the roughness of what is opaque.
    "gp_normal_roughness_texture": "sampler2D",
    # A `Pass`.
    "gp_pass": "int",
}


class Pass(IntEnum):
    """What a GODOT_3D program is being run for. Repeated in passes.glsl."""

    COLOR = 0
    DEPTH = 1
    NORMAL_ROUGHNESS = 2
