"""Test what shaders draw and audit level geometry, with no GPU or display.

Only the names in ``__all__`` are public. They are imported on first use, because the pytest plugin
imports this package in every pytest run.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from goldpane.decay.bake import bake
    from goldpane.errors import GoldpaneError, GoldpaneWarning
    from goldpane.image.compare import compare
    from goldpane.scene.api import Draw, render
    from goldpane.scene.picture import Picture

__version__ = "0.1.0"

__all__ = [
    "Draw",
    "GoldpaneError",
    "GoldpaneWarning",
    "Picture",
    "bake",
    "compare",
    "render",
]

_HOMES = {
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
