"""From a verdict to a test's outcome, and on to the process that keeps the run."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec
import pytest

from goldpane.project import Project
from goldpane.pytest_plugin import keys
from goldpane.suite.orphans import find_orphans
from goldpane.suite.results import Verdict
from goldpane.suite.runner import regenerate
from goldpane.suite.slots import Slot, project_of
from goldpane.suite.terminal import describe


class Parcel(msgspec.Struct):
    """Holds the pictures themselves, since a remote worker shares no folder with anyone."""

    root: str
    """The project's, from pytest's root folder."""
    verdicts: list[Verdict]
    orphans: list[str]


def settle(item: pytest.Item, slot: Slot, verdict: Verdict) -> str | None:
    """Keep the verdict, regenerate if pytest was asked to, and give the failure to raise now."""
    item.stash.setdefault(keys.VERDICTS, []).append(verdict)
    regen_all = item.config.getoption("regen_all", False)
    if regen_all or item.config.getoption("force_regen", False):
        regenerate(verdict, slot)
    result = verdict.result
    if result.status == "new" or (result.status == "accepted" and not regen_all):
        item.stash.setdefault(keys.DEFERRED, []).append(describe(result, slot.project))
    elif not result.is_ok:
        return describe(result, slot.project)
    return None


def send_with(report: pytest.TestReport, item: pytest.Item) -> None:
    verdicts: list[Verdict] = item.stash[keys.VERDICTS]
    item.stash[keys.VERDICTS] = []
    if not report.failed:  # The test expected its failures, so they are not for accepting.
        verdicts = [v for v in verdicts if v.result.is_ok or v.result.status == "new"]
    project, config = project_of(item.path), item.config
    sent = config.stash.setdefault(keys.ORPHANS_SENT, set())
    orphans = [] if project in sent else find_orphans(project, _collected_stems(config, project))
    sent.add(project)
    parcel = Parcel(
        Path(os.path.relpath(project.root, config.rootpath)).as_posix(), verdicts, orphans
    )
    setattr(report, keys.PARCEL, msgspec.json.encode(parcel).decode())


def slot_of_test(parent: pytest.Collector, name: str) -> Slot:
    siblings = parent.config.stash[keys.COLLECTED].get(parent, ())
    return Slot.of(parent.path, [*_classes(parent), name], siblings)


def _classes(collector: pytest.Collector) -> Sequence[str]:
    return [node.name for node in collector.listchain() if isinstance(node, pytest.Class)]


def _collected_stems(config: pytest.Config, project: Project) -> dict[str, list[str]]:
    stems = {}
    for collector, names in config.stash[keys.COLLECTED].items():
        folder = Slot.of(collector.path, _classes(collector))
        if folder.project == project and (project.goldens / folder.stem).is_dir():
            stems[folder.stem] = [slot_of_test(collector, name).stem for name in names]
    return stems
