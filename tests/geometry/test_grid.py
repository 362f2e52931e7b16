import numpy as np
import pytest

from goldpane.geometry import grid
from goldpane.geometry.grid import Boxes, meeting_pairs


def scattered(chance, count):
    """From points to boxes of tens of metres, many of them ending on the walls of cells."""
    low = chance.integers(-40, 40, (count, 3)) / 4
    size = np.round(4 * 2 ** chance.uniform(-4, 6, (count, 3))) / 4
    return Boxes(low, low + size)


@pytest.mark.parametrize("seed", range(5))
def test_each_meeting_pair_comes_once(seed, monkeypatch):
    monkeypatch.setattr(grid, "_PAIRS_PER_BATCH", 500)
    chance = np.random.default_rng(seed)
    first, second = scattered(chance, 200), scattered(chance, 300)
    meet = (first.low[:, None] <= second.high) & (second.low <= first.high[:, None])
    found = [np.column_stack(batch) for batch in meeting_pairs(first, second, 0.5)]
    assert sorted(np.concatenate(found).tolist()) == np.argwhere(meet.all(axis=2)).tolist()


@pytest.mark.parametrize("width", [50, 1e6, 1e30])
def test_a_wide_box_is_filed_in_few_cells(width, monkeypatch):
    filings, file = [], grid._file
    monkeypatch.setattr(grid, "_file", lambda *args: filings.append(file(*args)) or filings[-1])
    small = Boxes(np.full((1, 3), 0.1), np.full((1, 3), 0.2))
    wide = Boxes(np.full((1, 3), -width), np.full((1, 3), width))
    assert sum(len(i) for i, _ in meeting_pairs(small, wide, 0.5)) == 1
    assert 0 < sum(len(filing.box) for filing in filings) <= 33
