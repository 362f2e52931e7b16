"""The parameters of a sweep, as they are typed: ``missing=0:1:9``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from goldpane import limits
from goldpane.errors import GoldpaneError
from goldpane.suite.shots_file import spelt

_DEFAULT_COUNT = 9
_FORMS = "Write NAME=FROM:TO:COUNT, as in missing=0:1:9, or list values, as in missing=0,0.5,1."


@dataclass(frozen=True)
class Axis:
    name: str
    values: Sequence[object]


def parse_axis(text: str) -> Axis:
    """The ends of a range may be vectors: ``tint=1,0,0:0,0,1:5``."""
    name, _, rest = (part.strip() for part in text.partition("="))
    try:
        fields = [[_number(word) for word in field.split(",")] for field in rest.split(":")]
        match fields:
            case [listed] if name:
                return Axis(name, listed)
            case [start, stop] if name:
                return Axis(name, _spread(start, stop, _DEFAULT_COUNT, text))
            case [start, stop, [count]] if name and count >= 1 and count.is_integer():
                return Axis(name, _spread(start, stop, int(count), text))
    except ValueError:
        pass
    raise GoldpaneError(f"'{text}' is not a parameter with its values", _FORMS)


def choose_axes(
    given: Sequence[Axis], own: Mapping[str, Sequence[object]]
) -> tuple[list[Axis], dict[str, object]]:
    """The one or two axes to sweep, and the values to hold still. `own` is the shot's `sweep`."""
    names = [axis.name for axis in given]
    if twice := [name for name in names if names.count(name) > 1]:
        raise GoldpaneError(f"'{twice[0]}' is given twice", "Give each parameter once.")
    inherited = [Axis(name, values) for name, values in own.items() if name not in names]
    everything = [*given, *inherited]
    if not everything:
        raise GoldpaneError("there is no parameter to sweep", _FORMS)
    swept = _varying(given) or _varying(inherited) or everything[:1]
    if len(swept) > 2:
        raise GoldpaneError(
            f"{', '.join(axis.name for axis in swept)} all vary, and a grid has two sides",
            f"Hold one still, as in {swept[-1].name}={spelt(swept[-1].values[0])}.",
        )
    return swept, {axis.name: axis.values[0] for axis in everything if axis not in swept}


def describe_point(point: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={spelt(value)}" for name, value in point.items())


def _varying(axes: Sequence[Axis]) -> list[Axis]:
    return [axis for axis in axes if len(axis.values) > 1]


def _number(word: str) -> float:
    number = float({"true": 1, "false": 0}.get(word.strip().lower(), word))
    if not abs(number) <= 1e30:
        raise ValueError(word)
    return number


def _spread(start: list[float], stop: list[float], count: int, text: str) -> list[object]:
    limits.SWEEP_FRAMES.check(count, f"'{text}'")
    if len(start) != len(stop):
        raise ValueError(text)
    # 0.3, not 0.30000000000000004; a shader's floats have fewer digits still.
    rows = [[float(f"{x:.10g}") for x in row] for row in np.linspace(start, stop, count)]
    return [row[0] if len(row) == 1 else row for row in rows]
