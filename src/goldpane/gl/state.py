"""Setting GL's blending, culling and depth test for a draw call."""

import moderngl

from goldpane.gl.job import DrawCall
from goldpane.shader.program import Convention

_ADD, _SUBTRACT = moderngl.FUNC_ADD, moderngl.FUNC_REVERSE_SUBTRACT
_BLENDS = {
    "mix": (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, _ADD),
    "add": (moderngl.SRC_ALPHA, moderngl.ONE, _ADD),
    "sub": (moderngl.SRC_ALPHA, moderngl.ONE, _SUBTRACT),
    "mul": (moderngl.DST_COLOR, moderngl.ZERO, _ADD),
    "premul_alpha": (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA, _ADD),
}
_DEPTH_TESTS = {"nearer": "<", "farther": ">", "always": "1"}
_REVERSED_DEPTH_TESTS = {"nearer": ">=", "farther": "<", "always": "1"}


def apply_state(
    context: moderngl.Context, framebuffer: moderngl.Framebuffer, call: DrawCall
) -> None:
    state, convention = call.state, call.program.convention
    enabled = moderngl.PROGRAM_POINT_SIZE if "gl_PointSize" in call.program.vertex.text else 0
    if not call.layer.is_flat:
        enabled |= moderngl.DEPTH_TEST
        tests = _DEPTH_TESTS if convention is Convention.OPENGL else _REVERSED_DEPTH_TESTS
        context.depth_func = tests[state.depth_test]
        framebuffer.depth_mask = state.depth_write
    if state.cull != "none":
        enabled |= moderngl.CULL_FACE
        context.cull_face = state.cull
    if state.blend != "none":
        enabled |= moderngl.BLEND
        source, destination, equation = _BLENDS[state.blend]
        # Whatever is done to the colour, alpha is coverage: an opaque frame stays opaque.
        factors = source, destination, moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        context.blend_func = factors  # type: ignore[assignment]  # The stub knows only pairs.
        context.blend_equation = equation, _ADD
    # Turning Y down mirrors the picture, as a negative scale does.
    context.front_face = "ccw" if call.mirrored == (convention is not Convention.OPENGL) else "cw"
    context.enable_only(enabled)
