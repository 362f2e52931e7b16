"""The pytest plugin: the `golden` fixture, and shots files as tests.

It loads in every pytest run of an environment that has goldpane, so it imports the rest only once
a test needs it.
"""

from __future__ import annotations

from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from goldpane.pytest_plugin import keys

if TYPE_CHECKING:
    from goldpane.pytest_plugin.fixture import Golden
    from goldpane.pytest_plugin.gatherer import Gatherer


def pytest_addoption(parser: pytest.Parser) -> None:
    if find_spec("pytest_regressions") is None:  # Else the flags are its own, and serve both.
        group = parser.getgroup("goldpane")
        what = "Regenerate goldens that are missing or differ"
        group.addoption("--force-regen", action="store_true", help=f"{what}, failing those tests.")
        group.addoption("--regen-all", action="store_true", help=f"{what}, passing those tests.")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[keys.COLLECTED] = {}
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Listener(config))


@pytest.fixture
def golden(request: pytest.FixtureRequest) -> Golden:
    """Holds pictures to goldens that are named after the test: ``golden.check(picture)``."""
    from goldpane.pytest_plugin.fixture import Golden

    return Golden(request.node)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.lower().endswith(".shots.toml"):
        return None
    from goldpane.pytest_plugin.shots import ShotsCollector

    return ShotsCollector.from_parent(parent, path=file_path)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    """Note all that a module or class holds, before any of it is deselected."""
    report = yield
    if report.passed and isinstance(collector, pytest.Module | pytest.Class):
        collector.config.stash[keys.COLLECTED][collector] = [node.name for node in report.result]
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    yield
    if deferred := item.stash.get(keys.DEFERRED, None):
        item.stash[keys.DEFERRED] = []
        pytest.fail("\n".join(deferred), pytrace=False)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if item.stash.get(keys.VERDICTS, None):
        from goldpane.pytest_plugin.outcomes import send_with

        send_with(report, item)
    return report


class _Listener:
    """In the process that is in charge, which under xdist runs no tests itself."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._gatherer: Gatherer | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if parcel := vars(report).pop(keys.PARCEL, None):
            if self._gatherer is None:
                from goldpane.pytest_plugin.gatherer import Gatherer

                self._gatherer = Gatherer(self._config)
                self._config.pluginmanager.register(self._gatherer)
            self._gatherer.receive(parcel)
