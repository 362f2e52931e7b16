"""What a sweep found, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from goldpane.decay.report import Part
from goldpane.errors import counted
from goldpane.suite.shots_file import spelt
from goldpane.sweep.run import Sweep

_MOST_NAMES = 6


def as_text(sweep: Sweep) -> str:
    return "\n".join([*_stage_lines(sweep), *_jump_lines(sweep)])


def as_json(sweep: Sweep) -> dict[str, Any]:
    return {
        "parameters": {axis.name: list(map(_plain, axis.values)) for axis in sweep.axes},
        "frames": [
            {
                "values": {name: _plain(value) for name, value in frame.point.items()},
                "ranks": frame.variant or None,
                "changed_pixels": frame.changed,
                "floating": [floater.part.name for floater in frame.floating],
            }
            for row in sweep.rows
            for frame in row
        ],
        "stages": [
            {"above": rank, "parts": [asdict(part) for part in parts]}
            for rank, parts in sweep.ranks.stages().items()
        ],
        "floating": [asdict(part) for part in _floating(sweep)],
        "jumps": [
            {"parameter": name, "at": jump.at, **asdict(jump)}
            for name, jumps in sweep.jumps.items()
            for jump in jumps
        ],
        "warnings": list(sweep.warnings),
    }


def _floating(sweep: Sweep) -> list[Part]:
    return list(dict.fromkeys(floater.part for floater in sweep.ranks.floaters))


def _stage_lines(sweep: Sweep) -> Iterator[str]:
    name, stages = sweep.decay_uniform, sweep.ranks.stages()
    if not stages:
        return
    rows = [(f"{name} above", "what goes")]
    for rank, parts in stages.items():
        more = f" and {len(parts) - _MOST_NAMES:,} more" if len(parts) > _MOST_NAMES else ""
        rows.append((spelt(rank), ", ".join(part.name for part in parts[:_MOST_NAMES]) + more))
    width = max(len(value) for value, _ in rows)
    yield from (f"{value:<{width}}  {names}" for value, names in rows)
    for part in _floating(sweep):
        if part.through is None:
            yield f"floating: {part.name} up to {name} = {spelt(part.rank)}; nothing holds it"
        else:
            span = f"{spelt(part.held)} < {name} <= {spelt(part.rank)}"
            yield f"floating: {part.name} for {span}; it hangs on {part.through}"
    if not sweep.ranks.floaters:
        yield "no part is left floating"


def _jump_lines(sweep: Sweep) -> Iterator[str]:
    for name, jumps in sweep.jumps.items():
        if not jumps:
            yield f"no jump found along {name}"
        for jump in jumps:
            where = "just above" if jump.at == jump.below else "at"
            amount = counted(jump.pixels, "pixel")
            yield f"the picture jumps {where} {name} = {spelt(jump.at)}: {amount}"


def _plain(value: object) -> object:
    """A shot's own sweep may run over pictures, which JSON cannot hold."""
    if isinstance(value, list):
        return list(map(_plain, value))
    return value if isinstance(value, int | float | str) else spelt(value)
