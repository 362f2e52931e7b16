"""Whether two pictures are the same within a tolerance and, if not, where they differ."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from goldpane.errors import GoldpaneError, counted
from goldpane.image.change import REACH, Change, measure
from goldpane.image.codec import Pixels, as_pixels
from goldpane.image.grid import Mask, Plane, Window, around, bounds, cell_sums, spread
from goldpane.image.regions import Region, find_regions
from goldpane.image.rule import find_faults
from goldpane.image.tolerance import EXACT, Tolerance, as_tolerance
from goldpane.schema import convert

__all__ = ["EXACT", "Box", "Comparison", "Region", "Tolerance", "changed_mask", "compare"]

Box: TypeAlias = tuple[int, int, int, int]


@dataclass(frozen=True)
class Comparison:
    """The verdict on two pictures.

    `changed_pixels` counts all that differ at all. The regions hold `region_pixels` of them: where
    a real change lies amid driver drift, they leave the drift out. Only the most important of the
    `region_count` regions are listed.
    """

    expected_size: tuple[int, int]
    actual_size: tuple[int, int]
    changed_pixels: int = 0
    reasons: tuple[str, ...] = ()
    regions: tuple[Region, ...] = ()
    region_count: int = 0
    region_pixels: int = 0
    within: Box | None = None
    # One bit a pixel, so that a long run can keep every comparison.
    _marks: bytes = field(default=b"", repr=False)

    @property
    def passed(self) -> bool:
        return not self.reasons

    @property
    def identical(self) -> bool:
        return not self.changed_pixels

    @property
    def summary(self) -> str:
        if self.identical:
            return "identical"
        if self.expected_size != self.actual_size:
            return f"{_sides(self.actual_size)} instead of {_sides(self.expected_size)}"
        main = f"{counted(self.region_pixels, 'pixel')} in {counted(self.region_count, 'region')}"
        rest = self.changed_pixels - self.region_pixels
        return f"{main}, and {rest:,} more within tolerance" if rest else main

    def __bool__(self) -> bool:
        """Whether it passed, so that `assert compare(…)` can fail."""
        return self.passed

    def marked(self) -> Mask:
        """The pixels of all the regions, over the expected picture."""
        width, height = self.expected_size
        if not self._marks:
            return np.zeros((height, width), bool)
        bits = np.unpackbits(np.frombuffer(self._marks, np.uint8), count=width * height)
        return bits.view(bool).reshape(height, width)

    def as_json(self) -> dict[str, Any]:
        return {
            "passed": self.passed,
            "identical": self.identical,
            "summary": self.summary,
            "reasons": list(self.reasons),
            "expected_size": list(self.expected_size),
            "actual_size": list(self.actual_size),
            "changed_pixels": self.changed_pixels,
            "region_count": self.region_count,
            "regions": [region.as_json() for region in self.regions],
        }


def compare(
    expected: object,
    actual: object,
    tolerance: Tolerance | str | Mapping[str, object] | None = None,
    region: Box | None = None,
) -> Comparison:
    """Compare two pictures: numpy arrays, Pillow images or paths.

    `tolerance` is ``"exact"`` or limits by name, such as ``{"levels": 4}``.
    `region` is the x, y, width and height, from the top left, of the only part to look at.
    """
    limits = as_tolerance(tolerance)
    before, after = as_pixels(expected), as_pixels(actual)
    size = _size(before)
    if size != _size(after):
        return _resized(before, after)
    region = None if region is None else _checked(region, size)
    left, top, width, height = region or (0, 0, *size)
    before, after = (side[top : top + height, left : left + width] for side in (before, after))
    changed = changed_mask(before, after)
    if not changed.any():
        return Comparison(size, size, within=region)

    window = bounds(changed, REACH)
    reasons, weight = _judge(before, after, window, limits)
    x, y = left + window[1].start, top + window[0].start
    regions, region_count = find_regions(weight, before[window], after[window], (x, y))
    marks = np.zeros((size[1], size[0]), bool)
    marks[y : y + weight.shape[0], x : x + weight.shape[1]] = weight > 0
    return Comparison(
        size,
        size,
        changed_pixels=int(np.count_nonzero(changed)),
        reasons=reasons,
        regions=regions,
        region_count=region_count,
        region_pixels=int(np.count_nonzero(weight)),
        within=region,
        _marks=np.packbits(marks).tobytes(),
    )


def changed_mask(expected: Pixels, actual: Pixels) -> Mask:
    """Which pixels differ at all, of two pictures of one size."""
    changed: Mask = expected.view(np.uint32)[..., 0] != actual.view(np.uint32)[..., 0]
    return changed


def _judge(
    expected: Pixels, actual: Pixels, window: Window, tolerance: Tolerance
) -> tuple[tuple[str, ...], Plane]:
    """Why the pictures fail, and by how much each pixel to list, in the window, has changed."""
    change = measure(expected[window], actual[window], tolerance.levels)
    faults = find_faults(change, expected, actual, tolerance)
    faulty = np.zeros(change.distance.shape, bool)
    reasons = []
    for fault in faults:
        # One change trips several checks. Name those that find mostly other pixels.
        if 2 * np.count_nonzero(fault.pixels & faulty) < np.count_nonzero(fault.pixels):
            reasons.append(fault.reason)
        faulty |= fault.pixels
    if np.count_nonzero(faulty) <= tolerance.pixels:
        return (), change.distance
    if in_alpha := np.count_nonzero(faulty & (change.alpha_distance > tolerance.levels)):
        reasons.insert(0, f"alpha changed in {counted(int(in_alpha), 'pixel')}")
    return tuple(reasons), change.distance * faulty if _drifts(change, faulty) else change.distance


def _drifts(change: Change, faulty: Mask) -> bool:
    """Whether there are slight changes away from the faults, which would bury them if listed."""
    near = spread(around(cell_sums(faulty) > 0, np.logical_or), faulty.shape)
    slight = (change.distance > 0) & ~(near | change.outright)
    return bool(np.count_nonzero(slight) > np.count_nonzero(change.distance) / 10)


def _resized(expected: Pixels, actual: Pixels) -> Comparison:
    """Every pixel counts as changed: no pixel of one stands for a pixel of the other."""
    old, new = _size(expected), _size(actual)
    shared = min(old[0], new[0]) * min(old[1], new[1])
    return Comparison(
        old,
        new,
        changed_pixels=old[0] * old[1] + new[0] * new[1] - shared,
        reasons=(f"the size changed from {_sides(old)} to {_sides(new)}",),
    )


def _checked(region: Box, size: tuple[int, int]) -> Box:
    x, y, width, height = convert(np.asarray(region).tolist(), tuple[int, int, int, int], "region")
    if min(x, y) < 0 or min(width, height) < 1 or x + width > size[0] or y + height > size[1]:
        raise GoldpaneError(
            f"the region {list(region)} is empty or reaches outside the {_sides(size)} picture",
            "Give x, y, width and height in pixels, from the top left.",
        )
    return x, y, width, height


def _size(pixels: Pixels) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]


def _sides(size: tuple[int, int]) -> str:
    return f"{size[0]}×{size[1]}"
