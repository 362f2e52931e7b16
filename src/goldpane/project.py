"""A user's project: where its root is, and the folders that goldpane keeps in it."""

from dataclasses import dataclass
from pathlib import Path

from goldpane.files import absolute, write_atomic

ROOT_MARKERS = ("goldpane.toml", "pyproject.toml", "project.godot")


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def around(cls, path: Path) -> "Project":
        """The project of the nearest marked folder at or above `path`, else the current folder."""
        start = absolute(path)
        for folder in (start, *start.parents):
            if any((folder / marker).is_file() for marker in ROOT_MARKERS):
                return cls(folder)
        return cls(Path.cwd())

    @property
    def goldens(self) -> Path:
        return self.root / "goldens"

    @property
    def results(self) -> Path:
        return self.root / ".goldpane"

    def make_results_folder(self) -> Path:
        ignore_file = self.results / ".gitignore"
        if not ignore_file.exists():
            write_atomic(ignore_file, b"*\n")
        return self.results
