"""What each shot depended on when it last passed, so that `--changed` can skip it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import msgspec

import goldpane
from goldpane.errors import GoldpaneError
from goldpane.files import Reading, digest, is_unchanged, write_atomic
from goldpane.gl.client import shared_renderer
from goldpane.project import Project
from goldpane.suite.plan import Planned
from goldpane.suite.results import Fingerprint
from goldpane.suite.shots_file import ShotsFile


class LastPasses:
    def __init__(self) -> None:
        self._read = cache(_read)
        # Shots share their models and shaders, and each is hashed once.
        self._is_unchanged = cache(lambda path, was: is_unchanged(Path(path), Reading(was)))

    def holds(self, step: Planned) -> bool:
        last = self._read(step.slot.project).get(step.slot.stem)
        return (
            last is not None
            and all(self._is_unchanged(*item) for item in last.files.items())
            and last.settings == fingerprint(step, shared_renderer().driver, {}).settings
        )


def fingerprint(step: Planned, driver: str, inputs: Mapping[Path, Reading]) -> Fingerprint:
    # The root is there because the paths are absolute: a copied project must not trust them.
    facts = (_settings(step), step.slot.name, driver, goldpane.__version__, step.slot.project.root)
    files = {str(path): reading.digest for path, reading in inputs.items()}
    return Fingerprint(digest(repr(facts).encode()), files)


def own_settings(step: Planned) -> str:
    """A digest of one picture's keys. Adding a value to a sweep changes it for no other value."""
    return _digest_of(step.source.table(step.case.shot_name) | {"sweep": repr(step.case.point)})


def remember(project: Project, outcomes: Mapping[str, Fingerprint | None]) -> None:
    """Note, by stem, what passed and on what. None forgets an earlier pass."""
    merged = {**_read(project), **outcomes}
    kept = {stem: entry for stem, entry in merged.items() if entry is not None}
    write_atomic(_path(project), msgspec.json.encode(kept))


def _settings(step: Planned) -> str:
    """Those of the shot itself and of any that it is held against."""
    shot = step.case.shot
    return _tables_digest(step.source, step.case.shot_name, shot.same_as, shot.differs_from)


@lru_cache(maxsize=1)  # The pictures of a sweep come in a row, and share their table.
def _tables_digest(source: ShotsFile, *names: str | None) -> str:
    try:
        return _digest_of([source.table(name) for name in names if name is not None])
    except GoldpaneError:
        return ""  # Matches no pass, so the shot runs and the error is told.


def _digest_of(settings: object) -> str:
    return digest(json.dumps(settings, sort_keys=True, default=str).encode())


def _read(project: Project) -> dict[str, Fingerprint]:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(_path(project).read_bytes(), type=dict[str, Fingerprint])
    return {}


def _path(project: Project) -> Path:
    return project.results / "passes.json"
