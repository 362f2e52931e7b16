"""Rendering a sweep, and working out what it shows."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from goldpane import limits
from goldpane.decay.parts import RED_AND_GREEN, Channels
from goldpane.errors import GoldpaneError, counted
from goldpane.image.codec import Pixels
from goldpane.image.compare import changed_mask
from goldpane.scene.render import render_shot
from goldpane.scene.shot import Shot
from goldpane.scene.staging import stage
from goldpane.sweep.axes import Axis, choose_axes, describe_point
from goldpane.sweep.jumps import Jump, Sample, find_jumps
from goldpane.sweep.ranks import Floater, Ranks, as_given_and_as_held, find_ranks

Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]

_MOST_JUMPS = 64


@dataclass(frozen=True)
class Options:
    held: bool = False
    """Whether to show ranks as given above ranks as held."""
    jumps: bool = True
    decay_uniform: str = "missing"
    channels: Channels = RED_AND_GREEN


@dataclass(frozen=True, eq=False)
class Frame:
    point: Mapping[str, Any]
    variant: str
    """Which ranks it shows, "as given" or "as held", where a sweep has both."""
    pixels: Pixels
    changed: int | None
    """Pixels that differ from the frame before it in its row."""
    floating: tuple[Floater, ...]


@dataclass(frozen=True, eq=False)
class Sweep:
    axes: Sequence[Axis]
    rows: Sequence[Sequence[Frame]]
    """The first axis runs along each."""
    decay_uniform: str
    ranks: Ranks
    jumps: Mapping[str, Sequence[Jump]]
    """By parameter; one that was not searched is absent."""
    warnings: Sequence[str]


def run_sweep(
    shot: Shot,
    given: Sequence[Axis],
    options: Options,
    progress: Progress = lambda items, _total, _doing: items,
) -> Sweep:
    axes, fixed = choose_axes(given, shot.sweep)
    frames = math.prod(len(axis.values) for axis in axes) * (2 if options.held else 1)
    limits.SWEEP_FRAMES.check(frames, "the sweep")
    limits.SWEEP_PIXELS.check(frames * math.prod(shot.size), "the sweep")
    shot = shot.at(fixed | {axis.name: axis.values[0] for axis in axes})
    decays = any(axis.name == options.decay_uniform for axis in axes)
    if options.held and not decays:
        raise GoldpaneError(
            f"--held compares ranks, but '{options.decay_uniform}' is not swept",
            "Sweep it, or name the uniform that ranks are compared with in --decay-uniform.",
        )
    variants = {"": shot}
    if options.held:
        as_given, as_held = as_given_and_as_held(shot, options.channels)
        variants = {"as given": as_given, "as held": as_held}
    ranks = {
        name: find_ranks(variant, options.channels) if decays else Ranks()
        for name, variant in variants.items()
    }
    main = next(iter(variants))
    warnings = list(ranks[main].warnings)

    rows: list[list[Frame]] = []
    plan = itertools.product(_row_points(axes), variants, enumerate(axes[0].values))
    for row_point, name, (column, value) in progress(plan, frames, "Rendering"):
        point = {axes[0].name: value, **row_point}
        pixels = _rendered(variants[name], point, warnings)
        if column == 0:
            rows.append([])
        changed = int(changed_mask(rows[-1][-1].pixels, pixels).sum()) if column else None
        floating = [f for f in ranks[name].floaters if f.floats_at(point[options.decay_uniform])]
        rows[-1].append(Frame(point, name, pixels, changed, tuple(floating)))

    grid = rows[:: len(variants)]
    jumps = {}
    for axis, lines in zip(axes, (grid, list(zip(*grid, strict=True))), strict=False):
        varying = [line for line in lines if _varies(line)]
        if not varying and len(axis.values) > 1:
            warnings.append(f"'{axis.name}' changes nothing: the picture is the same at each value")
        if options.jumps and all(isinstance(value, int | float) for value in axis.values):
            likely = list(ranks[main].stages()) if axis.name == options.decay_uniform else []
            search = _jumps(variants[main], axis.name, (varying or lines)[0], likely, progress)
            jumps[axis.name] = list(itertools.islice(search, _MOST_JUMPS))
            if len(jumps[axis.name]) == _MOST_JUMPS:
                warnings.append(f"the search along '{axis.name}' stopped at {_MOST_JUMPS} jumps")
    return Sweep(axes, rows, options.decay_uniform, ranks[main], jumps, [*dict.fromkeys(warnings)])


def _row_points(axes: Sequence[Axis]) -> list[dict[str, object]]:
    return [{axis.name: value} for axis in axes[1:] for value in axis.values] or [{}]


def _rendered(shot: Shot, point: Mapping[str, object], warnings: list[str]) -> Pixels:
    picture = render_shot(shot.at(point))
    warnings += picture.warnings
    if len(picture.not_finite):
        amount, (x, y) = counted(len(picture.not_finite), "pixel"), picture.not_finite[0]
        warnings.append(
            f"{describe_point(point)} has NaN or infinity in {amount}, first at ({x}, {y})"
        )
    return picture.pixels


def _varies(line: Sequence[Frame]) -> bool:
    return any(not np.array_equal(frame.pixels, line[0].pixels) for frame in line[1:])


def _jumps(
    shot: Shot, name: str, line: Sequence[Frame], likely: list[float], progress: Progress
) -> Iterator[Jump]:
    def draw(value: float) -> Pixels:
        return render_shot(shot.at({**line[0].point, name: value})).pixels

    types = {p.parameters[name].type for p in stage(shot).programs if name in p.parameters}
    whole = not types.isdisjoint({"int", "uint", "bool"})
    samples = [Sample(float(frame.point[name]), frame.pixels) for frame in line]
    intervals = itertools.pairwise(sorted(samples, key=lambda sample: sample.value))
    for low, high in progress(intervals, len(samples) - 1, f"Bisecting {name}"):
        yield from find_jumps(draw, low, high, whole=whole, likely=likely)
