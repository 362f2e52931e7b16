import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from goldpane.geometry import runs


@pytest.mark.parametrize("edges", [0, 100, 250, 600])
def test_components_agree_with_scipy(edges):
    first, second = np.random.default_rng(edges).integers(400, size=(2, edges))
    _, labels = connected_components(coo_array((np.ones(edges), (first, second)), (400, 400)))
    lowest = np.unique(labels, return_index=True)[1]
    assert runs.components(400, first, second).tolist() == lowest[labels].tolist()


def test_spans_skip_empty_ranges():
    rows, numbers = runs.spans(np.array([5, 9, 2]), np.array([2, 0, 3]))
    assert (rows.tolist(), numbers.tolist()) == ([0, 0, 2, 2, 2], [5, 6, 2, 3, 4])


def test_members_gives_the_places_of_each_number():
    found = [(number, places.tolist()) for number, places in runs.members(np.array([7, 3, 7]))]
    assert found == [(3, [1]), (7, [0, 2])]
    assert list(runs.members(np.empty(0, int))) == []


def test_batches_cover_everything_once():
    assert list(runs.batches(np.array([4, 4, 4, 30, 1]), 10)) == [
        slice(0, 3),
        slice(3, 4),
        slice(4, 5),
    ]
