"""Groups and ranks as people write them, from the 32-bit floats that a shader gets."""

from typing import Any, TypeAlias

import numpy as np

Group: TypeAlias = int | float
"""Both types are named so that a stored 12 is read back as 12, and not as 12.0."""


def group_number(stored: float) -> Group:
    """A group as painting tools show it, from 0 to 255, unless it is stored as no such level."""
    level = stored * 255
    if 0.5 < level < 255.5 and abs(level - round(level)) < 1e-3:
        return round(level)
    return int(stored) if stored.is_integer() else shortest(stored)


def shortest(value: float | np.floating[Any]) -> float:
    """The shortest decimal that is the same 32-bit float: 0.3, not 0.300000012."""
    return float(str(np.float32(value)))
