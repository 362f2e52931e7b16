"""Fetching the pinned software driver, conda-forge's build of Mesa, into the user's cache."""

import asyncio
import sys
from pathlib import Path

from filelock import FileLock

from goldpane.errors import GoldpaneError
from goldpane.files import write_atomic
from goldpane.gl.driver import PINNED_MESA, installed_marker, pinned_prefix

_PACKAGES = (f"mesa-llvmpipe =={PINNED_MESA}", "libegl >=1.7,<2")


def install_pinned(*, show_progress: bool) -> None:
    if sys.platform != "linux":
        raise GoldpaneError(
            "the pinned driver exists for Linux only",
            "Here goldpane uses the platform's own OpenGL.",
        )
    prefix = pinned_prefix()
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not installed_marker().exists():
                asyncio.run(_fetch(prefix, show_progress))
                write_atomic(installed_marker(), b"")
    except ImportError as error:
        raise GoldpaneError(
            "fetching the driver needs py-rattler, goldpane's `driver` extra",
            "Run `pip install py-rattler`.",
        ) from error
    except Exception as error:  # rattler's errors share no narrower base.
        raise GoldpaneError(
            f"Mesa {PINNED_MESA} could not be installed in {prefix}: {error}",
            "Check that conda-forge can be reached and that the folder can be written.",
        ) from error


async def _fetch(prefix: Path, show_progress: bool) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"], _PACKAGES, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=show_progress)
