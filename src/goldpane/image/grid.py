"""Neighbourhoods and cells on one plane of a picture."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]
Plane: TypeAlias = NDArray[np.uint8]
Window: TypeAlias = tuple[slice, slice]

CELL = 4


def bounds(mask: NDArray[Any], margin: int = 0) -> Window:
    """The rows and columns that hold all of a mask that is not empty."""
    rows = np.flatnonzero(mask.any(axis=1))
    columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))
    return (
        slice(max(int(rows[0]) - margin, 0), int(rows[-1]) + 1 + margin),
        slice(max(int(columns[0]) - margin, 0), int(columns[-1]) + 1 + margin),
    )


def around(values: NDArray[Any], combine: np.ufunc) -> NDArray[Any]:
    """Each value combined with its eight neighbours, or those of them that exist."""
    tall = values.copy()
    combine(tall[1:], values[:-1], out=tall[1:])
    combine(tall[:-1], values[1:], out=tall[:-1])
    wide = tall.copy()
    combine(wide[:, 1:], tall[:, :-1], out=wide[:, 1:])
    combine(wide[:, :-1], tall[:, 1:], out=wide[:, :-1])
    return wide


def cell_sums(values: NDArray[Any]) -> NDArray[np.int16]:
    """Sums of 8-bit values over squares of `CELL` pixels. The last squares may be cut short."""
    rows, columns = (-(-side // CELL) for side in values.shape)
    bands = np.zeros((rows, columns * CELL), np.int16)
    for row in range(CELL):
        part = values[row::CELL]
        bands[: len(part), : part.shape[1]] += part
    cells = bands[:, ::CELL].copy()
    for column in range(1, CELL):
        cells += bands[:, column::CELL]
    return cells


def local_mean(values: NDArray[Any]) -> NDArray[np.float32]:
    """For each cell, the mean over it and the eight cells around it."""
    down, across = (
        np.convolve(np.bincount(np.arange(side) // CELL), [1, 1, 1])[1:-1].astype(np.float32)
        for side in values.shape
    )
    mean: NDArray[np.float32] = around(cell_sums(values).astype(np.float32), np.add)
    return mean / down[:, None] / across


def spread(cells: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """Each cell's value on all of its pixels."""
    return cells.repeat(CELL, axis=1).repeat(CELL, axis=0)[: shape[0], : shape[1]]
