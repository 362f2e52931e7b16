"""The separating-axis test, against clipping the triangle to the box in exact fractions."""

from fractions import Fraction

import numpy as np
import pytest

from goldpane.geometry.box_triangle import boxes_meet_triangles


def survives_clipping(low, high, triangle):
    polygon = [[Fraction(x) for x in corner] for corner in triangle]
    for axis in range(3):
        for sign, bound in ((1, low[axis]), (-1, high[axis])):
            clipped = []
            for start, end in zip(polygon, polygon[1:] + polygon[:1], strict=True):
                before, after = (sign * (point[axis] - Fraction(bound)) for point in (start, end))
                if before >= 0:
                    clipped.append(start)
                if before * after < 0:
                    share = before / (before - after)
                    clipped.append([a + (b - a) * share for a, b in zip(start, end, strict=True)])
            polygon = clipped
    return bool(polygon)


@pytest.mark.parametrize("on_a_lattice", [False, True])
def test_it_agrees_with_exact_clipping(on_a_lattice):
    """On the lattice many pairs only touch, and many boxes and triangles are flat."""
    chance, count = np.random.default_rng(1), 1500
    low, size = chance.uniform(-2, 1, (count, 3)), chance.uniform(0, 2.5, (count, 3))
    triangles = chance.uniform(-3, 3, (count, 3, 3))
    triangles[:100, 2] = triangles[:100, 1]
    triangles[:20, 0] = triangles[:20, 1]
    if on_a_lattice:
        low, size, triangles = low.round(), size.round(), triangles.round()
    cases = low, low + size, triangles
    expected = list(map(survives_clipping, *(each.tolist() for each in cases)))
    assert 0.2 < np.mean(expected) < 0.8
    assert boxes_meet_triangles(*cases).tolist() == expected
