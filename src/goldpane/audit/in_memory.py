"""Primitives from a generator's arrays and trimesh meshes. `name` is their piece's."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from goldpane.errors import GoldpaneError
from goldpane.gltf.model import Material, Primitive, Texture
from goldpane.image.color import srgb_to_linear
from goldpane.image.hex_color import HEX_COLOR, parse_hex
from goldpane.image.texture import Bitmap

if TYPE_CHECKING:
    import trimesh


def primitive_of_arrays(
    name: str, vertices: ArrayLike, triangles: ArrayLike, color: str | ArrayLike
) -> Primitive:
    try:
        positions, indices = np.asarray(vertices, np.float32), np.asarray(triangles, np.int64)
        in_threes = all(array.shape[1:] == (3,) or not array.size for array in (positions, indices))
    except (TypeError, ValueError):
        in_threes = False
    if not in_threes:
        raise GoldpaneError(f"piece '{name}': its arrays are misshapen", "Shape both (n, 3).")
    if ((indices < 0) | (indices >= len(positions))).any():
        raise GoldpaneError(
            f"piece '{name}': a triangle names a vertex that is not there", "Count from 0."
        )
    primitive = Primitive(positions.reshape(-1, 3), indices.reshape(-1, 3).astype(np.uint32))
    if isinstance(color, str) and HEX_COLOR.fullmatch(color):
        color = [*srgb_to_linear(parse_hex(color)[:3]), parse_hex(color)[3]]
    if np.shape(color) not in [(3,), (4,), (len(positions), 3), (len(positions), 4)]:
        raise GoldpaneError(
            f"piece '{name}': its colour is not understood",
            'Give "#rrggbb", or RGB or RGBA from 0 to 1: one colour, or one for each vertex.',
        )
    rgba = np.ones((*np.shape(color)[:-1], 4))
    rgba[..., : np.shape(color)[-1]] = color
    if rgba.ndim == 2:
        return replace(primitive, colors=rgba.astype(np.float32))
    return replace(primitive, material=Material(name, base_color=tuple(rgba.tolist())))


def primitive_of_trimesh(name: str, mesh: "trimesh.Trimesh") -> Primitive:
    visual: Any = mesh.visual
    if visual.kind == "face":
        corners = np.arange(mesh.faces.size).reshape(-1, 3)
        colors = np.repeat(visual.face_colors / 255, 3, axis=0)
        primitive = primitive_of_arrays(name, mesh.triangles.reshape(-1, 3), corners, colors)
    else:
        colors = visual.vertex_colors / 255 if visual.kind == "vertex" else np.ones(3)
        primitive = primitive_of_arrays(name, mesh.vertices, mesh.faces, colors)
    if visual.kind == "texture":
        primitive = _with_trimesh_material(primitive, visual)
    return primitive


def _with_trimesh_material(primitive: Primitive, visual: Any) -> Primitive:
    source = visual.material.to_pbr() if hasattr(visual.material, "to_pbr") else visual.material
    material = Material(source.name or "")
    if source.baseColorFactor is not None:
        material = replace(material, base_color=tuple((source.baseColorFactor / 255).tolist()))
    if visual.uv is None or not isinstance(source.baseColorTexture, Image.Image):
        return replace(primitive, material=material)
    texture = Texture(Bitmap(material.name, np.asarray(source.baseColorTexture.convert("RGBA"))))
    # trimesh counts v upwards, glTF downwards.
    uv = (visual.uv * (1, -1) + (0, 1)).astype(np.float32)
    return replace(primitive, uv=uv, material=replace(material, base_texture=texture))
