"""Telling a real change from the drift between drivers."""

import numpy as np

from goldpane.image.codec import Pixels
from goldpane.image.regions import Mask, cell_sums, spread
from goldpane.image.tolerance import Tolerance

REACH = 8


class Change:
    def __init__(self, before: Pixels, after: Pixels, rows: slice, columns: slice) -> None:
        self.before, self.after = before[rows, columns], after[rows, columns]
        self.signed = self.after.astype(np.int16) - self.before
        self.distance = np.abs(self.signed).max(axis=2).astype(np.uint8)


def judge(change: Change, tolerance: Tolerance) -> tuple[list[str], Mask]:
    from scipy import ndimage

    labels, _ = ndimage.label(change.distance > tolerance.levels, np.ones((3, 3)))
    large = np.bincount(labels.ravel()) > tolerance.cluster
    large[0] = False
    biased = np.abs(cell_sums(change.signed.clip(-8, 8), 8)).max(axis=2) > 3 * 64
    faulty = large[labels] | spread(biased, 8, labels.shape) & (change.distance > 0)
    reasons = ["pixels changed past the tolerance"] if faulty.any() else []
    if change.signed[faulty][:, 3].any():
        reasons.append("alpha changed")
    return reasons, faulty
