"""Rebuild the committed models and levels, after a change to the kit or the generator."""

from pathlib import Path

from goldpane.town.catalogue import doors_without_stairs
from goldpane.town.fixtures import write_fixtures

if __name__ == "__main__":
    root = Path(__file__).parent.parent
    write_fixtures(root / "audit/specs", root)
    print("Doors with no stairs, since their look has no stoop:")
    print(*(f"  {door}" for door in doors_without_stairs()), sep="\n")
