"""Finding, by bisection, the values at which a picture changes all at once.

A gradual change fades as an interval is halved, and a jump does not. The interval with the
strongest change is always halved next, until none has any or no 32-bit float is left between its
ends. So a faint jump is found under a strong gradual change, and a search that is cut short can
say how strong a jump it may have missed.
"""

import heapq
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from goldpane.decay.numbers import shortest
from goldpane.image.codec import Pixels
from goldpane.image.compare import changed_mask

_ROUNDING = 2
"""Levels by which a gradual change may step."""
_TINY = 1e-20
"""Stands for the float after 0, which drivers flush to 0."""


class Sample(NamedTuple):
    value: float
    pixels: Pixels


@dataclass(frozen=True)
class Jump:
    below: float
    above: float
    """The next value after `below` that a shader can tell from it."""
    pixels: int

    @property
    def at(self) -> float:
        """The rounder of the two, which is the one that a shader or a model spells out."""
        return min(self.above, self.below, key=lambda value: len(repr(value)))


class Search(NamedTuple):
    jumps: list[Jump]
    """In rising order."""
    unresolved: int
    """The strongest change, in levels, that was not followed to its end; 0 if all were."""


@dataclass(frozen=True)
class _Interval:
    low: Sample
    high: Sample
    strength: tuple[int, int]
    """The greatest change over any 2×2 pixels, in levels, then how many such blocks change."""

    def __lt__(self, other: "_Interval") -> bool:
        """The stronger comes first."""
        return self.strength > other.strength


def find_jumps(
    draw: Callable[[float], Pixels],
    samples: Sequence[Sample],
    steps: Iterable[object],
    *,
    whole: bool = False,
    likely: Sequence[float] = (),
) -> Search:
    """Search between `samples`, for at most as many `steps` as are given.

    `whole` keeps to whole numbers. The `likely` values are tried first.
    """
    between = _whole_between if whole else _float_chooser(likely)
    queue = sorted(_changing(sorted(samples, key=lambda sample: sample.value)))
    jumps = []
    for _ in steps:
        if not queue:
            break
        interval = heapq.heappop(queue)
        # A change that does not fade at all is followed within the one step.
        while (value := between(interval.low.value, interval.high.value)) is not None:
            halves = sorted(_changing([interval.low, Sample(value, draw(value)), interval.high]))
            is_same = bool(halves) and halves[0].strength == interval.strength
            for half in halves[1:] if is_same else halves:
                heapq.heappush(queue, half)
            if not is_same:
                break
            interval = halves[0]
        else:
            changed = changed_mask(interval.low.pixels, interval.high.pixels)
            jumps.append(Jump(interval.low.value, interval.high.value, int(changed.sum())))
    jumps.sort(key=lambda jump: jump.below)
    return Search(jumps, queue[0].strength[0] if queue else 0)


def _whole_between(low: float, high: float) -> float | None:
    return (low + high) // 2 if high - low > 1 else None


def _float_chooser(likely: Sequence[float]) -> Callable[[float, float], float | None]:
    known = np.array([value for value in likely if value], np.float32)
    beside = [np.nextafter(known, np.float32(end)) for end in (-np.inf, np.inf)]
    suspects = np.unique(np.concatenate([known, *beside, [-_TINY, 0, _TINY]], dtype=np.float32))

    def between(low: float, high: float) -> float | None:
        start, stop = np.float32(low), np.float32(high)
        inside = suspects[(suspects > start) & (suspects < stop)]
        if len(inside):
            return shortest(inside[len(inside) // 2])
        middle = np.float32((low + high) / 2)
        return shortest(middle) if start < middle < stop and max(-low, high) > _TINY else None

    return between


def _changing(samples: Sequence[Sample]) -> list[_Interval]:
    """The intervals between `samples` over which a block of pixels changes.

    Blocks, because an edge that slides steadily still flips a line of pixels at a time.
    """
    intervals = []
    for low, high in itertools.pairwise(samples):
        difference = np.maximum(low.pixels, high.pixels) - np.minimum(low.pixels, high.pixels)
        change = np.maximum.reduce([difference[..., channel] for channel in range(4)])
        if min(change.shape) > 1:
            change = np.minimum(change[1:], change[:-1])
            change = np.minimum(change[:, 1:], change[:, :-1])
        if blocks := int(np.count_nonzero(change > _ROUNDING)):
            intervals.append(_Interval(low, high, (int(change.max()), blocks)))
    return intervals
