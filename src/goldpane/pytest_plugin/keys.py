"""Where the plugin keeps things on pytest's own objects."""

from typing import Any

import pytest

COLLECTED = pytest.StashKey[dict[pytest.Collector, list[str]]]()
"""On the config: the names of all that each module and class holds."""

ORPHANS_SENT = pytest.StashKey[set[Any]]()
"""On the config: the projects whose orphans this process has already told of."""

VERDICTS = pytest.StashKey[list[Any]]()
"""On a test: its verdicts so far."""

DEFERRED = pytest.StashKey[list[str]]()
"""On a test: failures that wait for its end, so that its later checks still run."""

PARCEL = "goldpane_parcel"
"""The attribute of a test's report that carries its verdicts, to another machine if need be."""
