"""A sweep as one labelled picture, or as an animation."""

import io
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from goldpane import limits
from goldpane.errors import GoldpaneError, counted
from goldpane.files import shown, write_atomic
from goldpane.geometry.arrays import Bools
from goldpane.image.codec import Pixels
from goldpane.image.compare import changed_mask
from goldpane.sweep.axes import describe_point
from goldpane.sweep.run import Frame, Sweep

CHANGE_COLOR, RING_COLOR = (0, 229, 255), (255, 64, 160)
_PAPER, _INK = (24, 26, 30), (236, 238, 240)
_GAP, _LINE, _LEAST_WIDTH = 6, 19, 160
_MARK_CELL = 3
_RING_MARGIN = 5
_COLUMNS = 6
_ANIMATION_MS, _SHORTEST_FRAME_MS, _LONGEST_FRAME_MS = 4000, 40, 500

Cells = Sequence[Sequence[Image.Image]]


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".gif", ".apng"):
        raise GoldpaneError(
            f"{shown(path)} is no name for a sheet or an animation",
            "End it with .png for a sheet, or with .gif or .apng for an animation.",
        )


def write_sweep(sweep: Sweep, path: Path, *, animate: bool = False, marks: bool = True) -> None:
    """In an animation the first parameter runs in time, and the sheet's rows lie side by side."""
    check_destination(path)
    cells = [
        [_cell(frame, before, marks) for frame, before in zip(row, [None, *row], strict=False)]
        for row in sweep.rows
    ]
    suffix, buffer = path.suffix.lower(), io.BytesIO()
    if animate or suffix != ".png":
        first, *rest = (_joined(_wrapped(column)) for column in zip(*cells, strict=True))
        pace = min(max(_ANIMATION_MS // len(cells[0]), _SHORTEST_FRAME_MS), _LONGEST_FRAME_MS)
        kind = "GIF" if suffix == ".gif" else "PNG"
        first.save(buffer, kind, save_all=True, append_images=rest, duration=pace, loop=0)
    else:
        _joined(_wrapped(cells[0]) if len(cells) == 1 else cells).save(buffer, "PNG")
    write_atomic(path, buffer.getvalue())


def _cell(frame: Frame, before: Frame | None, marks: bool) -> Image.Image:
    """A frame over its label, what changed, and what floats."""
    picture = _marked(frame, before) if marks else Image.fromarray(frame.pixels)
    cell = Image.new("RGB", (max(picture.width, _LEAST_WIDTH), picture.height + 3 * _LINE), _PAPER)
    cell.paste(picture, mask=picture)
    label = ", ".join(filter(None, [describe_point(frame.point), frame.variant]))
    lines = [(label, _INK)]
    if frame.changed is not None:
        amount = counted(frame.changed, "pixel")
        lines.append((f"{amount} changed", CHANGE_COLOR) if frame.changed else ("no change", _INK))
    if frame.floating:
        others = f" and {len(frame.floating) - 1} more" if len(frame.floating) > 1 else ""
        lines.append((f"floating: {frame.floating[0].part.name}{others}", RING_COLOR))
    pen = ImageDraw.Draw(cell)
    for number, (text, color) in enumerate(lines):
        fitting = (
            size for size in range(15, 8, -1) if _font(size).getlength(text) < cell.width - 4
        )
        pen.text((2, picture.height + 1 + number * _LINE), text, color, _font(next(fitting, 8)))
    return cell


def _marked(frame: Frame, before: Frame | None) -> Image.Image:
    pixels = frame.pixels.copy()
    if before is not None and frame.changed:
        pixels[_outline(before.pixels, frame.pixels)] = (*CHANGE_COLOR, 255)
    picture = Image.fromarray(pixels)
    pen = ImageDraw.Draw(picture)
    for floater in frame.floating:
        for left, top, right, bottom in floater.places:
            x, y = (left + right) / 2, (top + bottom) / 2
            radius = math.hypot(right - x, bottom - y) + _RING_MARGIN
            pen.circle((x, y), radius, outline=RING_COLOR, width=3)
    return picture


def _outline(before: Pixels, after: Pixels) -> Bools:
    """A line round what changed. It follows cells, so that speckle does not bury the picture."""
    area = changed_mask(before, after)
    for axis, length in enumerate(area.shape):
        cells = np.logical_or.reduceat(area, np.arange(0, length, _MARK_CELL), axis)
        area = cells.take(np.arange(length) // _MARK_CELL, axis)
    padded = np.pad(area, 1)
    inside = padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    outline: Bools = area & ~inside
    return outline


def _wrapped(cells: Sequence[Image.Image]) -> Cells:
    rows = math.ceil(len(cells) / max(_COLUMNS, math.isqrt(len(cells))))
    columns = math.ceil(len(cells) / rows)
    return [cells[start : start + columns] for start in range(0, len(cells), columns)]


def _joined(cells: Cells) -> Image.Image:
    across, down = (side + _GAP for side in cells[0][0].size)
    size = _GAP + across * len(cells[0]), _GAP + down * len(cells)
    limits.PICTURE_SIDE.check(max(size), "the sheet")
    sheet = Image.new("RGB", size, _PAPER)
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            sheet.paste(cell, (_GAP + x * across, _GAP + y * down))
    return sheet


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
