"""Arrays in which runs of equal numbers stand for groups, so that groups need no Python loop."""

from collections.abc import Iterator

import numpy as np

from goldpane.geometry.arrays import Ints


def run_starts(groups: Ints) -> Ints:
    """Where each run of equal numbers begins."""
    return np.flatnonzero(np.diff(groups, prepend=groups[:1] - 1))


def rank_in_run(groups: Ints) -> Ints:
    """``[5, 5, 5, 8, 8]`` gives ``[0, 1, 2, 0, 1]``."""
    starts = run_starts(groups)
    return np.arange(len(groups)) - np.repeat(starts, np.diff(starts, append=len(groups)))


def spans(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The ranges ``starts[i] : starts[i] + counts[i]`` end to end, as (i, number)."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) + (starts - (np.cumsum(counts) - counts))[rows]


def members(groups: Ints) -> Iterator[tuple[int, Ints]]:
    """Each number in `groups`, ascending, with the places where it stands."""
    order = np.argsort(groups, kind="stable")
    for places in np.split(order, run_starts(groups[order]))[1:]:
        yield int(groups[places[0]]), places


def batches(costs: Ints, budget: int) -> Iterator[slice]:
    """Consecutive slices that each cost about `budget`, or hold one item that costs more."""
    starts = run_starts((np.cumsum(costs) - costs) // budget).tolist()
    return map(slice, starts, [*starts[1:], len(costs)])


def components(count: int, first: Ints, second: Ints) -> Ints:
    """For each of `count` nodes, the lowest node that the edges (first, second) join it to.

    Hooking and pointer jumping, after Shiloach and Vishkin (1982). SciPy has this too, but
    importing it takes longer than auditing most levels.
    """
    label = np.arange(count)
    while (apart := label[first] != label[second]).any():
        first, second = first[apart], second[apart]
        one, other = label[first], label[second]
        np.minimum.at(label, np.maximum(one, other), np.minimum(one, other))
        while (label != (jumped := label[label])).any():
            label = jumped
    return label
