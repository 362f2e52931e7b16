"""Opening a headless GL context, and the few GL calls that moderngl does not wrap."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import moderngl

from goldpane.gl.driver import NoDriverError

_MOST_DEVICES = 16


class Gl:
    def __init__(self, pinned: Path | None) -> None:
        self.context = _open(pinned)
        self.context.gc_mode = "auto"
        self.has_clip_control = "GL_ARB_clip_control" in self.context.extensions
        self._functions: dict[str, Callable[..., Any]] = {}

    @property
    def driver(self) -> str:
        """Such as ``llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6``."""
        info = self.context.info
        release = info["GL_VERSION"].replace("(Core Profile) ", "").partition(" ")[2]
        return f"{info['GL_RENDERER']}, {release or info['GL_VERSION']}"

    def call(self, name: str, *arguments: object) -> None:
        """Call a GL function whose arguments are all ints, pointers or ctypes values."""
        if name not in self._functions:
            address = self.context.mglo._context.load_opengl_function(name)
            self._functions[name] = ctypes.CFUNCTYPE(None)(address)
        self._functions[name](*arguments)


def _open(pinned: Path | None) -> moderngl.Context:
    first_failure = None
    for settings in _attempts(pinned):
        try:
            context = moderngl.create_context(330, standalone=True, **settings)
        except Exception as failure:  # glcontext raises plain Exception.
            first_failure = first_failure or failure
        else:
            return context
    if pinned:
        remedy = f"Delete {pinned} and run `goldpane doctor --install` again."
    elif sys.platform == "linux":
        remedy = (
            "Run `goldpane doctor --install`, which needs no root, or install the system's Mesa "
            "(Debian and Ubuntu: libegl1 libgl1-mesa-dri)."
        )
    else:
        remedy = "Install a graphics driver with OpenGL 3.3."
    raise NoDriverError(f"no OpenGL driver could be started ({first_failure})", remedy)


def _attempts(pinned: Path | None) -> list[dict[str, Any]]:
    if sys.platform != "linux":
        return [{}]
    # libEGL hands out every GL function, so it stands for libGL too, which would need X11.
    library = str(pinned / "lib/libEGL.so.1") if pinned else "libEGL.so.1"
    # Mesa lists its software device last, after any GPUs, even those it cannot drive.
    devices = reversed(range(_MOST_DEVICES)) if pinned else range(_MOST_DEVICES)
    return [
        {"backend": "egl", "libgl": library, "libegl": library, "device_index": device}
        for device in devices
    ]
