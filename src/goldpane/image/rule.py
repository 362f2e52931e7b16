"""The verdict: the patterns of change that a change of driver does not make.

Each check looks for one pattern. None takes a mean over the picture to judge a part of it, so a
small fault is found as surely in a large frame as in a small one.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldpane.errors import counted
from goldpane.image.change import Change
from goldpane.image.clusters import large_clusters
from goldpane.image.codec import Pixels
from goldpane.image.grid import Mask
from goldpane.image.tolerance import Tolerance

# Visible steps come in larger clusters than outright ones do, where mipmap levels meet.
_PATCH_CLUSTERS = 6
# So many clusters' worth of lone ties pass, however few edges there are.
_FEW_CLUSTERS = 4
# Of the ties that `scatter` allows, the share that may be specks which all come or all go.
_SPECK_SHARE = 0.01
_BRIGHTNESS_SAMPLES = 2**16
_FEWEST_SHADES = 24


class Fault(NamedTuple):
    reason: str
    pixels: Mask


def find_faults(
    change: Change, expected: Pixels, actual: Pixels, tolerance: Tolerance
) -> list[Fault]:
    """`change` may cover only the part of the two pictures that holds all their differences."""
    if tolerance.levels == 0:
        return [Fault("the comparison is exact", change.distance > 0)]
    faults = (
        _brightness(change, expected, actual, tolerance),
        *(check(change, tolerance) for check in (_tint, _clusters, _patches, _specks)),
        _scatter(change, expected.size // 4, tolerance),
    )
    return [fault for fault in faults if fault]


def _clusters(change: Change, tolerance: Tolerance) -> Fault | None:
    """A part came, went or moved: ties fall on single pixels, not on neighbours."""
    pixels, largest = _large(change.outright, change, tolerance.cluster)
    if not largest:
        return None
    how = "changed" if largest > tolerance.cluster else "came or went, which counts double"
    return Fault(_past(f"{counted(largest, 'touching pixel')} {how}", "cluster", tolerance), pixels)


def _specks(change: Change, tolerance: Tolerance) -> Fault | None:
    """Something thinner than a pixel came or went: ties add specks as often as they remove them."""
    appeared, vanished = change.appeared & ~change.swapped, change.vanished & ~change.swapped
    net = _count(appeared) - _count(vanished)
    by_chance = math.sqrt(_count(change.outright))
    on_edges = _count(change.on_edge) * tolerance.scatter / 100 * _SPECK_SHARE
    if abs(net) <= tolerance.cluster / 2 + by_chance + on_edges:
        return None
    specks, verb = (appeared, "appeared") if net > 0 else (vanished, "vanished")
    reason = f"{counted(_count(specks), 'scattered pixel')} {verb}"
    return Fault(_past(reason, "cluster", tolerance), specks)


def _patches(change: Change, tolerance: Tolerance) -> Fault | None:
    """Detail blurred or slid by under a pixel: each step could be filtering, but not so many."""
    pixels, largest = _large(change.visible, change, _PATCH_CLUSTERS * tolerance.cluster)
    if not largest:
        return None
    reason = f"fine detail changed in {counted(largest, 'touching pixel')}"
    return Fault(_past(reason, "cluster", tolerance), pixels)


def _scatter(change: Change, area: int, tolerance: Tolerance) -> Fault | None:
    """A pattern changed: ties are rare even among the pixels on edges."""
    flipped = change.outright & change.visible & ~change.swapped
    count, edges = _count(flipped), _count(change.on_edge | flipped)
    a_few = min(_FEW_CLUSTERS * tolerance.cluster, area // 64)
    if count <= a_few + edges * tolerance.scatter / 100:
        return None
    reason = f"{count / edges:.1%} of the pixels on edges changed"
    return Fault(_past(reason, "scatter", tolerance), flipped)


def _tint(change: Change, tolerance: Tolerance) -> Fault | None:
    """A surface changed colour: drift that is larger than rounding cancels out over an area."""
    if not change.tinted.any():
        return None
    reason = f"the colour shifted over {counted(_count(change.tinted), 'pixel')}"
    return Fault(_past(reason, "levels", tolerance), change.tinted)


def _brightness(
    change: Change, expected: Pixels, actual: Pixels, tolerance: Tolerance
) -> Fault | None:
    """The exposure changed, which in a dark picture may move no pixel by more than a level.

    Rounding the other way moves all shades alike, and exposure moves the brighter ones further.
    """
    # An odd stride, so as not to fall in step with a dither.
    stride = math.isqrt(expected.size // 4 // _BRIGHTNESS_SAMPLES) | 1
    before, after = (side[::stride, ::stride, :3].ravel() for side in (expected, actual))
    steps = after.astype(np.int16) - before
    gain = steps.sum() / max(before.sum(), 1)
    limit = tolerance.brightness / 100
    if abs(gain) <= limit or abs(steps.mean()) <= tolerance.levels - 1:
        return None
    counts = np.bincount(before, minlength=256)
    shades = np.flatnonzero(counts[1:255]) + 1  # Black and white may have been clipped.
    if len(shades) < _FEWEST_SHADES:
        return None
    # Capped weights, so that neither the background nor a rare shade decides the line.
    weights = np.sqrt(np.minimum(counts[shades], len(before) / 256))
    mean_steps = np.bincount(before, steps)[shades] / counts[shades]
    slope = np.polyfit(shades, mean_steps, 1, w=weights)[0]
    if slope / gain < 1 / 4 or _count(steps) < _count(before) / 4:
        return None
    reason = f"the picture is {abs(gain):.1%} {'brighter' if gain > 0 else 'darker'}"
    return Fault(_past(reason, "brightness", tolerance), change.distance > 0)


def _large(mask: Mask, change: Change, most: int) -> tuple[Mask, int]:
    """A pixel that came or went counts as two, and two that traded colours count as one."""
    if not mask.any():
        return mask, 0
    new = (change.appeared | change.vanished) & ~change.swapped
    halves = 2 + 2 * new.view(np.uint8) - change.swapped.view(np.uint8)
    return large_clusters(mask, halves, 2 * most)


def _past(reason: str, limit: str, tolerance: Tolerance) -> str:
    return f"{reason} (past {limit} = {getattr(tolerance, limit):g})"


def _count(values: NDArray[Any]) -> int:
    return int(np.count_nonzero(values))
