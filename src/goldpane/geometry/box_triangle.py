"""Whether a box meets a triangle, by the separating axis theorem.

Akenine-Möller, Fast 3D Triangle-Box Overlap Testing (2001). The two are apart exactly if their
shadows are apart on one of 13 axes: the box's three, the triangle's normal, and the nine cross
products of an edge of each.
"""

import numpy as np

from goldpane.geometry.arrays import Bools, Floats


def boxes_meet_triangles(low: Floats, high: Floats, triangles: Floats) -> Bools:
    """Row by row, for (n, 3) corners and (n, 3, 3) triangles. Touching is meeting."""
    half = (high - low) / 2
    corners = triangles - ((low + high) / 2)[:, None]
    edges = np.roll(corners, -1, axis=1) - corners
    # The normal alone parts most pairs, and nearly all whose triangle is large and aslant.
    meet = _overlap_along(np.cross(edges[:, 0], edges[:, 1]), corners, half)
    rows = np.flatnonzero(meet)
    half, corners, edges = half[rows], corners[rows], edges[rows]
    for box_axis in np.eye(3):
        crossed = np.cross(box_axis, edges).transpose(1, 0, 2)
        for axis in (np.broadcast_to(box_axis, half.shape), *crossed):
            meet[rows] &= _overlap_along(axis, corners, half)
    return meet


def _overlap_along(axis: Floats, corners: Floats, half: Floats) -> Bools:
    """A zero axis, as a degenerate triangle gives, separates nothing."""
    a, b, c = np.einsum("nij,nj->in", corners, axis)
    reach = np.einsum("nj,nj->n", half, np.abs(axis))
    nearest, farthest = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    overlap: Bools = (nearest <= reach) & (farthest >= -reach)
    return overlap
