"""Reading TOML and JSON into typed structures, with errors that name the file and the key."""

import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import msgspec.inspect

from goldpane.errors import GoldpaneError, suggest
from goldpane.files import read_text, shown

T = TypeVar("T")

_PLAIN_WORDS = {
    "`str`": "text",
    "`float`": "a number",
    "`int`": "a whole number",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    " | null`": "`",
}


class Table(msgspec.Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    """Base of everything that users write in a file: an unknown key is an error."""


def read_table(path: Path) -> dict[str, Any]:
    """The top-level table of a `.json` file or, under any other name, of a TOML file."""
    text = read_text(path)
    language = "JSON" if path.suffix.lower() == ".json" else "TOML"
    try:
        table = json.loads(text) if language == "JSON" else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise GoldpaneError(
            f"{shown(path)} is not valid {language}: {error}", "Correct the file's syntax there."
        ) from error
    if not isinstance(table, dict):
        raise GoldpaneError(f"{shown(path)} must hold one JSON object", "Start it with '{'.")
    return table


def convert(
    data: object, shape: type[T], where: str, build: Callable[[Any, Any], Any] | None = None
) -> T:
    """`data` as a `shape`. `where` names it in errors, as in ``wall.shots.toml: shot 'wheel'``.

    msgspec does not say which entry of a dict is wrong, so convert named entries one by one.
    `build` makes a value of a class that msgspec does not know, or raises ValueError.
    """
    try:
        return msgspec.convert(data, shape, dec_hook=build)
    except msgspec.ValidationError as error:
        problem, _, route = str(error).partition(" - at `$")
        route = route.rstrip("`")
        place = f"{where}: {route.lstrip('.')}" if route else where
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
            known = _keys_at(msgspec.inspect.type_info(shape), re.findall(r"\w+|\[.*?\]", route))
            raise GoldpaneError(
                f"{place}: unknown key '{unknown[1]}'", suggest(unknown[1], known)
            ) from None
        if missing := re.fullmatch(r"Object missing required field `(.*)`", problem):
            raise GoldpaneError(f"{place}: the key '{missing[1]}' is missing", "Add it.") from None
        for jargon, plain in reversed(_PLAIN_WORDS.items()):
            problem = problem.replace(jargon, plain)
        raise GoldpaneError(
            f"{place}: {problem[0].lower()}{problem[1:]}", "Correct that value."
        ) from None


def _keys_at(kind: msgspec.inspect.Type, route: list[str]) -> list[str]:
    """The keys of the table that `route` leads to."""
    match kind:
        case msgspec.inspect.UnionType(types=members):
            return [key for member in members for key in _keys_at(member, route)]
        case msgspec.inspect.StructType(fields=fields) if not route:
            return [field.encode_name for field in fields]
        case msgspec.inspect.StructType(fields=fields):
            inner = [field.type for field in fields if field.encode_name == route[0]]
            return _keys_at(inner[0], route[1:]) if inner else []
        case msgspec.inspect.CollectionType(item_type=item):
            return _keys_at(item, route[1:])
        case msgspec.inspect.DictType(value_type=item):
            return _keys_at(item, route[1:])
    return []
