"""What a run found for each picture. Stored as JSON, and read back by `accept` and the report."""

from typing import Any, Literal, TypeAlias

import msgspec

Status: TypeAlias = Literal[
    "passed",
    "skipped",  # Its inputs are as at its last pass.
    "accepted",  # It was new or changed, and is now the golden.
    "new",
    "changed",
    "failed",  # In a way that no new golden would mend.
    "error",  # It could not be rendered or compared.
]
PictureKind: TypeAlias = Literal["actual", "expected", "difference"]

_URGENCY: tuple[Status, ...] = ("error", "failed", "changed", "new", "accepted")


class Result(msgspec.Struct, kw_only=True, omit_defaults=True):
    name: str
    """As people read and type it: ``render/decay/wall[missing=0.5]``."""
    stem: str
    """Its file's path under `goldens/` and under the run's folders, less ``.png``."""
    status: Status
    file: str = ""
    """The shots file or test file, from the project's root."""
    shot: str = ""
    point: dict[str, str] = {}
    """Its values in the shot's sweep."""
    against: str = ""
    """The shot whose picture stood in for a golden."""
    region: tuple[int, int, int, int] | None = None
    """The only part that was compared."""
    headline: str = ""
    """What follows the name in a sentence. A pass has one only if there is something to tell."""
    details: list[str] = []
    warnings: list[str] = []
    driver: str = ""
    golden_driver: str = ""
    comparison: dict[str, Any] | None = None
    pictures: dict[PictureKind, str] = {}
    """The digests of the pictures that the run kept."""

    @property
    def is_ok(self) -> bool:
        return self.status in ("passed", "skipped", "accepted")

    @property
    def can_be_accepted(self) -> bool:
        return self.status in ("new", "changed")

    @property
    def summary(self) -> str:
        """The headline, with the first detail if it leads into that."""
        leads_on = self.headline.endswith(":")
        return " ".join([self.headline, *self.details[:1]]) if leads_on else self.headline


class Fingerprint(msgspec.Struct, frozen=True):
    """All that a pass depended on."""

    settings: str
    files: dict[str, str]


class Verdict(msgspec.Struct):
    """A result with its PNGs, as it travels from whoever judged it to whoever keeps the run."""

    result: Result
    pictures: dict[PictureKind, bytes] = {}
    fingerprint: Fingerprint | None = None


class RunRecord(msgspec.Struct, kw_only=True):
    format: Literal[1] = 1
    started: float = 0
    results: list[Result] = []
    orphans: list[str] = []
    """The stems of goldens that no shot or test asks for."""

    def by_urgency(self) -> list[Result]:
        """Failures, then passes with something to tell, then the rest; each lot file by file."""

        def urgency(result: Result) -> tuple[int, bool, str]:
            rank = _URGENCY.index(result.status) if result.status in _URGENCY else len(_URGENCY)
            return rank, not result.headline, result.file

        return sorted(self.results, key=urgency)

    @property
    def exit_status(self) -> int:
        if any(result.status == "error" for result in self.results):
            return 2
        return 0 if all(result.is_ok for result in self.results) else 1
