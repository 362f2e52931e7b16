"""The ranked models of a shot: which parts go at which value, and which are left floating."""

import itertools
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from goldpane.decay.bake import baked
from goldpane.decay.held import NOTHING, Support, find_support
from goldpane.decay.parts import Channels
from goldpane.decay.report import Part, describe_parts
from goldpane.errors import GoldpaneError
from goldpane.geometry.arrays import Floats
from goldpane.geometry.projection import projection
from goldpane.geometry.transform import placement, transform_points
from goldpane.gltf.model import Model
from goldpane.scene.references import Folders, ModelReference
from goldpane.scene.shot import DrawSpec, Shot
from goldpane.scene.staging import stage

Rectangle = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""

_CORNERS = np.array(list(itertools.product((False, True), repeat=3)))


@dataclass(frozen=True)
class Floater:
    """A part that outlasts its chain to the core, and where each copy of it shows."""

    part: Part
    places: tuple[Rectangle, ...]

    def floats_at(self, missing: float) -> bool:
        value = np.float32(missing)  # As the shader compares them.
        stands = not np.float32(self.part.rank) < value
        return stands and bool(self.part.through is None or np.float32(self.part.held) < value)


@dataclass(frozen=True)
class Ranks:
    parts: tuple[Part, ...] = ()
    floaters: tuple[Floater, ...] = ()
    warnings: tuple[str, ...] = ()

    def stages(self) -> dict[float, list[Part]]:
        """By rank, rising: the parts that go as soon as `missing` is above it."""
        stages: dict[float, list[Part]] = {}
        for part in sorted(self.parts, key=lambda part: part.rank):
            stages.setdefault(part.rank, []).append(part)
        return stages


def find_ranks(shot: Shot, channels: Channels) -> Ranks:
    job = stage(shot).job
    to_clip = projection(job.lens, shot.size[0] / shot.size[1]) @ job.view
    parts: list[Part] = []
    floaters, warnings = [], []
    for draw in shot.draw:
        if (model := _colored_model(draw)) is None:
            continue
        try:
            support = find_support(baked(model) if draw.bake else model, channels)
        except GoldpaneError as error:
            warnings.append(f"no ranks are listed, since {error.cause}")
            continue
        described, views = describe_parts(support), to_clip @ _placements(draw)
        parts += described
        loose = (support.held < support.parts.rank) | (support.through == NOTHING)
        floaters += [
            Floater(described[row], _on_screen(support, row, views, shot.size))
            for row in np.flatnonzero(loose).tolist()
        ]
    return Ranks(tuple(dict.fromkeys(parts)), tuple(floaters), tuple(warnings))


def as_given_and_as_held(shot: Shot, channels: Channels) -> tuple[Shot, Shot]:
    given, held = [], []
    for draw in shot.draw:
        model = _colored_model(draw)
        if model is not None:
            draw = replace(draw, bake=False, ranked=True)
        given.append(draw)
        if model is not None:
            draw = replace(draw, model=ModelReference(baked(model, channels), Folders()))
        held.append(draw)
    if all(first is second for first, second in zip(given, held, strict=True)):
        raise GoldpaneError(
            "--held needs a ranked model, and nothing drawn has vertex colours", "Leave --held out."
        )
    return replace(shot, draw=tuple(given)), replace(shot, draw=tuple(held))


def _colored_model(draw: DrawSpec) -> Model | None:
    if draw.model is None:
        return None
    model = draw.model.load()
    primitives = (primitive for node in model.nodes for primitive in node.mesh.primitives)
    return model if any(primitive.colors is not None for primitive in primitives) else None


def _placements(draw: DrawSpec) -> Floats:
    matrix = placement(draw.position, draw.rotation, draw.scale.xyz)
    if draw.instances is None:
        return matrix[None]
    copies = [placement(each.position, each.rotation, each.scale.xyz) for each in draw.instances]
    return matrix @ np.reshape(copies, (-1, 4, 4))


def _on_screen(
    support: Support, row: int, views: Floats, size: tuple[int, int]
) -> tuple[Rectangle, ...]:
    corners = np.where(_CORNERS, support.parts.boxes.high[row], support.parts.boxes.low[row])
    places = []
    for view in views:
        depth = corners @ view[3, :3] + view[3, 3]
        if (depth <= 0).any():  # Beside or behind the eye.
            continue
        flat = transform_points(view, corners)[:, :2] / depth[:, None]
        points = ((flat * (1, -1) + 1) / 2).clip(-1, 2) * size
        left, top, right, bottom = np.concatenate([points.min(axis=0), points.max(axis=0)]).tolist()
        places.append((left, top, right, bottom))
    return tuple(places)
