"""What happened to each pixel, measured against what a change of driver could do to it.

Drivers disagree in three ways, and each leaves its own trace:

- They round differently: a level or so, anywhere.
- They filter textures with other weights and mipmap levels. That error grows with the contrast
  around a pixel, and comes in fields, never in one pixel amid unchanged ones.
- They break ties differently, where an edge all but touches a pixel's centre. The pixel then
  changes outright, but alone, and as a rule to the colour of a neighbour.

`rule.py` draws the verdict from these measurements.
"""

from dataclasses import dataclass

import numpy as np

from goldpane.image.codec import Pixels
from goldpane.image.grid import CELL, Mask, Plane, around, local_mean, spread

# How far from a pixel its measurements look.
REACH = 3 * CELL

# The figures below are in levels of 255, on top of the tolerance's own `levels`.
_VISIBLE = 7  # A step that filtering seldom makes, and a contrast that counts as an edge.
_NOISE_CAP = 4  # Larger steps nearby are no evidence of filtering noise.
_NOISE_PEAKS = 3  # Noise peaks at this many times its mean on a smooth surface,
_CONTRAST_PER_PEAK = 12  # and once more for each step of this much in the contrast there.
_FLAT_BIAS = 0.5  # A flat colour can only round the other way,
_BLEND_BIAS = 0.008  # or do so once for each of a few blended layers, if it is bright.
_FILTER_BIAS = 2.5  # An 8-bit filter that truncates loses this much, and leaves a rough difference.


@dataclass(frozen=True)
class Change:
    """Planes of the size of the pictures. A pixel is in a mask if any of its channels is."""

    distance: Plane  # the largest step of any channel
    alpha_distance: Plane
    on_edge: Mask  # in both pictures
    visible: Mask  # changed visibly, though perhaps by filtering
    outright: Mask  # changed by more than rounding and filtering explain
    appeared: Mask  # outright, to a colour that was not near it before
    vanished: Mask  # outright, from a colour that is not near it now
    tinted: Mask  # amid pixels that moved the same way, by more than rounding explains


def measure(expected: Pixels, actual: Pixels, levels: int) -> Change:
    shape = expected.shape[:2]
    change = Change(*np.zeros((2, *shape), np.uint8), *np.zeros((6, *shape), bool))
    for channel in range(4):
        before, after = (np.ascontiguousarray(side[..., channel]) for side in (expected, actual))
        step = _gap(before, after)
        np.maximum(change.distance, step, out=change.distance)
        if step.max() > levels:
            _measure_steps(change, before, after, step, levels)
            change.tinted[...] |= _tinted(before, after, levels) & (step > 0)
    change.alpha_distance[...] = step
    np.greater(change.distance, levels + _VISIBLE, out=change.visible)
    return change


def _measure_steps(change: Change, before: Plane, after: Plane, step: Plane, levels: int) -> None:
    old_low, old_high = around(before, np.minimum), around(before, np.maximum)
    new_low, new_high = around(after, np.minimum), around(after, np.maximum)
    # The lesser contrast, or a part that vanishes would excuse itself by its own outline.
    contrast = np.minimum(old_high - old_low, new_high - new_low)
    change.on_edge[...] |= contrast > _VISIBLE

    # In a quiet area there is next to no slack, however busy its texture.
    noise = local_mean(np.minimum(step, _NOISE_CAP))
    sixteenths = spread((16 * noise).astype(np.uint16), step.shape)
    slack = sixteenths * (contrast // _CONTRAST_PER_PEAK + _NOISE_PEAKS) // 16 + 2
    allowed = np.minimum(slack.astype(np.uint8), 255 - levels) + levels
    change.outright[...] |= step > allowed
    change.appeared[...] |= _outside(after, old_low, old_high) > allowed
    change.vanished[...] |= _outside(before, new_low, new_high) > allowed


def _tinted(before: Plane, after: Plane, levels: int) -> Mask:
    # Capped, so that a few pixels that changed outright cannot carry the mean.
    cap = levels + _VISIBLE
    signed = np.subtract(after, before, dtype=np.int16).clip(-cap, cap)
    bias = np.abs(local_mean(signed)) - levels
    if bias.max() <= _FLAT_BIAS:
        return np.zeros(before.shape, bool)
    down, across = (np.zeros(before.shape, bool) for _ in range(2))
    np.not_equal(signed[1:], signed[:-1], out=down[1:])
    np.not_equal(signed[:, 1:], signed[:, :-1], out=across[:, 1:])
    roughness = np.minimum(2 * local_mean(down | across), 1)
    allowed = np.maximum(
        _FLAT_BIAS + roughness * (_FILTER_BIAS - _FLAT_BIAS), _BLEND_BIAS * before[::CELL, ::CELL]
    )
    return spread(bias > allowed, before.shape)


def _gap(first: Plane, second: Plane) -> Plane:
    gap: Plane = np.maximum(first, second) - np.minimum(first, second)
    return gap


def _outside(values: Plane, low: Plane, high: Plane) -> Plane:
    return _gap(values, np.minimum(np.maximum(values, low), high))
