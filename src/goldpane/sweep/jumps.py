"""Finding, by bisection, the values at which a picture changes all at once.

A gradual change fades as an interval is halved, and a jump does not. So the half with the stronger
change is followed until the change is gone, or no 32-bit float is left between its ends.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from goldpane.decay.numbers import shortest
from goldpane.image.codec import Pixels
from goldpane.image.compare import changed_mask

_ROUNDING = 2
"""Levels by which a gradual change may step."""
_MOST_HALVINGS = 48
"""Floats crowd together near 0, where halving could otherwise go on 150 times."""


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


def find_jumps(
    draw: Callable[[float], Pixels],
    low: Sample,
    high: Sample,
    *,
    whole: bool = False,
    likely: Sequence[float] = (),
) -> Iterator[Jump]:
    """In rising order. `whole` keeps to whole numbers. The `likely` values are tried first."""
    suspects = np.unique(np.array([0, *likely], np.float32))
    suspects = np.union1d(suspects, np.nextafter(suspects, np.float32(np.inf)))

    def between(start: float, stop: float) -> float | None:
        if whole:
            return (start + stop) // 2 if stop - start > 1 else None
        inside = suspects[(suspects > np.float32(start)) & (suspects < np.float32(stop))]
        middle = inside[len(inside) // 2] if len(inside) else np.float32((start + stop) / 2)
        return shortest(middle) if np.float32(start) < middle < np.float32(stop) else None

    def narrowed(start: Sample, stop: Sample) -> tuple[Sample, Sample] | None:
        strength = _strength(start, stop)
        for _ in range(_MOST_HALVINGS):
            if not strength or (value := between(start.value, stop.value)) is None:
                break
            middle = Sample(value, draw(value))
            first, second = _strength(start, middle), _strength(middle, stop)
            start, stop = (start, middle) if first >= second else (middle, stop)
            strength = max(first, second)
        return (start, stop) if strength else None

    if found := narrowed(low, high):
        below, above = found
        yield from find_jumps(draw, low, below, whole=whole, likely=likely)
        yield Jump(below.value, above.value, int(changed_mask(below.pixels, above.pixels).sum()))
        yield from find_jumps(draw, above, high, whole=whole, likely=likely)


def _strength(first: Sample, second: Sample) -> tuple[int, ...]:
    """The greatest change over any 2×2 pixels, then how many such blocks change; () for none.

    Blocks, because an edge that slides steadily still flips a line of pixels at a time.
    """
    difference = np.maximum(first.pixels, second.pixels) - np.minimum(first.pixels, second.pixels)
    change = np.maximum.reduce([difference[..., channel] for channel in range(4)])
    if min(change.shape) > 1:
        change = np.minimum(change[1:], change[:-1])
        change = np.minimum(change[:, 1:], change[:, :-1])
    count = int(np.count_nonzero(change > _ROUNDING))
    return (int(change.max()), count) if count else ()
