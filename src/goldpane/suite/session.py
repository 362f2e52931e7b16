"""A whole `goldpane test`, or the pictures of a whole pytest session: one run for each project."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from goldpane.errors import GoldpaneError
from goldpane.files import shown
from goldpane.project import Project
from goldpane.suite.goldens import project_of
from goldpane.suite.orphans import find_orphans
from goldpane.suite.plan import Step, plan_files
from goldpane.suite.results import Verdict
from goldpane.suite.run import Run
from goldpane.suite.shots_file import SUFFIX, find_shots_files


def plan_paths(paths: Sequence[Path]) -> list[Step]:
    """The steps of the shots files at or under `paths`; with none, of the whole project."""
    if paths:
        files = find_shots_files(paths)
    else:
        project = Project.around(Path.cwd())
        paths = [project.root]
        files = [file for file in find_shots_files(paths) if project_of(file) == project]
    if not files:
        raise GoldpaneError(
            f"there is no *{SUFFIX} file in {' or '.join(map(shown, paths))}",
            "`goldpane init` writes a first one.",
        )
    return plan_files(files)


class Session:
    def __init__(self) -> None:
        self.runs: dict[Project, Run] = {}

    def add(self, project: Project, verdict: Verdict) -> None:
        if project not in self.runs:
            self.runs[project] = Run(project)
        self.runs[project].add(verdict)

    def finish(self, orphans_of: Callable[[Project], Iterable[str]] = find_orphans) -> None:
        for project, run in self.runs.items():
            run.finish(orphans_of(project))
