"""Pictures as arrays: 8-bit RGBA, shaped (height, width, 4), top row first."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from goldpane.files import read_bytes, shown

Pixels: TypeAlias = NDArray[np.uint8]


def decode(data: bytes, name: str) -> Pixels:
    """The pixels of a picture file's bytes. `name` stands for it in errors."""
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGBA"))


def read_pixels(path: Path) -> Pixels:
    return decode(read_bytes(path), shown(path))


def decode_text(data: bytes, name: str) -> dict[str, str]:
    """The text chunks of a PNG, as `encode_png` writes them, without decoding its pixels."""
    info = Image.open(io.BytesIO(data)).info
    return {str(key): str(value) for key, value in info.items() if isinstance(value, str)}


def encode_png(pixels: Pixels, text: Mapping[str, str] | None = None) -> bytes:
    chunks = PngImagePlugin.PngInfo()
    for key, value in (text or {}).items():
        chunks.add_itxt(key, value, zip=len(value) > 200)
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", pnginfo=chunks)
    return buffer.getvalue()
