import numpy as np
import pytest
import shapely

from goldpane.geometry import polygons, transform

TURN = transform.euler_rotation((20, 50, 70))


def in_space(plan):
    return np.insert(plan, 2, 0, axis=-1) @ TURN.T + (30, -4, 9)


@pytest.fixture(scope="module")
def triangles():
    return np.random.default_rng(0).random((2, 300, 3, 2))


def test_overlaps_and_their_measures_agree_with_shapely(triangles):
    expected = shapely.intersection(*shapely.polygons(triangles))
    rows, parts = polygons.overlaps(*in_space(triangles), np.tile(TURN[:, 2], (300, 1)), 0.001)
    assert rows.tolist() == np.flatnonzero(shapely.area(expected) > 0).tolist()
    assert np.linalg.norm(polygons.area_vectors(parts), axis=1) == pytest.approx(
        shapely.area(expected[rows])
    )
    assert polygons.centroids(parts) == pytest.approx(
        in_space(shapely.get_coordinates(shapely.centroid(expected[rows])))
    )


def test_only_the_part_within_the_gap_overlaps():
    flat = np.array([[(0, 0, 0), (4, 0, 0), (0, 4, 0)]], float)
    leaning = flat + flat[..., :1] * (0, 0, 0.5)
    _, part = polygons.overlaps(flat, leaning, np.array([(0.0, 0, 1)]), 1)
    assert part[..., 0].max() == pytest.approx(2)


def test_triangles_that_share_an_edge_do_not_overlap():
    halves = in_space(np.array([[[(0, 0), (1, 0), (0, 1)]], [[(1, 1), (0, 1), (1, 0)]]], float))
    assert len(polygons.overlaps(*halves, TURN[None, :, 2], 0.001)[0]) == 0


def test_the_width_of_a_triangle_is_its_least_height(triangles):
    sides = np.linalg.norm(triangles[0] - np.roll(triangles[0], 1, axis=1), axis=2)
    heights = 2 * shapely.area(shapely.polygons(triangles[0])) / sides.max(axis=1)
    assert polygons.widths(polygons.padded(in_space(triangles[0]), 5)) == pytest.approx(heights)


def test_scattered_points_lie_inside_and_evenly(triangles):
    corners = in_space(triangles[0])
    weights = polygons.barycentric(corners, polygons.scatter(polygons.padded(corners, 4), 400))
    assert weights.min() > 0
    assert weights.mean(axis=1) == pytest.approx(np.full((300, 3), 1 / 3), abs=0.01)


def test_a_ray_meets_a_triangle_only_inside_it(triangles):
    points = triangles[1, :, 0]
    origins, up = in_space(points) + 3 * TURN[:, 2], np.tile(TURN[:, 2], (300, 1))
    inside = shapely.contains_xy(shapely.polygons(triangles[0]), points)
    distances = polygons.ray_distances(in_space(triangles[0]), origins, up)
    assert distances == pytest.approx(np.where(inside, -3, np.nan), nan_ok=True)
