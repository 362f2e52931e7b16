"""Pictures uploaded as textures, and bound with their samplers."""

from functools import cache
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from goldpane.errors import GoldpaneError
from goldpane.gl.context import Gl
from goldpane.gl.mipmaps import chain, halved
from goldpane.image.hex_color import parse_hex
from goldpane.image.texture import Bitmap, Sampler
from goldpane.shader.program import AnisotropicSampler

_SRGB8_ALPHA8 = 0x8C43
_TEXTURE_WRAP_AXES = (0x2802, 0x2803, 0x8072)
_WRAPS = {"repeat": 0x2901, "clamp": 0x812F, "mirror": 0x8370}
_FILTERS = {
    ("nearest", None): moderngl.NEAREST,
    ("linear", None): moderngl.LINEAR,
    ("nearest", "nearest"): moderngl.NEAREST_MIPMAP_NEAREST,
    ("linear", "nearest"): moderngl.LINEAR_MIPMAP_NEAREST,
    ("nearest", "linear"): moderngl.NEAREST_MIPMAP_LINEAR,
    ("linear", "linear"): moderngl.LINEAR_MIPMAP_LINEAR,
}


@cache
def solid(color: str) -> Bitmap:
    """A picture of one "#colour"."""
    texel = np.round(np.array(parse_hex(color)) * 255).astype(np.uint8)
    return Bitmap(color, np.tile(texel, (4, 4, 1)))


def _same_in_any_space() -> tuple[Bitmap, ...]:
    """Left as plain bytes, they give their colour even at a coordinate that is NaN, as in Godot."""
    return solid("#ffffff"), solid("#000000"), solid("#00000000")


class Textures:
    """With `own_mipmaps`, they are those of `mipmaps.halved`, and otherwise the driver's."""

    def __init__(self, gl: Gl, *, own_mipmaps: bool = False) -> None:
        self._gl = gl
        self._own_mipmaps = own_mipmaps
        self._samplers: dict[Sampler, moderngl.Sampler] = {}
        self._uploads: WeakKeyDictionary[Bitmap, dict[tuple[bool, bool], moderngl.Texture]] = (
            WeakKeyDictionary()
        )

    def upload(self, bitmap: Bitmap, *, srgb: bool, bottom_up: bool) -> moderngl.Texture:
        srgb = srgb and bitmap not in _same_in_any_space()
        forms = self._uploads.setdefault(bitmap, {})
        if (srgb, bottom_up) not in forms:
            pixels = bitmap.pixels[::-1] if bottom_up else bitmap.pixels
            height, width = pixels.shape[:2]
            largest = self._gl.context.info["GL_MAX_TEXTURE_SIZE"]
            if max(width, height) > largest:  # GL would make an empty texture and say nothing.
                raise GoldpaneError(
                    f"{bitmap.name} is {width}×{height}; this driver takes {largest} on a side",
                    "Make the picture smaller.",
                )
            texture = self._gl.context.texture(
                (width, height),
                4,
                np.ascontiguousarray(pixels),
                internal_format=_SRGB8_ALPHA8 if srgb else None,
            )
            texture.build_mipmaps()
            if self._own_mipmaps:
                for level, smaller in enumerate(chain(pixels, halved), start=1):
                    texture.write(smaller, level=level)
            forms[srgb, bottom_up] = texture
        return forms[srgb, bottom_up]

    def bind(self, unit: int, texture: moderngl.Texture, sampler: Sampler) -> None:
        texture.use(unit)
        self.bind_sampler(unit, sampler)

    def bind_sampler(self, unit: int, sampler: Sampler) -> None:
        if sampler not in self._samplers:
            self._samplers[sampler] = self._make_sampler(sampler)
        self._samplers[sampler].use(unit)

    def _make_sampler(self, sampler: Sampler) -> moderngl.Sampler:
        made = self._gl.context.sampler(
            filter=(_FILTERS[sampler.minify, sampler.mipmaps], _FILTERS[sampler.magnify, None]),
            anisotropy=sampler.anisotropy if isinstance(sampler, AnisotropicSampler) else 1,
            compare_func="",
        )
        # moderngl has no mirrored wrapping, and no public name for a sampler.
        name = made._glo  # type: ignore[attr-defined]
        wraps = sampler.wrap_u, sampler.wrap_v, sampler.wrap_u
        for axis, wrap in zip(_TEXTURE_WRAP_AXES, wraps, strict=True):
            self._gl.call("glSamplerParameteri", name, axis, _WRAPS[wrap])
        return made
