"""Which OpenGL driver the worker is to load."""

import os
from pathlib import Path

import platformdirs

from goldpane.errors import GoldpaneError, suggest

PINNED_MESA = "26.2.3"
CHOICE_VARIABLE = "GOLDPANE_DRIVER"
_CHOICES = ("pinned", "system")


class NoDriverError(GoldpaneError):
    """Nothing can be drawn at all, so there is no use in trying the next shot."""


def pinned_prefix() -> Path:
    return platformdirs.user_cache_path("goldpane") / f"mesa-{PINNED_MESA}"


def installed_marker() -> Path:
    """Written last, so that an interrupted installation does not count as one."""
    return pinned_prefix() / "goldpane-installed"


def uses_pinned() -> bool:
    """The pinned driver is preferred, unless the environment asks for another."""
    choice = os.environ.get(CHOICE_VARIABLE, "")
    if not choice:
        wants_llvmpipe = os.environ.get("GALLIUM_DRIVER", "") in ("", "llvmpipe")
        return wants_llvmpipe and installed_marker().exists()
    if choice not in _CHOICES:
        raise NoDriverError(f"{CHOICE_VARIABLE} is '{choice}'", suggest(choice, _CHOICES))
    if choice == "pinned" and not installed_marker().exists():
        raise NoDriverError(
            "the pinned driver is not installed", "Run `goldpane doctor --install`."
        )
    return choice == "pinned"


def pinned_environment() -> dict[str, str]:
    # Without the vendor file, libEGL finds the system's Mesa, or none.
    vendor_file = pinned_prefix() / "share/glvnd/egl_vendor.d/50_mesa.json"
    return {
        "__EGL_VENDOR_LIBRARY_FILENAMES": str(vendor_file),
        "GALLIUM_DRIVER": "llvmpipe",
        "LIBGL_ALWAYS_SOFTWARE": "1",
        # Each Mesa maps the shared cache's index at its own size, so the start of another one
        # would cut the file from under this one, and end it with a bus error.
        "MESA_SHADER_CACHE_DIR": str(pinned_prefix() / "shader-cache"),
    }
