"""A run's results as the page lists them, each with the addresses of its pictures."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from goldpane.errors import GoldpaneError
from goldpane.files import digest, exists, read_bytes
from goldpane.project import Project
from goldpane.report.album import Album
from goldpane.suite.results import Result
from goldpane.suite.run import StoredRun, golden_of, picture_path
from goldpane.suite.terminal import accept_command


class Entry(msgspec.Struct, omit_defaults=True):
    result: Result
    order: int
    """Its place in the run, which is a sweep's order."""
    urls: dict[str, str] = {}
    """By kind. A pass keeps no picture in the run, so it has its `golden` instead."""
    command: str = ""


def entries_of(project: Project, run: StoredRun, album: Album) -> list[Entry]:
    places = {id(result): place for place, result in enumerate(run.record.results)}
    entries = [Entry(result, places[id(result)]) for result in run.record.by_urgency()]
    for entry in entries:
        result = entry.result
        for kind in result.pictures:
            path = run.checked(picture_path(run.folder, result, kind))
            if url := album.url(path, "failure"):
                entry.urls[kind] = url
        if result.can_be_accepted and _is_golden_by_now(project, run, result):
            entry.result = replace(result, status="accepted")
        elif result.can_be_accepted:
            entry.command = accept_command(result.name)

    # The album's room goes first to the sweeps that have a failure, then to the other sweeps.
    troubled = {(result.file, result.shot) for result in run.record.results if result.pictures}
    orphans = set(run.record.orphans)
    passes = [e for e in entries if e.result.is_ok and not e.urls and e.result.stem not in orphans]
    passes.sort(key=lambda e: (not e.result.point, (e.result.file, e.result.shot) not in troubled))
    for entry in passes:
        result = entry.result
        is_idle = result.status == "skipped" and (result.file, result.shot) not in troubled
        with suppress(GoldpaneError):
            if url := album.url(golden_of(project, result.stem), "idle" if is_idle else "golden"):
                entry.urls["golden"] = url
    return entries


def golden_is_as_at_run(golden: Path, result: Result) -> bool:
    now = digest(read_bytes(golden)) if exists(golden) else None
    return now == result.pictures.get("expected")


def _is_golden_by_now(project: Project, run: StoredRun, result: Result) -> bool:
    """Accepting leaves the run as it was, so only the golden can tell."""
    with suppress(GoldpaneError):
        golden = golden_of(project, result.stem)
        if exists(golden) and digest(read_bytes(golden)) == result.pictures.get("actual"):
            return True
        if not golden_is_as_at_run(golden, result):  # Another Pillow may encode it otherwise.
            return _has_pixels_of(golden, run.picture(result, "actual"))
    return False


def _has_pixels_of(golden: Path, png: bytes) -> bool:
    # Imported here, since a run in which nothing changed loads neither numpy nor Pillow.
    from goldpane.image.codec import decode, read_pixels

    old, new = read_pixels(golden), decode(png, golden.name)
    return old.shape == new.shape and bool((old == new).all())
