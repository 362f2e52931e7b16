"""Pictures that shaders sample, and how they are sampled."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from goldpane.image.codec import Pixels

Filter: TypeAlias = Literal["nearest", "linear"]
Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]


@dataclass(frozen=True, eq=False)
class Bitmap:
    """A picture file's bytes, decoded on first use, or pixels. Compared by identity."""

    name: str
    content: bytes | Pixels = field(repr=False)

    @cached_property
    def pixels(self) -> Pixels:
        from goldpane.image.codec import decode  # Not before: planning a run loads no numpy.

        return decode(self.content, self.name) if isinstance(self.content, bytes) else self.content


@dataclass(frozen=True)
class Sampler:
    magnify: Filter = "linear"
    minify: Filter = "linear"
    mipmaps: Filter | None = "linear"
    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
