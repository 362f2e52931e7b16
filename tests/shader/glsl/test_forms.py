"""A stranger's GLSL runs as it is, in each of the forms that people write it."""

import numpy as np
import pytest

from goldpane import Draw, GoldpaneWarning, render
from tests.helpers import (
    BACKGROUND,
    BLUE,
    FRONT,
    GREEN,
    RED,
    color_at,
    corners_picture,
    fragment,
    write,
)

pytestmark = pytest.mark.usefixtures("project")

VERTEX = "uniform mat4 u_mvp; in vec3 a_position; void main() { gl_Position = u_mvp * vec4(a_position, 1.0); }"  # noqa: E501
FRAGMENT = "out vec4 color; void main() { color = vec4(0.0, 1.0, 0.0, 1.0); }"


def small(*draws, **keys):
    return render(*draws, size=(16, 16), camera=FRONT, **keys)


def assert_green_square(picture):
    assert color_at(picture) == GREEN
    assert color_at(picture, 1, 1) == BACKGROUND


@pytest.mark.parametrize(
    "shader",
    [["a.vert", "a.frag"], ["a.frag", "a.vert"], {"vertex": "a.vert", "fragment": "a.frag"}],
)
def test_a_pair_runs_under_its_own_names(shader):
    own = VERTEX.replace("u_mvp", "mvp").replace("in vec3", "layout(location = 3) in vec3")
    write("a.vert", "#version 330\n" + own.replace("a_position", "in_vert"))
    write("a.frag", "#version 330\n" + FRAGMENT)
    bind = {"in_vert": "a_position", "mvp": "u_mvp"}
    assert_green_square(small(Draw("quad", shader=shader, bind=bind)))


@pytest.mark.parametrize(
    "layout",
    [
        "#version 330\n#ifdef VERTEX\n{v}\n#endif\n#ifdef FRAGMENT\n{f}\n#endif",
        "#version 330\n#if defined VERTEX_SHADER\n{v}\n#elif defined FRAGMENT_SHADER\n{f}\n#endif",
        "#if defined(VERTEX)\n{v}\n#else\n{f}\n#endif",
        "#ifndef FRAGMENT\n{v}\n#else\n{f}\n#endif",
        "#shader vertex\n#version 330 core\n{v}\n#shader fragment\n#version 330 core\n{f}",
        "#type vertex\n#version 330\n{v}\n#type fragment\n#version 330\n{f}",
        "#version 330\n#pragma stage fragment\n{f}\n#pragma stage vertex\n{v}",
    ],
)
def test_one_file_holds_both_stages(layout):
    shifted = VERTEX.replace("1.0);", "1.0) + vec4(0.5, 0.0, 0.0, 0.0);")
    picture = small(Draw("quad", shader=write("both.glsl", layout.format(v=shifted, f=FRAGMENT))))
    assert (color_at(picture, 14, 8), color_at(picture, 6, 8)) == (GREEN, BACKGROUND)


@pytest.mark.parametrize(
    "source",
    [
        "#version 120\nvarying vec2 uv; void main() { gl_FragColor = vec4(uv, 0.0, 1.0); }",
        "#version 100\nprecision highp float; varying vec2 vUv;\n"
        "void main() { gl_FragColor = vec4(vUv, 0.0, 1.0); }",
        "#version 300 es\nprecision highp float; in vec2 v_uv; out vec4 c;\n"
        "void main() { c = vec4(v_uv, 0.0, 1.0); }",
        "#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform vec2 u_resolution;\n"
        "void main() { gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, 0.0, 1.0); }",
        "\n\n// A licence.\n#version 330\nin vec2 texCoord; layout(location = 0) out vec3 rgb;\n"
        "void main() { rgb = vec3(texCoord, 0.0); }",
        "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, 0.0, 0.0); }",
        "uniform vec2 iResolution;\nvoid mainImage(out vec4 c, vec2 p) { c.rg = p / iResolution; }",
    ],
)
def test_a_lone_fragment_shader_covers_the_frame_with_y_up(source):
    picture = small(Draw(shader=write("lone.frag", source)))
    assert color_at(picture, 0, 15) == (8, 8, 0, 255)
    assert color_at(picture, 15, 0) == (247, 247, 0, 255)
    assert picture.part_at(3, 3).node == "lone.frag"


def test_shadertoy_gets_time_and_upright_channels():
    shader = write(
        "toy.glsl",
        """
        void mainImage(out vec4 color, in vec2 at) {
            color = texture(iChannel2, at / iResolution.xy) * iTime;
            color.b = iChannelResolution[2].x == 16.0 && iFrame == 30 ? color.b : 0.25;
        }
        """,
    )
    picture = small(Draw(shader=shader, uniforms={"iChannel2": corners_picture()}), time=0.5)
    assert color_at(picture, 4, 4) == (128, 0, 0, 255)
    assert color_at(picture, 4, 12) == (0, 0, 128, 255)
    assert picture.warnings == ()


def test_what_is_written_is_shown_as_written():
    shader = fragment("vec4(tint, 0.5)", "uniform vec3 tint;")
    assert color_at(small(Draw(shader=shader, uniforms={"tint": "#804020"}))) == (128, 64, 32, 128)


def test_a_picture_is_upright_on_a_model_and_over_the_frame():
    shader = fragment("texture(map, v_uv)", "uniform sampler2D map; in vec2 v_uv;")
    keys = {"shader": shader, "uniforms": {"map": corners_picture()}}
    for draw in (Draw("quad", scale=2, **keys), Draw(**keys)):
        picture = small(draw)
        assert (color_at(picture, 4, 4), color_at(picture, 4, 12)) == (RED, BLUE)


def test_a_layer_is_upright_on_a_model_and_over_the_frame():
    shader = fragment("texture(maps, vec3(v_uv, 1))", "uniform sampler2DArray maps; in vec2 v_uv;")
    layer = {"image": corners_picture(), "filter": "nearest"}
    keys = {"shader": shader, "uniforms": {"maps": [layer, layer]}}
    for draw in (Draw("quad", scale=2, **keys), Draw(**keys)):
        picture = small(draw)
        assert (color_at(picture, 7, 7), color_at(picture, 7, 8)) == (RED, BLUE)


def test_a_cube_takes_six_faces_and_warns_when_it_has_none():
    shader = fragment("texture(sky, vec3(0, 1, 0))", "uniform samplerCube sky;")
    faces = ["#ff0000", "#ff0000", "#00ff00", "#0000ff", "#0000ff", "#0000ff"]
    assert color_at(small(Draw(shader=shader, uniforms={"sky": faces}))) == GREEN
    with pytest.warns(GoldpaneWarning, match="nothing sets the uniform 'sky'"):
        small(Draw(shader=shader))


def test_a_sampler_takes_a_filter_and_a_wrap():
    shader = fragment("texture(map, vec2(1.49, 0.75))", "uniform sampler2D map;")
    colors = {
        wrap: color_at(
            small(
                Draw(
                    shader=shader,
                    uniforms={
                        "map": {"image": corners_picture(), "filter": "nearest", "wrap": wrap}
                    },
                )
            )
        )
        for wrap in ("repeat", "clamp", "mirror")
    }
    assert colors == {"repeat": RED, "clamp": GREEN, "mirror": GREEN}


def test_includes_nest_and_may_be_guarded():
    write(
        "lib/a.glsl", '#ifndef A\n#define A\n#include "b.glsl"\nfloat a() { return b(); }\n#endif'
    )
    write("lib/b.glsl", '#pragma once\n#include "a.glsl"\nfloat b() { return 1.0; }')
    includes = (
        '#include "lib/a.glsl"\n#include <lib/b.glsl>\n#include lib/b.glsl\n'
        '// #include "gone.glsl"\n#if 0\n#include "gone.glsl"\n#endif'
    )
    assert color_at(small(Draw(shader=fragment("vec4(0, a(), 0, 1)", includes)))) == GREEN


def test_a_file_as_windows_saves_it_draws_the_same(project):
    clean = fragment("vec4(0.2, 0.4, 0.6, 1.0)", "// café — 日本語")
    saved = project / "my shaders é" / "LONE.FRAG"
    saved.parent.mkdir()
    saved.write_bytes(b"\xef\xbb\xbf" + clean.read_bytes().replace(b"\n", b"\r\n"))
    windows_path = "my shaders é\\LONE.FRAG"
    assert np.array_equal(small(Draw(shader=windows_path)), small(Draw(shader=clean)))


def test_structs_arrays_matrices_and_blocks_take_values():
    shader = fragment(
        "vec4(lights[1].color.r * float(on), (turn * steps[count].xy).y, shade.x + extra[1], 1.0)",
        """
        struct Light { vec3 color; float unused; };
        uniform Light lights[2];
        uniform bool on; uniform int count; uniform mat2 turn;
        #define STEPS 3
        uniform vec2 steps[STEPS];
        layout(std140) uniform Look { vec3 shade; float extra[2]; };
        """,
    )
    uniforms = {
        "lights": [{"color": "#000000"}, {"color": [1, 0, 0], "unused": 3}],
        "on": True,
        "count": 1.0,
        "turn": [[0, 1], [-1, 0]],
        "steps": [[0, 0], [0.4, 0]],
        "shade": np.array([0.1, 0, 0]),
        "extra": [0, 0.1],
    }
    assert color_at(small(Draw(shader=shader, uniforms=uniforms))) == (255, 102, 51, 255)


def test_inputs_reach_a_uniform_block():
    block = "layout(std140) uniform Camera { mat4 view; mat4 projection; };"
    vertex = VERTEX.replace("uniform mat4 u_mvp;", block).replace("u_mvp", "projection * view")
    shader = [write("a.vert", vertex), write("a.frag", FRAGMENT)]
    bind = {"view": "u_view", "projection": "u_projection"}
    assert_green_square(small(Draw("quad", shader=shader, bind=bind)))


def test_one_draws_uniform_does_not_leak_into_the_next():
    shader = fragment("vec4(tint, 1.0)", "uniform vec3 tint = vec3(0.0, 0.0, 1.0);")
    assert color_at(small(Draw(shader=shader, uniforms={"tint": [1, 0, 0]}))) == RED
    assert color_at(small(Draw(shader=shader))) == BLUE


def test_a_uniform_that_nothing_sets_is_warned_of():
    with pytest.warns(GoldpaneWarning, match="nothing sets the uniform 'glow'"):
        small(Draw(shader=fragment("vec4(glow)", "uniform float glow;")))


def test_the_batch_and_the_instance_arrive_apart():
    shader = write(
        "apart.glsl",
        """
        #ifdef VERTEX
        uniform mat4 u_model, u_view, u_projection;
        in vec3 a_position; in mat4 a_instance; in vec4 a_instance_color, a_instance_custom;
        flat out vec4 seen;
        void main() {
            seen = vec4(u_model[3].y, a_instance[3].x + 0.5, a_instance_custom.x, 1.0);
            seen.b += a_instance_color.b * float(gl_InstanceID);
            gl_Position = u_projection * u_view * u_model * a_instance * vec4(a_position, 1.0);
        }
        #else
        flat in vec4 seen; out vec4 color;
        void main() { color = seen; }
        #endif
        """,
    )
    instances = [
        {"position": [-0.5, 0, 0], "custom": [0.2]},
        {"position": [0.5, 0, 0], "color": [0, 0, 0.6]},
    ]
    picture = small(Draw("quad", shader=shader, position=[0, 0.2, 0], instances=instances))
    assert (color_at(picture, 3, 6), color_at(picture, 12, 6)) == (
        (51, 0, 51, 255),
        (51, 255, 153, 255),
    )
    assert picture.part_at(12, 6).instance == 1


def test_a_batch_whose_shader_ignores_instances_is_warned_of():
    shader = [write("a.vert", VERTEX), write("a.frag", FRAGMENT)]
    with pytest.warns(GoldpaneWarning, match="does not read a_instance"):
        small(Draw("quad", shader=shader, instances=[{}, {"position": [1, 0, 0]}]))
