"""Driving the worker process.

GL lives in a process of its own because a hung driver cannot be interrupted, a crashed one takes
its process along, and a second context would disturb one that the user's own tests have open.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import goldpane
from goldpane.errors import GoldpaneError
from goldpane.geometry.arrays import Floats, Ints
from goldpane.gl import driver
from goldpane.gl.channel import Sender
from goldpane.gl.job import Job, Rendering
from goldpane.shader.program import Program

_START_SECONDS = 60


class DriverFailure(GoldpaneError):
    """The driver hung or crashed on one frame. The next frame gets a new one."""


class Renderer:
    """Starts its worker when first needed, and again after a hang or a crash."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self._environment = environment or {}
        self._worker: _Worker | None = None
        self._driver = ""
        self._lock = threading.Lock()

    def start(self) -> None:
        """Let the worker load while the caller does other things."""
        with self._lock:
            self._running()

    @property
    def driver(self) -> str:
        self._driver = self._driver or self._ask("driver", (), _START_SECONDS)
        return self._driver

    def draw(self, job: Job, timeout: float) -> Rendering:
        rendering: Rendering = self._ask("draw", (job,), timeout)
        return rendering

    def map_parts(self, job: Job, timeout: float) -> Floats:
        """(height, width, 3): the draw call's index (-1 for none), the instance, vertex red."""
        ids: Floats = self._ask("map_parts", (job,), timeout)
        return ids

    def count(self, job: Job, size: int, timeout: float) -> tuple[Rendering, Ints]:
        """Draw a job whose programs add to `size` counters, and read those too."""
        counted: tuple[Rendering, Ints] = self._ask("count", (job, size), timeout)
        return counted

    def active_uniforms(self, program: Program, timeout: float) -> list[str]:
        """Compile a program, and draw nothing with it."""
        names: list[str] = self._ask("active_uniforms", (program,), timeout)
        return names

    def close(self) -> None:
        if self._worker is not None:
            self._worker.stop()
        self._worker, self._driver = None, ""

    def _running(self) -> "_Worker":
        if self._worker is not None and self._worker.process.poll() is not None:
            self.close()
        self._worker = self._worker or _Worker(self._environment)
        return self._worker

    def _ask(self, method: str, arguments: tuple[object, ...], timeout: float) -> Any:
        with self._lock:
            try:
                answer = self._running().ask(method, arguments, timeout)
            except BaseException:  # After Ctrl-C too, the worker is in the middle of something.
                self.close()
                raise
        if isinstance(answer, Exception):
            raise answer
        return answer


def shared_renderer() -> Renderer:
    return _renderer_of(os.getpid())


@cache
def _renderer_of(_process: int) -> Renderer:
    """One for each process, since a forked child must not write to its parent's worker."""
    renderer = Renderer()
    atexit.register(renderer.close)
    return renderer


class _Worker:
    def __init__(self, settings: Mapping[str, str]) -> None:
        pinned = driver.uses_pinned()
        search_path = [os.environ.get("PYTHONPATH"), str(Path(goldpane.__file__).parent.parent)]
        environment = {
            **os.environ,
            **settings,
            **(driver.pinned_environment() if pinned else {}),
            "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
            "OPENBLAS_NUM_THREADS": "1",
        }
        prefix = [str(driver.pinned_prefix())] if pinned else []
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "goldpane.gl.worker", *prefix],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
        )
        assert self.process.stdin and self.process.stdout
        self._requests, self._answers = self.process.stdin, self.process.stdout
        self._sender = Sender(self._requests)
        self._is_ready = False

    def ask(self, method: str, arguments: tuple[object, ...], timeout: float) -> Any:
        if not self._is_ready:
            self._await_context()
        started = time.monotonic()
        try:
            self._sender.send((method, arguments, timeout))
            return pickle.load(self._answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            if time.monotonic() - started >= timeout:
                raise DriverFailure(
                    f"drawing timed out after {timeout:g} s",
                    "Look for an endless loop in the shader, or raise the shot's `timeout`.",
                ) from None
            raise DriverFailure(
                f"the driver crashed ({self._last_words()})",
                "Simplify the shader to find what it trips on; `goldpane doctor` names the driver.",
            ) from None

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for stream in (self._requests, self._answers, self._log):
            with suppress(OSError):
                stream.close()

    def _await_context(self) -> None:
        try:
            failure = pickle.load(self._answers)
        except EOFError:
            failure = driver.NoDriverError(
                f"the OpenGL driver crashed as it started ({self._last_words()})",
                f"Run `goldpane doctor --install`, or set {driver.CHOICE_VARIABLE}=system.",
            )
        if failure is not None:
            raise failure
        self._is_ready = True

    def _last_words(self) -> str:
        status = self.process.wait()
        ending = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        self._log.seek(0)
        said = self._log.read().decode(errors="replace").strip().splitlines()
        return f"{ending}: {said[-1]}" if said else str(ending)
