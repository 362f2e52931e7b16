"""Samplers other than sampler2D: arrays, volumes and cubes, and those of integers.

Each is given a list of pictures, one a layer, or one picture or "#colour" for every layer.
"""

import reprlib
from collections import OrderedDict
from ctypes import byref, c_uint, c_void_p
from dataclasses import replace

import numpy as np

from goldpane.errors import GoldpaneError, counted
from goldpane.gl.context import Gl
from goldpane.gl.job import DrawCall, PictureValue
from goldpane.gl.mipmaps import Image, chain, halved
from goldpane.gl.programs import Linked, Uniform
from goldpane.gl.textures import Textures, solid
from goldpane.image.hex_color import HEX_COLOR
from goldpane.image.texture import Bitmap
from goldpane.shader.program import Parameter, Program

_TARGETS = {"2D": 0x0DE1, "3D": 0x806F, "2DArray": 0x8C1A, "Cube": 0x8513, "CubeArray": 0x9009}
_TEXTURE0, _FIRST_CUBE_FACE, _TEXTURE_MAX_LEVEL = 0x84C0, 0x8515, 0x813D
# The internal format, and the format and type of what is handed over.
_RGBA, _SRGB = (0x8058, 0x1908, 0x1401), (0x8C43, 0x1908, 0x1401)
_INTEGERS = {"u": (0x8D7C, 0x8D99, 0x1401), "i": (0x8D88, 0x8D99, 0x1401)}
_MOST_KEPT = 64


def take_layered(program: Program, linked: Linked) -> dict[str, Uniform]:
    """Move such samplers out of `linked.uniforms`, and give them by the user's names."""
    return {
        name: linked.uniforms.pop(parameter.name)
        for name, parameter in program.parameters.items()
        if (uniform := linked.uniforms.get(parameter.name))
        and uniform.type.partition("sampler")[2] in _TARGETS
        and uniform.type != "sampler2D"
    }


class LayeredTextures:
    def __init__(self, gl: Gl, textures: Textures) -> None:
        self._gl = gl
        self._textures = textures
        self._uploads: OrderedDict[tuple[object, ...], c_uint] = OrderedDict()

    def bind(self, call: DrawCall, linked: Linked, uniforms: dict[str, Uniform]) -> list[str]:
        """They take the texture units after those of the plain samplers. Gives the warnings."""
        warnings = []
        plain = [each for each in linked.uniforms.values() if each.type == "sampler2D"]
        first = sum(each.length or 1 for each in plain)
        for name, uniform in uniforms.items():
            parameter = call.program.parameters[name]
            unset = parameter.default or "#000000"
            value = call.values.get(name, unset)
            if parameter.expects_value and name not in call.values:
                warnings.append(
                    f"{call.program.name}: nothing sets the uniform '{name}', so it is black; "
                    "give it in `uniforms`"
                )
            units = list(range(first, first + (uniform.length or 1)))
            first += len(units)
            given = value if uniform.length and isinstance(value, list) else [value] * len(units)
            subject = f"{call.program.name}: the uniform '{name}'"
            for unit, item in zip(units, given + [unset] * len(units), strict=False):
                self._bind_one(unit, item, uniform.type, parameter, subject, call.is_bottom_up)
            linked.point_at_units(uniform, units)
        return warnings

    def _bind_one(
        self, unit: int, value: object, kind: str, parameter: Parameter, subject: str, flip: bool
    ) -> None:
        integers, _, shape = kind.partition("sampler")
        flip &= not shape.startswith("Cube")  # GL itself takes a cube's faces from the top down.
        items = value if isinstance(value, list) else [value]
        key = _layers(items, shape, f"{subject}, a {kind},"), kind, parameter.srgb, flip
        is_new = key not in self._uploads
        name = self._uploads[key] = self._uploads.pop(key, c_uint())
        if is_new:
            self._gl.call("glGenTextures", 1, byref(name))
        self._gl.call("glActiveTexture", _TEXTURE0 + unit)
        self._gl.call("glBindTexture", _TARGETS[shape], name)
        if is_new:
            layout = _INTEGERS.get(integers) or (_SRGB if parameter.srgb else _RGBA)
            self._upload([layer.pixels[:: -1 if flip else 1] for layer in key[0]], shape, layout)
        if len(self._uploads) > _MOST_KEPT:
            self._gl.call("glDeleteTextures", 1, byref(self._uploads.popitem(last=False)[1]))
        sampler = (isinstance(items[0], PictureValue) and items[0].sampler) or parameter.sampler
        if integers:  # GL will not filter them.
            sampler = replace(sampler, magnify="nearest", minify="nearest", mipmaps=None)
        self._textures.bind_sampler(unit, sampler)

    def _upload(self, layers: list[Image], shape: str, layout: tuple[int, int, int]) -> None:
        call, target = self._gl.call, _TARGETS[shape]
        internal, *source = layout
        chains = [[layer] if shape == "3D" else [layer, *chain(layer, halved)] for layer in layers]
        call("glTexParameteri", target, _TEXTURE_MAX_LEVEL, len(chains[0]) - 1)
        for level, images in enumerate(zip(*chains, strict=True)):
            stack = np.ascontiguousarray(images)
            depth, height, width = stack.shape[:3]
            if shape in ("2D", "Cube"):
                for index, image in enumerate(stack):
                    face = target if shape == "2D" else _FIRST_CUBE_FACE + index
                    data = c_void_p(image.ctypes.data)
                    call("glTexImage2D", face, level, internal, width, height, 0, *source, data)
            else:
                size, data = (width, height, depth), c_void_p(stack.ctypes.data)
                call("glTexImage3D", target, level, internal, *size, 0, *source, data)


def _layers(items: list[object], shape: str, subject: str) -> tuple[Bitmap, ...]:
    faces = 6 if shape.startswith("Cube") else 1
    layers = [_bitmap(item, subject) for item in items]
    layers *= faces if len(layers) == 1 else 1
    is_one = shape in ("2D", "Cube")
    if not layers or len(layers) % faces or (is_one and len(layers) > faces):
        wanted = "six for each cube: +X, -X, +Y, -Y, +Z, -Z" if faces > 1 else "one for each layer"
        raise GoldpaneError(
            f"{subject} was given {counted(len(layers), 'picture')}", f"Give {wanted}."
        )
    sizes = {layer.pixels.shape[:2] for layer in layers}
    if len(sizes) > 1 or (faces > 1 and len(set(*sizes)) > 1):
        listed = ", ".join(f"{width}×{height}" for height, width in sorted(sizes))
        raise GoldpaneError(
            f"{subject} was given pictures of {listed}",
            f"Make them all one size{', and square' if faces > 1 else ''}.",
        )
    return tuple(layers)


def _bitmap(value: object, subject: str) -> Bitmap:
    if isinstance(value, PictureValue):
        return value.bitmap
    if isinstance(value, str) and HEX_COLOR.fullmatch(value):
        return solid(value)
    raise GoldpaneError(
        f"{subject} was given {reprlib.repr(value)}",
        'Give a list of pictures, one for each layer, or a "#rrggbb" colour.',
    )
