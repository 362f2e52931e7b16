"""The error that users see, and the wording that many messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class GoldpaneError(Exception):
    """goldpane could not do what was asked. Commands print it and exit with status 2."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n  {self.remedy}" if self.remedy else self.cause


class GoldpaneWarning(UserWarning):
    """Something that is probably a mistake, though the work went on."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A remedy for an unknown name: the nearest known one or, if none is near, the choices."""
    by_folded = {choice.casefold(): choice for choice in known}
    if not by_folded:
        return "There are none to choose from."
    if near := get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5):
        return f"Did you mean '{by_folded[near[0]]}'?"
    choices = sorted(by_folded.values())
    return f"Choose from: {', '.join(choices[:20])}{', …' if len(choices) > 20 else ''}."


def counted(count: int, noun: str, plural: str = "") -> str:
    """``1 pixel``, ``1,200 pixels``."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
