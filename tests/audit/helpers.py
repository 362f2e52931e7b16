"""Small pieces and levels to plant faults in."""

from dataclasses import replace

import numpy as np

from goldpane import Level, Piece, Placement, Road, audit_level
from goldpane.audit.level import Area
from goldpane.geometry import transform
from goldpane.gltf.model import Mesh, Model, Node

GREY, RED, BLUE = "#808080", "#c03030", "#3040c0"
_BOX_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
BOX_TRIANGLES = np.array([t for a, b, c, d in _BOX_QUADS for t in ((a, b, c), (a, c, d))])


def box(width=1.0, height=1.0, depth=1.0, at=(0, 0, 0), color=GREY):
    """A primitive whose base is centred on `at`."""
    corners = [(x, y, z) for x in (-0.5, 0.5) for y in (0, 1) for z in (-0.5, 0.5)]
    return shape(np.multiply(corners, (width, height, depth)) + at, BOX_TRIANGLES, color)


def sheet(width=1.0, depth=1.0, at=(0, 0, 0), color=GREY, cells=1):
    """A level rectangle that faces up."""
    x, z = np.meshgrid(*[np.linspace(-0.5, 0.5, cells + 1)] * 2, indexing="ij")
    vertices = np.column_stack([x.ravel() * width, 0 * x.ravel(), z.ravel() * depth]) + at
    first = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    quads = first + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1])
    return shape(vertices, quads.reshape(-1, 3), color)


def shape(vertices, triangles, color=GREY):
    return Piece.from_arrays("", vertices, triangles, color=color).model.nodes[0].mesh.primitives[0]


def turned(primitive, rotation):
    matrix = transform.placement(rotation=rotation)
    positions = transform.transform_points(matrix, primitive.positions).astype(np.float32)
    return replace(primitive, positions=positions)


def piece(name, kind, *primitives, **keys):
    model = Model(name, (Node(name, name, Mesh(name, primitives or (box(),))),))
    return Piece(name, model, kind, **keys)


GROUND = Placement("ground", piece("ground", "ground", sheet(200, 200, color="#507040")))
CRATE = piece("crate", "prop")
HOUSE = piece("house", "building", box(6, 4, 6))


def on_ground(*placements, **keys):
    return Level([GROUND, *placements], **keys)


def moved(level, position=(0, 0, 0), yaw=0.0, mirror=False):
    """The whole level somewhere else."""
    matrix = transform.placement(position, (0, yaw, 0), (-1 if mirror else 1, 1, 1))

    def points(some):
        return transform.transform_points(matrix, np.array(some, float)).tolist()

    def area(old):
        outline = points([(x, 0, z) for x, z in old.outline])
        return Area(old.name, [(x, z) for x, _, z in outline])

    frames = zip(level.placements, matrix @ level.frames, strict=True)
    return replace(
        level,
        placements=[replace(placement, matrix=frame) for placement, frame in frames],
        roads=[Road(road.id, points(road.points), road.width) for road in level.roads],
        spawn=None if level.spawn is None else points([level.spawn])[0],
        districts=[area(each) for each in level.districts],
        places=[area(each) for each in level.places],
    )


def found(level, rule):
    """The findings of one rule, which must be the same wherever the level is and however turned."""
    findings = audit_level(level, rules=[rule]).findings
    for elsewhere in (moved(level, (310.3, 27.7, -95.1), 37), moved(level, (-4, -9, 2), 203, True)):
        assert verdicts(audit_level(elsewhere, rules=[rule]).findings) == verdicts(findings)
    return findings


def verdicts(findings):
    return sorted((f.rule, f.severity, f.placements, f.drop.placements) for f in findings)


def named(level, rule):
    return [finding.placements for finding in found(level, rule)]
