"""Running a job's draw calls in order. The public methods are what the client may ask for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from goldpane.geometry.arrays import Floats
from goldpane.gl.context import Gl
from goldpane.gl.frame import Frame, Target
from goldpane.gl.inputs import frame_inputs
from goldpane.gl.job import DrawCall, Job, Layer, Rendering
from goldpane.gl.layered import LayeredTextures, take_layered
from goldpane.gl.meshes import Meshes, attribute_sources
from goldpane.gl.part_ids import id_call, id_program
from goldpane.gl.programs import Linked, Uniform
from goldpane.gl.raster import Raster
from goldpane.gl.screen import Canvas, finish_scene_copy, spoiled_by_nan
from goldpane.gl.state import apply_state
from goldpane.gl.textures import Textures
from goldpane.gl.uniforms import UniformFeed, check_members
from goldpane.shader.inputs import Pass
from goldpane.shader.program import Convention, Program

Captured: TypeAlias = dict[str, moderngl.Texture]
_CAPTURED_INPUTS = {"gp_screen_texture", "gp_depth_texture", "gp_normal_roughness_texture"}
# What Godot makes of the zeros that it leaves where nothing is drawn.
_NO_NORMAL = (0.2113, 0.2113, 0.2113, 0.0)


class Painter:
    def __init__(self, gl: Gl) -> None:
        self._gl = gl
        self._frame = Frame(gl)
        self._meshes = Meshes(gl.context)
        self._raster = Raster(gl)
        self._canvas = Canvas(gl)
        self._opengl_textures = Textures(gl)
        self._godot_textures = Textures(gl, own_mipmaps=True)
        self._layered_textures = LayeredTextures(gl, self._godot_textures)
        self._layered: WeakKeyDictionary[Program, dict[str, Uniform]] = WeakKeyDictionary()
        self._linked: WeakKeyDictionary[Program, Linked] = WeakKeyDictionary()
        self._id_programs: WeakKeyDictionary[Program, Program] = WeakKeyDictionary()
        self._shared_inputs: dict[tuple[Convention, bool], dict[str, Any]] = {}
        self._warnings: dict[str, None] = {}

    def draw(self, job: Job) -> Rendering:
        self._draw_colors(job)
        pixels, not_finite = self._frame.read_pixels()
        if len(not_finite) and job.calls[-1].program.convention is Convention.GODOT_3D:
            pixels[spoiled_by_nan(self._frame.read())] = 0
        return Rendering(pixels, not_finite, tuple(self._warnings))

    def map_parts(self, job: Job) -> Floats:
        # What a shader discards may depend on the colours behind it.
        reads_frame = any(self._frame_reads(call) for call in job.calls)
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
        # As in Godot, the scene and the canvas are each copied once, however many draws read them.
        copies: dict[Convention, Captured] = {}
        readers = [call for call in job.calls if self._frame_reads(call)]
        for number, call in enumerate(job.calls):
            convention = call.program.convention
            if convention is Convention.GODOT_2D and number:
                self._frame.convert(convention)
                self._canvas.settle(self._frame.framebuffer)
            if call.layer is Layer.TRANSPARENT:
                convention = Convention.GODOT_3D
            is_due = call.layer is Layer.TRANSPARENT or self._frame_reads(call)
            if is_due and convention not in copies:
                own = [each for each in readers if each.program.convention is convention]
                copies[convention] = self._capture(job, convention, own) if own else {}
            captures.append(copies.get(convention, {}))
            self._run(job, call, captures[-1])
            self._check(call)
        return captures

    def _begin(self, job: Job, *, colors: bool) -> None:
        self._shared_inputs.clear()
        self._warnings.clear()
        has_stencil = any(call.state.stencil for call in job.calls)
        # Godot lays down all depth first, which shows only in what reaches the stencil.
        early = [
            call
            for call in job.calls
            if call.state.depth_prepass or (has_stencil and _is_opaque_3d(call))
        ]
        first = job.calls[0].program.convention if job.calls else Convention.OPENGL
        if early or has_stencil:
            first = Convention.GODOT_3D
        self._frame.begin(job.size, first, job.background if colors else None)
        if has_stencil:
            self._raster.add_stencil(self._frame.framebuffer)
        with self._raster.without_color():
            for call in early:
                self._run(job, _for_pass(call, Pass.DEPTH), {})

    def _capture(self, job: Job, convention: Convention, readers: list[DrawCall]) -> Captured:
        self._frame.convert(convention)
        samplers = [each for call in readers for each in call.program.input_samplers.values()]
        mipmaps = any(sampler.mipmaps for sampler in samplers)
        if convention is Convention.GODOT_2D:
            return {
                "gp_screen_texture": self._canvas.copy(self._frame.framebuffer, mipmaps=mipmaps)
            }
        copy = self._frame.capture()
        captured = {"gp_screen_texture": copy.color, "gp_depth_texture": copy.depth}
        finish_scene_copy(copy, mipmaps=mipmaps)
        if any("gp_normal_roughness_texture" in self._frame_reads(call) for call in readers):
            captured["gp_normal_roughness_texture"] = self._normals_and_roughness(job)
        return captured

    def _normals_and_roughness(self, job: Job) -> moderngl.Texture:
        target = Target(self._gl, job.size)
        target.framebuffer.use()
        target.framebuffer.clear(*_NO_NORMAL, depth=0.0)
        for call in job.calls:
            if _is_opaque_3d(call) or call.state.depth_prepass:
                self._run(job, _for_pass(call, Pass.NORMAL_ROUGHNESS), {}, target.framebuffer)
        self._frame.framebuffer.use()
        return target.color

    def _run(
        self, job: Job, call: DrawCall, captured: Captured, into: moderngl.Framebuffer | None = None
    ) -> None:
        linked = self._link(call.program)
        convention, flat = call.program.convention, call.layer.is_flat
        self._frame.convert(convention)
        if (convention, flat) not in self._shared_inputs:
            self._shared_inputs[convention, flat] = frame_inputs(
                job, convention, flat=flat, clip_control=self._gl.has_clip_control
            )
        shared = self._shared_inputs[convention, flat]
        is_opengl = convention is Convention.OPENGL
        textures = self._opengl_textures if is_opengl else self._godot_textures
        feed = UniformFeed(call, linked, textures, shared, captured)
        feed.apply()
        unset = self._layered_textures.bind(call, linked, self._layered[call.program])
        self._warnings.update(dict.fromkeys(feed.warnings + unset))
        apply_state(self._gl.context, into or self._frame.framebuffer, call)
        with self._raster.set_for(call) as drawn:
            self._meshes.draw(drawn, linked)

    def _check(self, call: DrawCall) -> None:
        """Catch the mistakes that only show once the driver has said what a program reads."""
        linked = self._link(call.program)
        check_members(call, linked)
        if call.batched and "a_instance" not in attribute_sources(call.program, linked).values():
            warning = f"{call.program.name} does not read a_instance, so instances are not placed"
            self._warnings[warning] = None

    def _frame_reads(self, call: DrawCall) -> set[str]:
        bindings = call.program.bindings
        names = self._link(call.program).uniforms
        return _CAPTURED_INPUTS.intersection(bindings.get(name, name) for name in names)

    def _link(self, program: Program) -> Linked:
        if program not in self._linked:
            linked = self._linked[program] = Linked(self._gl, program)
            self._layered[program] = take_layered(program, linked)
        return self._linked[program]


def _is_opaque_3d(call: DrawCall) -> bool:
    return call.layer is Layer.OPAQUE and call.program.convention is Convention.GODOT_3D


def _for_pass(call: DrawCall, purpose: Pass) -> DrawCall:
    state = replace(call.state, blend="none", depth_write=True, stencil=None)
    return replace(call, state=state, values={**call.values, "gp_pass": int(purpose)})
