"""The sRGB transfer curve (IEC 61966-2-1)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def srgb_to_linear(encoded: ArrayLike) -> NDArray[np.float64]:
    value = np.asarray(encoded, dtype=float)
    curve: NDArray[np.float64] = ((np.abs(value) + 0.055) / 1.055) ** 2.4
    return np.where(value <= 0.04045, value / 12.92, curve)


def linear_to_srgb(linear: ArrayLike) -> NDArray[np.float64]:
    value = np.asarray(linear, dtype=float)
    curve: NDArray[np.float64] = 1.055 * np.abs(value) ** (1 / 2.4) - 0.055
    return np.where(value <= 0.0031308, value * 12.92, curve)
