"""Gathering changed pixels into the few places that a person should look at."""

from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from goldpane.image.codec import Pixels

Mask: TypeAlias = NDArray[np.bool_]
Color: TypeAlias = tuple[int, ...]

MOST_REGIONS = 20
# Changes in the same or touching cells of this side are one region, so a dashed wire is one.
_CELL = 4


@dataclass(frozen=True)
class Region:
    """Changed pixels that lie together. `at` is one of them, with its colours as RGBA."""

    x: int
    y: int
    width: int
    height: int
    pixels: int
    at: tuple[int, int]
    before: Color
    after: Color

    def describe(self, what: str = "") -> str:
        """One line on the change. `what` names the thing that is drawn there."""
        channels = 3 if self.before[3] == self.after[3] == 255 else 4
        colors = f"{self.before[:channels]} became {self.after[:channels]}"
        place = f"at ({self.x}, {self.y}), {self.width}×{self.height}"
        return f"{place}: {what}; {colors}" if what else f"{place}: {colors}"

    def as_json(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in asdict(self).items()
        }


def find_regions(
    weight: NDArray[np.uint8], expected: Pixels, actual: Pixels, origin: tuple[int, int]
) -> tuple[tuple[Region, ...], int]:
    """The weightiest regions of the pixels with any `weight`, and how many there are in all.

    The arrays are a part of the pictures, whose top left pixel is `origin`.
    """
    from scipy import ndimage

    cells = cell_sums(weight, _CELL)
    labels, count = ndimage.label(cells, np.ones((3, 3)))
    totals = np.bincount(labels.ravel(), cells.ravel())[1:]
    boxes = ndimage.find_objects(labels)
    regions = []
    for index in np.argsort(-totals, kind="stable")[:MOST_REGIONS]:
        rows, columns = (slice(span.start * _CELL, span.stop * _CELL) for span in boxes[index])
        inside = weight[rows, columns]
        own = inside * spread(labels[boxes[index]] == index + 1, _CELL, inside.shape)
        corner = origin[0] + columns.start, origin[1] + rows.start
        regions.append(_region(own, expected[rows, columns], actual[rows, columns], corner))
    return tuple(regions), count


def bounds(mask: NDArray[Any], margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns that hold all of a mask that is not empty."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return (
        slice(max(int(rows[0]) - margin, 0), int(rows[-1]) + 1 + margin),
        slice(max(int(columns[0]) - margin, 0), int(columns[-1]) + 1 + margin),
    )


def cell_sums(values: NDArray[Any], side: int) -> NDArray[np.int16]:
    """Sums over squares of `side` pixels; those at the far edges may be cut short."""
    height, width = values.shape[:2]
    bands = np.zeros((-(-height // side), *values.shape[1:]), np.int16)
    for row in range(side):
        bands[: len(values[row::side])] += values[row::side]
    cells = np.zeros((len(bands), -(-width // side), *values.shape[2:]), np.int16)
    for column in range(side):
        cells[:, : bands[:, column::side].shape[1]] += bands[:, column::side]
    return cells


def spread(cells: NDArray[Any], side: int, shape: tuple[int, ...]) -> NDArray[Any]:
    """Each cell's value on all of its pixels."""
    return cells.repeat(side, axis=1).repeat(side, axis=0)[: shape[0], : shape[1]]


def _region(
    weight: NDArray[np.uint8], expected: Pixels, actual: Pixels, origin: tuple[int, int]
) -> Region:
    rows, columns = bounds(weight)
    y, x = _typical_pixel(weight)
    return Region(
        x=origin[0] + columns.start,
        y=origin[1] + rows.start,
        width=columns.stop - columns.start,
        height=rows.stop - rows.start,
        pixels=int(np.count_nonzero(weight)),
        at=(origin[0] + x, origin[1] + y),
        before=tuple(expected[y, x].tolist()),
        after=tuple(actual[y, x].tolist()),
    )


def _typical_pixel(weight: NDArray[np.uint8]) -> tuple[int, int]:
    """A pixel amid those that changed by at least the mean: the greatest may be a stray one."""
    strong = weight >= int(weight.sum(dtype=np.int64)) // np.count_nonzero(weight)
    down = strong.sum(axis=1).cumsum()
    y = int(np.searchsorted(down, down[-1] / 2))
    across = np.flatnonzero(strong[y])
    return y, int(across[len(across) // 2])
