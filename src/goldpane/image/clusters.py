"""Groups of pixels that touch by a side or a corner.

Each row is cut into runs, and runs that touch are joined by hooking and pointer jumping (Shiloach
and Vishkin, 1982). scipy.ndimage.label does the same job, but importing it takes as long as
comparing ten 1080p pairs.
"""

import numpy as np
from numpy.typing import NDArray

from goldpane.image.grid import Mask, Plane, bounds

Indices = NDArray[np.intp]


def label(mask: Mask) -> Indices:
    """The cluster, numbered from 0, of each pixel that the mask selects, in the order of rows."""
    # A blank column keeps a run from going on into the next row.
    padded = np.pad(mask, ((0, 0), (0, 1)))
    ends = np.flatnonzero(np.diff(padded.ravel(), prepend=False))
    starts, stops = ends[::2], ends[1::2]
    roots = _roots(len(starts), *_touching_runs(starts, stops, padded.shape[1]))
    numbers = np.cumsum(roots == np.arange(len(roots))) - 1
    return np.repeat(numbers[roots], stops - starts)


def large_clusters(mask: Mask, weights: Plane, most: int) -> tuple[Mask, int]:
    """The clusters that weigh more than `most`, and how many pixels the largest of those has."""
    large = np.zeros(mask.shape, bool)
    if not mask.any():
        return large, 0
    window = bounds(mask)
    part = mask[window]
    members = label(part)
    over = np.bincount(members, weights[window][part]) > most
    large[window][part] = over[members]
    return large, int(np.bincount(members)[over].max(initial=0))


def _touching_runs(starts: Indices, stops: Indices, width: int) -> tuple[Indices, Indices]:
    """Each run, paired with each run of the next row that it touches."""
    first = np.searchsorted(stops, starts + width, side="left")
    counts = np.searchsorted(starts, stops + width, side="right") - first
    upper = np.repeat(np.arange(len(starts)), counts)
    return upper, np.arange(len(upper)) + (first - np.cumsum(counts) + counts)[upper]


def _roots(count: int, first: Indices, second: Indices) -> Indices:
    """For each node of a graph with these edges, the lowest node that it is connected to."""
    roots = np.arange(count)
    while len(first):
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(jumped := roots[roots], roots):
            roots = jumped
        apart = roots[first] != roots[second]
        first, second = roots[first[apart]], roots[second[apart]]
    return roots
