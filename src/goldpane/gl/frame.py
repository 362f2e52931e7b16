"""The frame being drawn: float colour and depth, held in one convention's terms at a time."""

from functools import cached_property

import moderngl
import numpy as np

from goldpane.errors import GoldpaneError
from goldpane.geometry.arrays import Floats, Ints
from goldpane.gl.context import Gl
from goldpane.gl.job import Rgba
from goldpane.image.codec import Pixels
from goldpane.image.color import srgb_to_linear
from goldpane.shader.program import Convention
from goldpane.shader.stages import bundled

_TEXTURE_2D, _FLOAT = 0x0DE1, 0x1406
_DEPTH_COMPONENT, _DEPTH_COMPONENT32F = 0x1902, 0x8CAC
_LOWER_LEFT, _NEGATIVE_ONE_TO_ONE, _ZERO_TO_ONE = 0x8CA1, 0x935E, 0x935F
_BITS_OF_ONE = np.float32(1).view(np.uint32)


class Target:
    """A colour and a depth texture to draw into."""

    def __init__(self, gl: Gl, size: tuple[int, int]) -> None:
        largest = gl.context.info["GL_MAX_TEXTURE_SIZE"]
        if max(size) > largest:
            raise GoldpaneError(
                f"this driver draws at most {largest} pixels on a side", "Lower the shot's `size`."
            )
        self.color = gl.context.texture(size, 4, dtype="f4")
        self.depth = gl.context.depth_texture(size)
        self.depth.compare_func = ""
        # moderngl makes 24-bit depth only, and reversed depth gains nothing without floats.
        self.depth.use(0)
        layout = _DEPTH_COMPONENT32F, *size, 0, _DEPTH_COMPONENT, _FLOAT
        gl.call("glTexImage2D", _TEXTURE_2D, 0, *layout, None)
        self.framebuffer = gl.context.framebuffer([self.color], self.depth)


class Frame:
    def __init__(self, gl: Gl) -> None:
        self._gl = gl
        self._size = (0, 0)
        self._targets: list[Target] = []
        self._convention = Convention.OPENGL
        self._holds_colors = True

    def begin(self, size: tuple[int, int], convention: Convention, background: Rgba | None) -> None:
        """Start a frame. With no `background` it is one of ids, which no conversion may touch."""
        if size != self._size:
            self._targets.clear()
            self._targets.append(Target(self._gl, size))
            self._size = size
        self._holds_colors = background is not None
        red, green, blue, alpha = background or (-1, 0, 0, 0)
        is_3d = convention is Convention.GODOT_3D
        if is_3d and background:
            red, green, blue = srgb_to_linear((red, green, blue))
        framebuffer = self._targets[0].framebuffer
        framebuffer.depth_mask = True
        framebuffer.use()
        framebuffer.clear(red, green, blue, alpha, depth=0.0 if is_3d else 1.0)
        self._enter(convention)

    @property
    def framebuffer(self) -> moderngl.Framebuffer:
        return self._targets[0].framebuffer

    def convert(self, convention: Convention) -> None:
        if convention is self._convention:
            return
        if len(self._targets) == 1:
            self._targets.append(Target(self._gl, self._size))
        self._copy(self._targets[1], convention)
        self._targets.reverse()
        self._enter(convention)

    def capture(self) -> Target:
        """A copy of the frame as it stands, with mipmaps, for a shader to read."""
        copy = Target(self._gl, self._size)
        self._copy(copy, self._convention)
        copy.color.build_mipmaps()
        self.framebuffer.use()
        return copy

    def read(self) -> Floats:
        """(height, width, 4) as displayed, top row first."""
        if self._convention is Convention.GODOT_3D:
            self.convert(Convention.GODOT_2D)
        values = np.empty((self._size[1], self._size[0], 4), np.float32)
        self.framebuffer.read_into(values, components=4, dtype="f4")
        return values[::-1] if self._convention is Convention.OPENGL else values

    def read_pixels(self) -> tuple[Pixels, Ints]:
        """The frame in 8 bits, and the x and y of each pixel that holds NaN or infinity."""
        values, not_finite = self.read(), np.empty((0, 2), int)
        # As integers, the floats from 0 to 1 lie below all others, so one pass clears most frames.
        if values.view(np.uint32).max() > _BITS_OF_ONE:
            finite = np.isfinite(values)
            if not finite.all():
                not_finite = np.argwhere(~finite.all(axis=2))[:, ::-1]
                np.nan_to_num(values, copy=False)
            np.clip(values, 0, 1, out=values)
        values *= 255
        return np.rint(values, out=values).astype(np.uint8, order="C"), not_finite

    def _enter(self, convention: Convention) -> None:
        self._convention = convention
        if self._gl.has_clip_control:
            is_3d = convention is Convention.GODOT_3D
            self._gl.call(
                "glClipControl", _LOWER_LEFT, _ZERO_TO_ONE if is_3d else _NEGATIVE_ONE_TO_ONE
            )

    def _copy(self, destination: Target, convention: Convention) -> None:
        context, source = self._gl.context, self._targets[0]
        was_3d, is_3d = (side is Convention.GODOT_3D for side in (self._convention, convention))
        program = self._converter.program
        program["flip"] = (self._convention is Convention.OPENGL) != (
            convention is Convention.OPENGL
        )
        program["reverse_depth"] = was_3d != is_3d
        program["transfer"] = was_3d - is_3d if self._holds_colors else 0
        context.clear_samplers(0, 2)
        source.color.use(0)
        source.depth.use(1)
        destination.framebuffer.depth_mask = True
        destination.framebuffer.use()
        context.enable_only(moderngl.DEPTH_TEST)  # Depth is only written where it is tested.
        context.depth_func = "1"
        self._converter.render(moderngl.TRIANGLES, vertices=3)

    @cached_property
    def _converter(self) -> moderngl.VertexArray:
        program = self._gl.context.program(
            bundled(__package__, "shaders/cover.vert"), bundled(__package__, "shaders/convert.frag")
        )
        program["depths"] = 1
        return self._gl.context.vertex_array(program, [])
