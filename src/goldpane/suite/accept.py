"""Making a run's new and changed pictures the goldens, and deleting orphans."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from goldpane.errors import GoldpaneError, suggest
from goldpane.files import read_bytes, shown
from goldpane.image.codec import decode
from goldpane.project import Project
from goldpane.suite.goldens import Stamp, golden_path, write_golden
from goldpane.suite.orphans import files_asking_for, find_orphans
from goldpane.suite.results import Result
from goldpane.suite.run import StoredRun


@dataclass
class Acceptance:
    written: list[Path] = field(default_factory=list)
    refused: list[Result] = field(default_factory=list)
    """Failures that no golden would mend: NaN, a blank frame, a broken `same_as`, an error."""


def accept(project: Project, run: StoredRun, results: Sequence[Result]) -> Acceptance:
    """Every picture is checked before any is written, so a damaged run changes nothing."""
    wanted = [result for result in results if result.can_be_accepted]
    for result in wanted:
        _golden_of(project, run, result)
    outcome = Acceptance(refused=[r for r in results if not (r.is_ok or r.can_be_accepted)])
    for result in wanted:
        path, png = _golden_of(project, run, result)
        pixels = decode(png, result.name)
        # Encoded afresh, so that nothing but pixels and a stamp comes in from a downloaded run.
        if write_golden(path, Stamp.read(png, result.name).onto(pixels)):
            outcome.written.append(path)
    return outcome


def select(results: Sequence[Result], names: Sequence[str]) -> list[Result]:
    """Those that `names` mean: all if there are none.

    A name is a picture's, a shot's for its whole sweep, a file's or folder's for all in it, or a
    glob. The folders before it may be left out, as long as that leaves only one meaning.
    """
    chosen: set[int] = set()
    for name in names:
        found = _by_full_name(results, name.rstrip("/")) or _by_short_name(results, name)
        if not found:
            known = [result.name for result in results]
            raise GoldpaneError(f"the run has no picture '{name}'", suggest(name, known))
        chosen.update(map(id, found))
    return [result for result in results if not names or id(result) in chosen]


def prune(project: Project, run: StoredRun) -> list[Path]:
    """Delete the orphans that the run listed, unless something may have claimed them since."""
    unclaimed = set(find_orphans(project))
    deleted = []
    for stem in run.record.orphans:
        path = _inside_goldens(project, stem)
        askers = files_asking_for(stem, project)
        is_as_it_was = all(file.stat().st_mtime < run.record.started for file in askers)
        if path.is_file() and (stem in unclaimed or is_as_it_was):
            path.unlink()
            deleted.append(path)
            with suppress(OSError):
                path.parent.rmdir()
    return deleted


def _by_full_name(results: Sequence[Result], name: str) -> list[Result]:
    return [
        result
        for result in results
        if name in (result.name, result.file) or result.name.startswith((f"{name}[", f"{name}/"))
    ] or [result for result in results if fnmatchcase(result.name, name)]


def _by_short_name(results: Sequence[Result], name: str) -> list[Result]:
    found = [r for r in results if r.name.endswith(f"/{name}") or f"/{name}[" in r.name]
    files = sorted({result.file for result in found if result.can_be_accepted})
    if len(files) > 1:
        raise GoldpaneError(
            f"'{name}' is in {' and '.join(files)}",
            f"Give its whole name, as in '{found[0].name}'.",
        )
    return found or [result for result in results if fnmatchcase(result.name, f"*/{name}")]


def _golden_of(project: Project, run: StoredRun, result: Result) -> tuple[Path, bytes]:
    path = _inside_goldens(project, result.stem)
    png = run.picture(result, "actual")
    decode(png, result.name)
    if path.is_file():
        read_bytes(path)  # A Git LFS pointer is refused here.
    return path, png


def _inside_goldens(project: Project, stem: str) -> Path:
    path = golden_path(project, stem)
    is_plain = all(step and step[0] != "." for step in stem.replace("\\", "/").split("/"))
    if not (
        is_plain and stem.isprintable() and path.resolve().is_relative_to(project.goldens.resolve())
    ):
        raise GoldpaneError(
            f"the run names a picture {stem!r}, which does not lie in {shown(project.goldens)}",
            "Do not accept from this run.",
        )
    return path
