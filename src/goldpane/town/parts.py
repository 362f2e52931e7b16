"""Parts that break off whole, and the model that a list of them makes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from goldpane.geometry.arrays import Floats
from goldpane.geometry.transform import normalized, transform_points
from goldpane.gltf.model import Material, Mesh, Model, Node, Primitive
from goldpane.image.color import parse_hex, srgb_to_linear
from goldpane.town.solids import area_vectors

CORE = 1.0
"""The rank of what never breaks."""
_GROUPS = 255
# Snapping to a binary grid hides the last bits of sin and cos, which differ between machines.
_GRID = 2.0**-16


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    faces: Sequence[tuple[str, Floats]]
    """Pairs of a colour's name and (n, 3, 3) triangles."""
    rank: float = CORE

    @property
    def triangles(self) -> Floats:
        return np.concatenate([triangles for _, triangles in self.faces])

    def placed(self, frame: Floats) -> "Part":
        faces = [(color, transform_points(frame, triangles)) for color, triangles in self.faces]
        return replace(self, faces=faces)


def ranked_model(name: str, parts: Iterable[Part], palette: Mapping[str, str]) -> Model:
    """A node for each name of part and a material for each colour.

    The vertex colours hold the break group in red and the rank in green.
    """
    found: dict[str, dict[str, list[tuple[Floats, Floats]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    breakable = 0
    for part in parts:
        group = 0 if part.rank == CORE else breakable % _GROUPS + 1
        breakable += group > 0
        for color, triangles in part.faces:
            marks = np.tile((group / _GROUPS, part.rank, 0, 1), (len(triangles), 1))
            found[part.name][color].append((triangles, marks))
    materials = {color: material(color, value) for color, value in palette.items()}
    nodes = []
    for index, (label, by_color) in enumerate(found.items()):
        primitives = [_primitive(faces, materials[color]) for color, faces in by_color.items()]
        nodes.append(Node(label, label, Mesh(label, tuple(primitives), index), index=index))
    return Model(name, tuple(nodes))


def painted_model(name: str, triangles: Floats, colors: Floats) -> Model:
    """One mesh whose vertex colours are colour: a linear RGBA for each triangle."""
    mesh = Mesh(name, (flat_primitive(triangles, Material(name), colors),))
    return Model(name, (Node(name, name, mesh),))


def plain_model(name: str, parts: Iterable[Part], palette: Mapping[str, str]) -> Model:
    """Parts that never decay, as one mesh."""
    faces = [face for part in parts for face in part.faces]
    colors = [linear(palette[color]) for color, _ in faces]
    counts = [len(triangles) for _, triangles in faces]
    triangles = np.concatenate([triangles for _, triangles in faces])
    return painted_model(name, triangles, np.repeat(colors, counts, axis=0))


def flat_primitive(triangles: Floats, surface: Material, colors: Floats | None = None) -> Primitive:
    """Flat-shaded triangles, sharing the corners that are alike in every way."""
    per_face = [snapped(normalized(area_vectors(triangles))), *([] if colors is None else [colors])]
    columns = [snapped(triangles).reshape(-1, 3), np.repeat(np.hstack(per_face), 3, axis=0)]
    corners = np.hstack(columns).astype(np.float32)
    as_bytes = corners.view(f"V{corners.strides[0]}").ravel()
    _, firsts, indices = np.unique(as_bytes, return_index=True, return_inverse=True)
    vertices = corners[firsts]
    return Primitive(
        positions=vertices[:, :3].copy(),
        indices=indices.reshape(-1, 3).astype(np.uint32),
        normals=vertices[:, 3:6].copy(),
        colors=None if colors is None else vertices[:, 6:].copy(),
        material=surface,
    )


def material(name: str, color: str) -> Material:
    return Material(name, base_color=linear(color))


def linear(color: str) -> tuple[float, float, float, float]:
    red, green, blue = snapped(srgb_to_linear(parse_hex(color)[:3])).tolist()
    return red, green, blue, 1.0


def snapped(values: Floats) -> Floats:
    return np.round(values / _GRID) * _GRID + 0.0  # Adding zero turns -0.0 into 0.0.


def _primitive(faces: Sequence[tuple[Floats, Floats]], surface: Material) -> Primitive:
    triangles, marks = map(np.concatenate, zip(*faces, strict=True))
    return flat_primitive(triangles, surface, marks)
