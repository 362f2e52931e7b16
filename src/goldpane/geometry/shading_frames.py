"""Normals and tangents for meshes that come without them."""

import numpy as np

from goldpane.geometry.arrays import Floats, Ints
from goldpane.geometry.transform import normalized


def face_normals(positions: Floats, triangles: Ints) -> Floats:
    first, second, third = positions[triangles.T]
    return normalized(np.cross(second - first, third - first))


def tangents(positions: Floats, normals: Floats, uv: Floats | None, triangles: Ints) -> Floats:
    """(n, 4) as glTF has them: along +u, with ``cross(normal, tangent) * w`` up the texture.

    Each vertex takes the mean of its triangles (Lengyel, "Computing Tangent Space Basis Vectors for
    an Arbitrary Mesh", 2001). Where the UVs say nothing, any direction across the normal serves.
    """
    along_u, along_v = np.zeros((2, *positions.shape))
    if uv is not None:
        edges = positions[triangles[:, 1:]] - positions[triangles[:, :1]]
        (du1, dv1), (du2, dv2) = (uv[triangles[:, 1:]] - uv[triangles[:, :1]]).transpose(1, 2, 0)
        winding = np.sign(du1 * dv2 - du2 * dv1)
        for total, weights in ((along_u, (dv2, -dv1)), (along_v, (-du2, du1))):
            direction = normalized(np.einsum("et,t,tex->tx", weights, winding, edges))
            for axis in range(3):
                shares = np.repeat(direction[:, axis], 3)
                total[:, axis] = np.bincount(triangles.ravel(), shares, len(positions))
    across = along_u - normals * np.sum(normals * along_u, axis=1, keepdims=True)
    any_across = np.cross(np.where(abs(normals[:, 1:2]) < 0.9, (0, 1, 0), (0, 0, -1)), normals)
    has_direction = np.linalg.norm(across, axis=1, keepdims=True) > 1e-6
    tangent = normalized(np.where(has_direction, across, any_across))
    points_down = np.sum(np.cross(normals, tangent) * along_v, axis=1) > 0
    return np.column_stack([tangent, np.where(points_down, -1.0, 1.0)])
