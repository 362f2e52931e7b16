import numpy as np
import pytest

from goldpane.geometry.boxforest import BoxForest


def boxes(random, count):
    """On a coarse grid, so that many only touch, and some are flat or very long."""
    low = random.integers(-20, 20, (count, 3)).astype(float)
    return low, low + random.choice([0, 1, 2, 3, 30], (count, 3), p=[0.2, 0.3, 0.3, 0.18, 0.02])


@pytest.mark.parametrize("touching", [True, False])
@pytest.mark.parametrize("count", [0, 1, 8, 9, 65, 3000])
def test_a_search_agrees_with_trying_every_pair(count, touching):
    random = np.random.default_rng(count)
    (low, high), (near, far) = boxes(random, count), boxes(random, 500)
    tree_of, trees = np.sort(random.choice([0, 2, 3], count)), random.integers(5, size=500)
    compare = np.less_equal if touching else np.less
    meet = (compare(low, far[:, None]) & compare(near[:, None], high)).all(axis=2)
    batches = BoxForest(low, high, tree_of, 5).search(near, far, trees, touching=touching)
    found = sorted(pair for batch in batches for pair in np.column_stack(batch).tolist())
    assert found == np.argwhere(meet & (tree_of == trees[:, None])).tolist()


def test_batches_stay_small_however_many_pairs_there_are():
    point = np.zeros((1500, 3))
    sizes = [len(items) for _, items in BoxForest(point, point).search(point, point)]
    assert sum(sizes) == 1500**2 and max(sizes) < 150_000
