"""The rarer parts of a draw's state: the stencil, and drawing edges or points for faces."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from goldpane.gl.context import Gl
from goldpane.gl.job import DrawCall, Geometry
from goldpane.shader.program import Convention, Stencil

_TEXTURE_2D, _FRAMEBUFFER, _DEPTH_STENCIL_ATTACHMENT = 0x0DE1, 0x8D40, 0x821A
_DEPTH32F_STENCIL8, _DEPTH_STENCIL, _FLOAT_32_UNSIGNED_INT_24_8_REV = 0x8CAD, 0x84F9, 0x8DAD
_STENCIL_TEST, _DEPTH_AND_STENCIL_BITS = 0x0B90, 0x0500
_KEEP, _REPLACE = 0x1E00, 0x1E01
_COMPARISONS = {
    "never": 0x0200,
    "less": 0x0201,
    "equal": 0x0202,
    "less_or_equal": 0x0203,
    "greater": 0x0204,
    "not_equal": 0x0205,
    "greater_or_equal": 0x0206,
    "always": 0x0207,
}
# With its corners numbered, and its diagonal cut, as on Godot's canvas. A vertex() can tell.
_CANVAS_RECTANGLE = Geometry(
    {
        "a_position": np.array([[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 0]], "f4"),
        "a_uv": np.array([[0, 0], [0, 1], [1, 1], [1, 0]], "f4"),
    },
    np.array([[0, 1, 2], [0, 2, 3]]),
)


class Raster:
    def __init__(self, gl: Gl) -> None:
        self._gl = gl
        self._points: WeakKeyDictionary[Geometry, Geometry] = WeakKeyDictionary()

    def add_stencil(self, framebuffer: moderngl.Framebuffer) -> None:
        """Give a frame that has just been cleared a stencil of zeros, beside its depth."""
        depth, call = framebuffer.depth_attachment, self._gl.call
        assert isinstance(depth, moderngl.Texture)
        framebuffer.use()
        depth.use(0)
        layout = _DEPTH_STENCIL, _FLOAT_32_UNSIGNED_INT_24_8_REV
        call("glTexImage2D", _TEXTURE_2D, 0, _DEPTH32F_STENCIL8, *depth.size, 0, *layout, None)
        attachment = _DEPTH_STENCIL_ATTACHMENT, _TEXTURE_2D, depth.glo, 0
        call("glFramebufferTexture2D", _FRAMEBUFFER, *attachment)
        call("glClear", _DEPTH_AND_STENCIL_BITS)

    @contextmanager
    def without_color(self) -> Iterator[None]:
        # moderngl's own color_mask takes effect only when the framebuffer is next bound.
        self._gl.call("glColorMask", 0, 0, 0, 0)
        try:
            yield
        finally:
            self._gl.call("glColorMask", 1, 1, 1, 1)

    @contextmanager
    def set_for(self, call: DrawCall) -> Iterator[DrawCall]:
        """Gives the call to draw while the state holds."""
        context, state = self._gl.context, call.state
        # Whose value a flat varying takes: Vulkan has the first vertex where OpenGL has the last.
        is_opengl = call.program.convention is Convention.OPENGL
        context.provoking_vertex = (
            context.LAST_VERTEX_CONVENTION if is_opengl else context.FIRST_VERTEX_CONVENTION
        )
        context.wireframe = state.drawn_as == "edges"
        if state.stencil:
            self._test_stencil(state.stencil)
        try:
            yield replace(call, geometry=self._geometry(call))
        finally:
            context.wireframe = False
            context.disable_direct(_STENCIL_TEST)

    def _test_stencil(self, stencil: Stencil) -> None:
        self._gl.context.enable_direct(_STENCIL_TEST)
        self._gl.call("glStencilFunc", _COMPARISONS[stencil.compare], stencil.reference, 0xFF)
        writes = (False, stencil.write_if_hidden, stencil.write)
        self._gl.call("glStencilOp", *(_REPLACE if write else _KEEP for write in writes))

    def _geometry(self, call: DrawCall) -> Geometry:
        faces = call.geometry
        if call.program.convention is Convention.GODOT_2D:
            return _CANVAS_RECTANGLE
        if call.state.drawn_as != "points":
            return faces
        if faces not in self._points:
            self._points[faces] = Geometry(faces.attributes, faces.indices.reshape(-1, 1))
        return self._points[faces]
