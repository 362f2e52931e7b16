"""The frame as Godot's shaders meet it: an 8-bit canvas, and copies of it with mipmaps."""

from functools import cached_property

import moderngl
import numpy as np

from goldpane.gl.context import Gl
from goldpane.gl.frame import Target
from goldpane.gl.mipmaps import Image, blurred, chain, halved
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

    def copy(self, framebuffer: moderngl.Framebuffer, *, mipmaps: bool) -> moderngl.Texture:
        """The settled frame in 8 bits and opaque, which is how a canvas_item shader reads it."""
        size = framebuffer.size
        stored = np.frombuffer(framebuffer.read(components=4), np.uint8)
        image = stored.reshape(size[1], size[0], 4) | np.array([0, 0, 0, 255], np.uint8)
        texture = self._gl.context.texture(size, 4, image)
        if mipmaps:
            _write_mipmaps(texture, list(chain(image, blurred)))
        return texture

    @cached_property
    def _settler(self) -> moderngl.VertexArray:
        program = self._gl.context.program(
            bundled(__package__, "shaders/cover.vert"), bundled(__package__, "shaders/settle.frag")
        )
        return self._gl.context.vertex_array(program, [])


def finish_scene_copy(copy: Target, *, mipmaps: bool) -> None:
    """Make a copy of the scene as Godot's is: clear where nothing is drawn, with its mipmaps."""
    color, shape = copy.color, copy.color.size[::-1]
    image = np.frombuffer(color.read(), np.float32).reshape(*shape, 4).copy()
    image[np.frombuffer(copy.depth.read(), np.float32).reshape(shape) == 0, 3] = 0
    color.write(image)
    if mipmaps:
        _write_mipmaps(color, list(chain(np.nan_to_num(image, posinf=100, neginf=100), halved)))


def spoiled_by_nan(scene: Image) -> Image:
    """Which channels of a scene Godot shows as black.

    Its tone mapping reads each pixel through a linear filter. That gives the three pixels to the
    right and below no weight, but nothing times NaN is still NaN.
    """
    spoiled = np.isnan(scene)
    spoiled[..., 3] = False
    spoiled[:-1] |= spoiled[1:]
    spoiled[:, :-1] |= spoiled[:, 1:]
    return spoiled


def _write_mipmaps(texture: moderngl.Texture, levels: list[Image]) -> None:
    kept = levels[:-1]  # Godot's copies of the screen stop one level short.
    texture.build_mipmaps(max_level=len(kept))
    for level, smaller in enumerate(kept, start=1):
        texture.write(smaller, level=level)
