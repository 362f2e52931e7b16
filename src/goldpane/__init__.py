"""Test what shaders draw and audit level geometry, with no GPU or display.

Only the names in ``__all__`` are public. They are imported on first use, because the pytest plugin
imports this package in every pytest run.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from goldpane.audit.check import check_level
    from goldpane.audit.level import Area, Level, Placement, Road
    from goldpane.audit.level_file import read_level
    from goldpane.audit.level_writer import write_level
    from goldpane.audit.piece import Facts, Piece
    from goldpane.audit.repair import repair_level
    from goldpane.audit.run import audit_level
    from goldpane.decay.bake import bake
    from goldpane.errors import GoldpaneError, GoldpaneWarning
    from goldpane.image.compare import compare
    from goldpane.scene.api import Draw, render
    from goldpane.scene.picture import Picture

__version__ = "0.1.0"

__all__ = [
    "Area",
    "Draw",
    "Facts",
    "GoldpaneError",
    "GoldpaneWarning",
    "Level",
    "Picture",
    "Piece",
    "Placement",
    "Road",
    "audit_level",
    "bake",
    "check_level",
    "compare",
    "read_level",
    "render",
    "repair_level",
    "write_level",
]

_HOMES = {
    "Area": "audit.level",
    "Level": "audit.level",
    "Placement": "audit.level",
    "Road": "audit.level",
    "Piece": "audit.piece",
    "Facts": "audit.piece",
    "audit_level": "audit.run",
    "check_level": "audit.check",
    "repair_level": "audit.repair",
    "read_level": "audit.level_file",
    "write_level": "audit.level_writer",
    "Draw": "scene.api",
    "GoldpaneError": "errors",
    "GoldpaneWarning": "errors",
    "Picture": "scene.picture",
    "render": "scene.api",
    "bake": "decay.bake",
    "compare": "image.compare",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'goldpane' has no attribute {name!r}")
    return getattr(import_module(f"goldpane.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
