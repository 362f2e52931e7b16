"""Running a job's draw calls in order. The public methods are what the client may ask for."""

from collections.abc import Sequence
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from goldpane.geometry.arrays import Floats
from goldpane.gl.context import Gl
from goldpane.gl.frame import Frame
from goldpane.gl.inputs import frame_inputs
from goldpane.gl.job import DrawCall, Job, Layer, Rendering
from goldpane.gl.meshes import Meshes, attribute_sources
from goldpane.gl.part_ids import id_call, id_program
from goldpane.gl.programs import Linked
from goldpane.gl.state import apply_state
from goldpane.gl.textures import Textures
from goldpane.gl.uniforms import UniformFeed, check_members
from goldpane.shader.program import Convention, Program

Captured: TypeAlias = dict[str, moderngl.Texture]
_CAPTURED_INPUTS = {"gp_screen_texture", "gp_depth_texture"}


class Painter:
    def __init__(self, gl: Gl) -> None:
        self._gl = gl
        self._frame = Frame(gl)
        self._meshes = Meshes(gl.context)
        self._textures = Textures(gl)
        self._linked: WeakKeyDictionary[Program, Linked] = WeakKeyDictionary()
        self._id_programs: WeakKeyDictionary[Program, Program] = WeakKeyDictionary()
        self._shared_inputs: dict[tuple[Convention, bool], dict[str, Any]] = {}
        self._warnings: dict[str, None] = {}

    def driver(self) -> str:
        return self._gl.driver

    def draw(self, job: Job) -> Rendering:
        self._draw_colors(job)
        values = self._frame.read()
        finite = np.isfinite(values)
        not_finite = np.empty((0, 2), int)
        if not finite.all():
            not_finite = np.argwhere(~finite.all(axis=2))[:, ::-1]
            np.nan_to_num(values, copy=False)
        np.clip(values, 0, 1, out=values)
        values *= 255
        pixels = np.rint(values, out=values).astype(np.uint8, order="C")
        return Rendering(pixels, not_finite, tuple(self._warnings))

    def map_parts(self, job: Job) -> Floats:
        # What a shader discards may depend on the colours behind it.
        reads_frame = any(self._reads_frame(call) for call in job.calls)
        captures = self._draw_colors(job) if reads_frame else [{}] * len(job.calls)
        self._begin(job, colors=False)
        for number, (call, captured) in enumerate(zip(job.calls, captures, strict=True)):
            if call.program not in self._id_programs:
                self._id_programs[call.program] = id_program(call.program)
            self._run(job, id_call(call, number, self._id_programs[call.program]), captured)
        return np.ascontiguousarray(self._frame.read()[..., :3])

    def _draw_colors(self, job: Job) -> Sequence[Captured]:
        """Draw the job, and give the copies of the frame that each call could read."""
        self._begin(job, colors=True)
        captures: list[Captured] = []
        after_opaque: Captured = {}
        reads_3d = any(self._reads_frame(call) for call in job.calls if not call.layer.is_flat)
        for call in job.calls:
            if call.layer is Layer.TRANSPARENT and reads_3d and not after_opaque:
                after_opaque = self._capture(Convention.GODOT_3D)
            if call.layer.is_flat and self._reads_frame(call):
                captures.append(self._capture(call.program.convention))
            else:
                captures.append(after_opaque)
            self._run(job, call, captures[-1])
            self._check(call)
        return captures

    def _begin(self, job: Job, *, colors: bool) -> None:
        self._shared_inputs.clear()
        self._warnings.clear()
        first = job.calls[0].program.convention if job.calls else Convention.OPENGL
        self._frame.begin(job.size, first, job.background if colors else None)

    def _capture(self, convention: Convention) -> Captured:
        self._frame.convert(convention)
        copy = self._frame.capture()
        return {"gp_screen_texture": copy.color, "gp_depth_texture": copy.depth}

    def _run(self, job: Job, call: DrawCall, captured: Captured) -> None:
        linked = self._link(call.program)
        convention, flat = call.program.convention, call.layer.is_flat
        self._frame.convert(convention)
        if (convention, flat) not in self._shared_inputs:
            self._shared_inputs[convention, flat] = frame_inputs(
                job, convention, flat=flat, clip_control=self._gl.has_clip_control
            )
        shared = self._shared_inputs[convention, flat]
        feed = UniformFeed(call, linked, self._textures, shared, captured)
        feed.apply()
        self._warnings.update(dict.fromkeys(feed.warnings))
        apply_state(self._gl.context, self._frame.framebuffer, call)
        self._meshes.draw(call, linked)

    def _check(self, call: DrawCall) -> None:
        """Catch the mistakes that only show once the driver has said what a program reads."""
        linked = self._link(call.program)
        check_members(call, linked)
        if call.batched and "a_instance" not in attribute_sources(call.program, linked).values():
            warning = f"{call.program.name} does not read a_instance, so instances are not placed"
            self._warnings[warning] = None

    def _reads_frame(self, call: DrawCall) -> bool:
        bindings = call.program.bindings
        names = self._link(call.program).uniforms
        return any(bindings.get(name, name) in _CAPTURED_INPUTS for name in names)

    def _link(self, program: Program) -> Linked:
        if program not in self._linked:
            self._linked[program] = Linked(self._gl, program)
        return self._linked[program]
