"""A program turned into one that writes, in place of a colour, what it is drawing."""

from dataclasses import replace

from goldpane.gl.job import DrawCall
from goldpane.shader.program import Program
from goldpane.shader.stages import around_main, bundled, filled


def id_program(program: Program) -> Program:
    vertex_main = bundled(__package__, "shaders/part_ids.vert")
    fragment_main = filled(__package__, "shaders/part_ids.frag", output=program.output)
    return replace(
        program,
        vertex=around_main(program.vertex, "gp_drawing_main", vertex_main),
        fragment=around_main(program.fragment, "gp_drawing_main", fragment_main),
    )


def id_call(call: DrawCall, number: int, program: Program) -> DrawCall:
    """`call` with its `id_program`, which writes `number`, the instance and the vertex's red."""
    ids = {"gp_call_number": number, "gp_alpha_hides": call.state.blend in ("mix", "add", "sub")}
    return replace(
        call,
        program=program,
        state=replace(call.state, blend="none"),
        values={**call.values, **ids},
    )
