"""What touches what: part and part by their boxes, part and core by box and triangle."""

import numpy as np

from goldpane import limits
from goldpane.geometry.arrays import Bools, Floats, Ints
from goldpane.geometry.box_triangle import boxes_meet_triangles
from goldpane.geometry.grid import Boxes, meeting_pairs

REACH = 0.012
"""Parts touch when their boxes are within this many metres on every axis."""
CELL = 0.5


def touching_parts(boxes: Boxes, model: str) -> tuple[Ints, Ints]:
    """The pairs of parts that touch, each in both orders."""
    grown = _grown(boxes, REACH / 2)
    pairs, count = [np.empty((2, 0), np.int32)], 0
    for first, second in meeting_pairs(grown, grown, CELL):
        pairs.append(np.array([first, second], np.int32)[:, first != second])
        count += pairs[-1].shape[1]
        limits.CONTACTS.check(count // 2, f"{model}, counted so far,")
    first, second = np.concatenate(pairs, axis=1)
    return first, second


def on_core(boxes: Boxes, core: Floats) -> Bools:
    """Per part, whether its box meets one of the (n, 3, 3) triangles, if only by lying on it."""
    grown = _grown(boxes, 0)
    a, b, c = core.transpose(1, 0, 2)
    bounds = Boxes(np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c))
    touches = np.zeros(len(boxes.low), bool)
    for parts, triangles in meeting_pairs(grown, bounds, CELL):
        part, triangle = parts[~touches[parts]], triangles[~touches[parts]]
        meet = boxes_meet_triangles(grown.low[part], grown.high[part], core[triangle])
        touches[part[meet]] = True
    return touches


def _grown(boxes: Boxes, margin: float) -> Boxes:
    """Wider also by the rounding of 32-bit positions, so that what was modelled to touch does."""
    size = np.maximum(np.abs(boxes.low), np.abs(boxes.high)).max(axis=1, keepdims=True)
    slack = margin + 1e-6 + float(np.finfo(np.float32).eps) * size
    return Boxes(boxes.low - slack, boxes.high + slack)
