"""What shader coverage asks of the driver. The public methods are what the client may ask for."""

import numpy as np

from goldpane.errors import GoldpaneError
from goldpane.geometry.arrays import Ints
from goldpane.gl.context import Gl
from goldpane.gl.job import Job, Rendering
from goldpane.gl.passes import Painter
from goldpane.gl.programs import Linked
from goldpane.shader.program import Program

_STORAGE_BUFFERS = "GL_ARB_shader_storage_buffer_object"


class Counters:
    def __init__(self, gl: Gl, painter: Painter) -> None:
        self._gl, self._painter = gl, painter

    def count(self, job: Job, size: int) -> tuple[Rendering, Ints]:
        """The counters are pairs of words, low then high, in the storage buffer at binding 0."""
        context = self._gl.context
        if _STORAGE_BUFFERS not in context.extensions:
            raise GoldpaneError(f"the driver lacks {_STORAGE_BUFFERS}")
        totals = context.buffer(bytes(8 * max(size, 1)))
        totals.bind_to_storage_buffer(0)
        rendering = self._painter.draw(job)
        context.memory_barrier()
        return rendering, np.frombuffer(totals.read(), np.int64)

    def active_uniforms(self, program: Program) -> list[str]:
        return list(Linked(self._gl, program).uniforms)
