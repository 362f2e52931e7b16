"""The frame as Godot's shaders meet it: an 8-bit canvas, and copies of it with mipmaps."""

from collections.abc import Callable
from functools import cached_property

import moderngl
import numpy as np

from goldpane.gl.context import Gl
from goldpane.gl.mipmaps import Image, chain
from goldpane.shader.stages import bundled

_TEXTURE_2D = 0x0DE1


class Canvas:
    def __init__(self, gl: Gl) -> None:
        self._gl = gl

    def settle(self, framebuffer: moderngl.Framebuffer) -> None:
        """Clamp and round the frame, so that what is blended over it meets no brighter white."""
        context = self._gl.context
        copy = context.texture(framebuffer.size, 4, dtype="f4")
        framebuffer.use()
        context.clear_samplers(0, 1)
        copy.use(0)
        self._gl.call("glCopyTexSubImage2D", _TEXTURE_2D, 0, 0, 0, 0, 0, *framebuffer.size)
        context.enable_only(moderngl.NOTHING)
        self._settler.render(moderngl.TRIANGLES, vertices=3)

    @cached_property
    def _settler(self) -> moderngl.VertexArray:
        program = self._gl.context.program(
            bundled(__package__, "shaders/cover.vert"), bundled(__package__, "shaders/settle.frag")
        )
        return self._gl.context.vertex_array(program, [])


def remake_mipmaps(texture: moderngl.Texture, shrink: Callable[[Image], Image]) -> None:
    """Replace those of a float texture. Godot's copies of the screen lack the last level."""
    image = np.frombuffer(texture.read(), np.float32).reshape(texture.height, texture.width, 4)
    levels = list(chain(np.nan_to_num(image, posinf=100, neginf=100), shrink))[:-1]
    texture.build_mipmaps(max_level=len(levels))
    for level, smaller in enumerate(levels, start=1):
        texture.write(smaller, level=level)
