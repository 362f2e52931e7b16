"""Batches of flat convex polygons in space, shaped (n, corners, 3).

A polygon with fewer corners than the batch repeats its last one, which changes no measure.
"""

import numpy as np

from goldpane.geometry.arrays import Bools, Floats, Ints
from goldpane.geometry.transform import normalized


def dot(one: Floats, other: Floats) -> Floats:
    product: Floats = np.einsum("...i,...i->...", one, other)
    return product


def bounds(triangles: Floats) -> tuple[Floats, Floats]:
    a, b, c = triangles[:, 0], triangles[:, 1], triangles[:, 2]
    return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)


def area_vectors(polygons: Floats) -> Floats:
    """Each polygon's normal, by the right-hand rule, times its area."""
    spokes = polygons[:, 1:] - polygons[:, :1]
    vectors: Floats = np.cross(spokes[:, :-1], spokes[:, 1:]).sum(axis=1) / 2
    return vectors


def centroids(polygons: Floats) -> Floats:
    """The centre of area of each polygon, which must have some."""
    spokes = polygons[:, 1:] - polygons[:, :1]
    weights = np.linalg.norm(np.cross(spokes[:, :-1], spokes[:, 1:]), axis=2, keepdims=True)
    moment = (weights * (spokes[:, :-1] + spokes[:, 1:])).sum(axis=1) / 3
    centres: Floats = polygons[:, 0] + moment / weights.sum(axis=1)
    return centres


def widths(polygons: Floats) -> Floats:
    """The least distance between parallel lines that enclose each. One lies along an edge."""
    edges = np.roll(polygons, -1, axis=1) - polygons
    across = normalized(np.cross(area_vectors(polygons)[:, None], edges))
    reach = np.ptp(across @ np.swapaxes(polygons - polygons[:, :1], 1, 2), axis=2)
    least: Floats = np.where(reach > 0, reach, np.inf).min(axis=1)
    return np.where(np.isfinite(least), least, 0)


def clip(polygons: Floats, depths: Floats) -> tuple[Floats, Bools]:
    """The parts where `depths`, given at the corners, is not negative; and which have such a part.

    One step of Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974).
    """
    survives = np.asarray((depths >= 0).any(axis=1))
    polygons, depths = polygons[survives], depths[survives]
    inside, next_depths = depths >= 0, np.roll(depths, -1, axis=1)
    if inside.all():
        return polygons, survives
    crosses = inside != (next_depths >= 0)
    share = np.divide(depths, depths - next_depths, np.zeros_like(depths), where=crosses)
    edges = np.roll(polygons, -1, axis=1) - polygons
    points = np.stack([polygons, polygons + share[..., None] * edges], axis=2)
    wanted = np.stack([inside & edges.any(axis=2), crosses], axis=2).reshape(len(polygons), -1)
    counts = np.maximum(wanted.sum(axis=1, keepdims=True), 1)
    slots = np.minimum(np.arange(max(counts.max(), 3)), counts - 1)
    chosen = np.take_along_axis(np.argsort(~wanted, axis=1, kind="stable"), slots, axis=1)
    return np.take_along_axis(points.reshape(len(polygons), -1, 3), chosen[..., None], 1), survives


def overlaps(
    first: Floats, second: Floats, along: Floats, gap: float | Floats
) -> tuple[Ints, Floats]:
    """The part of each `second` triangle that covers its `first`, at most `gap` from it.

    Both are judged along the unit vectors `along`. Returns the rows that have such a part, and the
    parts. Triangles that only share an edge or a corner have none.
    """
    normals = np.cross(first[:, 1] - first[:, 0], first[:, 2] - first[:, 0])
    facing = dot(normals, along)
    inward = np.cross((along * np.sign(facing)[:, None])[:, None], first[:, [1, 2, 0]] - first)
    # Nearly all pairs are neighbours, which one edge of the first keeps apart.
    reaches = np.ones(len(first), bool)
    for edge in range(3):
        depths = dot(second - first[:, edge, None], inward[:, edge, None])
        reaches &= (depths[:, 0] > 0) | (depths[:, 1] > 0) | (depths[:, 2] > 0)
    rows = np.flatnonzero(reaches)
    gaps = np.broadcast_to(gap, len(first))[rows] * np.abs(facing[rows])
    half_spaces = [(first[rows, edge], inward[rows, edge], 0 * gaps) for edge in range(3)]
    half_spaces += [(first[rows, 0], side * normals[rows], gaps) for side in (1, -1)]
    parts, left = second[rows], np.arange(len(rows))
    for origin, direction, margin in half_spaces:
        depths = dot(parts - origin[left, None], direction[left, None]) + margin[left, None]
        parts, survives = clip(parts, depths)
        left = left[survives]
    # Rounding leaves specks along shared edges.
    is_real = np.linalg.norm(area_vectors(parts), axis=1) > 1e-9 * np.abs(facing[rows[left]])
    return rows[left[is_real]], parts[is_real]


def padded(polygons: Floats, corners: int) -> Floats:
    return polygons[:, np.minimum(np.arange(corners), polygons.shape[1] - 1)]


def scatter(polygons: Floats, count: int, inset: float = np.inf) -> Floats:
    """(n, corners + count, 3): a point just inside each corner, and `count` spread evenly.

    "Just inside" is a fiftieth of the way to the centre, or `inset` if that is less.
    """
    spokes = polygons[:, 1:] - polygons[:, :1]
    fans = np.cumsum(np.linalg.norm(np.cross(spokes[:, :-1], spokes[:, 1:]), axis=2), axis=1)
    # A Fibonacci lattice, folded into the fan of triangles about the first corner.
    outward = np.sqrt((np.arange(count) + 0.5) / count)[:, None]
    around = ((np.arange(count) + 1) * (np.sqrt(5) - 1) / 2 % 1) * fans[:, -1:]
    fan = (around[:, :, None] > fans[:, None, :-1]).sum(axis=2)
    row = np.arange(len(polygons))[:, None]
    sizes = np.diff(fans, axis=1, prepend=0)
    back = ((fans[row, fan] - around) / sizes[row, fan])[..., None]
    spread = polygons[:, :1] + outward * (
        back * spokes[row, fan] + (1 - back) * spokes[row, fan + 1]
    )
    inward = centroids(polygons)[:, None] - polygons
    shares = np.minimum(0.02, inset / np.linalg.norm(inward, axis=2, keepdims=True))
    return np.concatenate([polygons + shares * inward, spread], axis=1)


def barycentric(triangles: Floats, points: Floats) -> Floats:
    """(n, k, 3): the weights of each triangle's corners at the feet of its k points."""
    one, other = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    normals = np.cross(one, other)
    normals = normals / dot(normals, normals)[:, None]
    offsets = points - triangles[:, :1]
    second = dot(offsets, np.cross(other, normals)[:, None])
    third = dot(offsets, np.cross(normals, one)[:, None])
    return np.stack([1 - second - third, second, third], axis=2)


def ray_distances(triangles: Floats, origins: Floats, directions: Floats) -> Floats:
    """How many `directions` from each origin its line meets its triangle; NaN where it misses.

    Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection" (1997).
    """
    one, other = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    offsets = origins - triangles[:, 0]
    side, lever = np.cross(directions, other), np.cross(offsets, one)
    with np.errstate(all="ignore"):
        scale = 1 / dot(one, side)
        u, v = dot(offsets, side) * scale, dot(directions, lever) * scale
        hits = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9)
        return np.where(hits, dot(other, lever) * scale, np.nan)
