"""A run's results on disk: `.goldpane/run/`, with `results.json` and the pictures it kept.

A run gathers them in a folder of its own and swaps that in at its end, so two runs at once, or one
that is killed, leave one whole run.
"""

import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock

from goldpane.errors import GoldpaneError
from goldpane.files import digest, exists, read_bytes, shown, write_atomic
from goldpane.project import Project
from goldpane.suite.names import fold
from goldpane.suite.passes import remember
from goldpane.suite.results import Fingerprint, PictureKind, Result, RunRecord, Verdict

RECORD_NAME = "results.json"
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60


class Run:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.record = RunRecord(started=time.time())
        self._folder = project.make_results_folder() / f"running-{secrets.token_hex(6)}"
        self._fingerprints: dict[str, Fingerprint | None] = {}
        self._by_file: dict[str, Result] = {}

    def add(self, verdict: Verdict) -> None:
        result = verdict.result
        earlier = self._by_file.get(fold(result.stem))
        if earlier is not None and (earlier.file, earlier.name) == (result.file, result.name):
            self.record.results.remove(earlier)  # A test that is run again.
        elif earlier is not None:
            _refuse_shared_golden(result, earlier)
            verdict = Verdict(result)
        self._by_file[fold(result.stem)] = result
        self.record.results.append(result)
        for kind, png in verdict.pictures.items():
            write_atomic(picture_path(self._folder, result, kind), png)
        if result.status != "skipped":
            self._fingerprints[result.stem] = verdict.fingerprint

    def finish(self, orphans: Iterable[str]) -> None:
        """Make this the project's last run."""
        self.record.orphans = sorted(orphans)
        write_atomic(self._folder / RECORD_NAME, msgspec.json.encode(self.record))
        with locked(self.project):
            remember(self.project, self._fingerprints)
            retired = self._folder.with_suffix(".old")
            with suppress(FileNotFoundError):
                run_folder(self.project).rename(retired)
            self._folder.rename(run_folder(self.project))
            for folder in self.project.results.glob("running-*"):
                age = time.time() - folder.stat().st_mtime
                if folder == retired or age > _ABANDONED_AFTER_SECONDS:
                    shutil.rmtree(folder, ignore_errors=True)


class StoredRun:
    """A finished run. One that was downloaded is trusted in nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        path = folder / RECORD_NAME
        try:
            self.record = msgspec.json.decode(self._read(path), type=RunRecord)
        except msgspec.DecodeError as error:
            raise GoldpaneError(
                f"{shown(path)} is not the record of a run: {error}", "Run the tests again."
            ) from None

    @classmethod
    def last(cls, project: Project) -> "StoredRun":
        if not exists(run_folder(project) / RECORD_NAME):
            raise GoldpaneError(
                f"there is no run yet in {project.root}", "Run `goldpane test` or pytest first."
            )
        return cls(run_folder(project))

    @classmethod
    def downloaded(cls, folder: Path) -> "StoredRun":
        """From `.goldpane`, its `run` folder, or the folder that holds it."""
        for candidate in (folder, folder / "run", folder / ".goldpane/run"):
            if exists(candidate / RECORD_NAME):
                return cls(candidate)
        raise GoldpaneError(
            f"{shown(folder)} holds no run", "Name the unpacked copy of a `.goldpane` folder."
        )

    def picture(self, result: Result, kind: PictureKind) -> bytes:
        path = picture_path(self.folder, result, kind)
        png = self._read(path)
        if digest(png) != result.pictures.get(kind):
            raise GoldpaneError(f"{shown(path)} has changed since the run", "Run the tests again.")
        return png

    def _read(self, path: Path) -> bytes:
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise GoldpaneError(f"{shown(path)} leads out of the run", "Download the run again.")
        return read_bytes(path)


def run_folder(project: Project) -> Path:
    return project.results / "run"


def picture_path(folder: Path, result: Result, kind: PictureKind) -> Path:
    return folder / kind / f"{result.stem}.png"


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """While this is held, no other process replaces the last run."""
    with FileLock(project.make_results_folder() / "lock", is_singleton=True):
        yield


def _refuse_shared_golden(result: Result, earlier: Result) -> None:
    result.status, result.pictures = "error", {}
    result.headline = f"would share its golden with {earlier.name} of {earlier.file}"
    result.details = ["Rename one of them, or its file."]
