"""Mipmaps made as Godot makes them. A driver's differ in odd sizes, in sRGB and in their blur."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[Any]

_TAPS = np.arange(-3, 4)
# A Gaussian of sigma 2 over those taps, each integrated over its texel.
_BLUR = (0.071303, 0.131514, 0.189879, 0.214607, 0.189879, 0.131514, 0.071303)


def chain(image: Image, shrink: Callable[[Image], Image]) -> Iterator[Image]:
    """Levels 1 and on, down to one texel."""
    while max(image.shape[:2]) > 1:
        image = np.ascontiguousarray(shrink(image))
        yield image


def halved(image: Image) -> Image:
    """The mean of each 2×2 block, as stored. An odd last row or column is left out."""
    total = image.astype(np.uint16) if image.dtype == np.uint8 else image
    for _ in range(2):
        even = len(total) // 2 * 2
        total = (total[0:even:2] + total[1:even:2] if even else total * 2).swapaxes(0, 1)
    return ((total + 2) // 4).astype(np.uint8) if image.dtype == np.uint8 else total / 4


def blurred(image: Image) -> Image:
    """Half the size and blurred: a level of a canvas's screen texture, in 8 bits."""
    for _ in range(2):
        image = _blurred_rows(image).swapaxes(0, 1)
    return np.rint(image).astype(np.uint8)


def _blurred_rows(image: Image) -> Image:
    count = max(len(image) // 2, 1)
    # Godot fetches the smaller rows in pairs, and keeps the first of a pair inside the picture.
    wanted = np.arange(_TAPS[0], count + _TAPS[-1])
    centres = np.minimum(np.maximum(wanted - wanted % 2, 0), count - 2) + wanted % 2 + 0.5
    at = np.clip(centres * len(image) / count - 0.5, 0, len(image) - 1)
    before = at.astype(int)
    after = np.minimum(before + 1, len(image) - 1)
    share = (at - before).astype(np.float32)[:, None, None]
    rows = image[before] * (1 - share) + image[after] * share
    result: Image = np.sum([rows[tap : tap + count] * each for tap, each in enumerate(_BLUR)], 0)
    return result
