"""The limits within which two pictures count as the same."""

from goldpane.errors import GoldpaneError
from goldpane.schema import Table


class Tolerance(Table, frozen=True, kw_only=True):
    """The defaults pass what drivers disagree on, and fail small real changes."""

    levels: int = 8
    cluster: int = 4

    def __post_init__(self) -> None:
        if not 0 <= self.levels <= 255:
            raise GoldpaneError("levels must be from 0 to 255")


EXACT = Tolerance(levels=0, cluster=0)
