"""From matrices back to translation, rotation and scale."""

import numpy as np

from goldpane.geometry.arrays import Floats
from goldpane.geometry.transform import compose, normalized, quaternion_rotation


def decompose(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """Positions, ``xyzw`` quaternions and scales of (n, 4, 4) matrices. A mirror negates x.

    Raises ValueError for a matrix with shear, which no three such values give.
    """
    position, basis = matrices[:, :3, 3], matrices[:, :3, :3]
    scale = np.linalg.norm(basis, axis=1)
    scale[np.linalg.det(basis) < 0, 0] *= -1
    quaternion = _quaternion(basis / np.where(scale == 0, 1, scale)[:, None, :])
    rebuilt = compose(position, quaternion_rotation(quaternion), scale)
    if not np.allclose(rebuilt, matrices, atol=1e-4 * np.abs(scale).max(initial=1)):
        raise ValueError("a matrix is sheared")
    return position, quaternion, scale


def _quaternion(rotation: Floats) -> Floats:
    """Shepperd's method: of four multiples of the quaternion, the largest is the most exact."""
    (a, b, c), (d, e, f), (g, h, i) = rotation.transpose(1, 2, 0)
    multiples = np.array(
        [
            [1 + a - e - i, b + d, c + g, h - f],
            [b + d, 1 - a + e - i, f + h, c - g],
            [c + g, f + h, 1 - a - e + i, d - b],
            [h - f, c - g, d - b, 1 + a + e + i],
        ]
    ).transpose(2, 0, 1)
    best = np.diagonal(multiples, axis1=1, axis2=2).argmax(axis=1)
    return normalized(multiples[np.arange(len(best)), best])
