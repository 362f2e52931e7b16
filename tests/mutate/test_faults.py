import random
from pathlib import Path

import pytest

from goldpane.errors import GoldpaneError
from goldpane.mutate.exemptions import exemptions_in
from goldpane.mutate.expression_faults import coarsely_changed, swapped_components
from goldpane.mutate.faults import mutants_of
from goldpane.mutate.instrument import instrumented
from goldpane.mutate.mutant import Source
from goldpane.shader.program import Origin, Stage
from tests.mutate.helpers import afters, mutants


@pytest.mark.parametrize(
    ("fault", "line", "expected"),
    [
        ("comparison", "k = a < b;", ["k = a <= b;", "k = a > b;"]),
        ("comparison", "k = a == b << c;", ["k = a != b << c;"]),
        ("comparison", "k = step(a, b);", ["k = (1.0 - step(a, b));"]),
        ("operator", "k += a*b;", ["k -= a*b;", "k += a/b;"]),
        ("operator", "k = a+-b;", ["k = a- -b;", "k = a+b;"]),
        ("operator", "k = a */* why */b;", ["k = a / /* why */b;"]),
        ("operator", "mat2 m; m * v;", ["mat2 m; transpose(m) * v;", "mat2 m; m / v;"]),
        ("operator", "/* so */ k = /* half */ a / b; // why", ["k = /* half */ a * b;"]),
        ("operator", "return-a;", ["return a;"]),
        ("operator", "k = a * 1.0 + 0.0;", []),
        ("constant", "f(1e-3, true);", ["f(0.501, true);", "f(1e-3, false);"]),
        ("constant", "float k[2] = float[2](a[1], b);", ["float k[2] = float[2](a[0], b);"]),
        ("constant", "case 1: return a[2];", ["case 1: return a[1];"]),
        ("condition", "if (a || b) f();", ["if (!(a || b)) f();"]),
        ("condition", "if (!a) f();", ["if (a) f();"]),
        ("condition", "f(a, g(b) < c ? d : e);", ["f(a, !(g(b) < c) ? d : e);"]),
        ("discard", "if (a) discard; else f();", ["if (a) { } else f();"]),
        ("statement", "vec3 k; k = f(/* why */);", ["vec3 k; { }"]),
        ("statement", "if (a) return b; return c;", ["if (a) { } return c;"]),
        ("statement", "switch (k) { case 0: break; }", []),
        ("statement", "while (k) { break; }", ["while (k) { { } }"]),
        ("statement", "for (int i; a; i++) {}", []),
        ("components", "k = a.xyz + light.tint;", ["k = a.yxz + light.tint;"]),
        ("function", "k = normalize(a);", ["k = (a);"]),
        ("instance", "k = u_model * a_instance;", ["k = u_model * mat4(1.0);"]),
    ],
)
def test_the_faults_of_a_line(fault, line, expected):
    assert afters(line, fault) == expected


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *(("0", "1"), ("1", "0"), ("9u", "4u"), ("0xFF", "127"), ("0.", "1.0"), ("1.0f", "0.0f")),
        *((".001", "0.501"), ("2.2", "1.1"), ("1e20", "5e+19"), ("4f", "2.0f"), ("1x", None)),
    ],
)
def test_constants_change_coarsely_and_keep_their_type(before, after):
    assert coarsely_changed(before) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [("x", "y"), ("a", "b"), ("rgb", "grb"), ("xxz", "zzx"), ("yy", "xx"), ("xg", None)],
)
def test_components_are_swapped(before, after):
    assert swapped_components(before) == after


def test_what_draws_nothing_is_left_alone():
    text = """#version 330
        #if QUALITY > 2 // 1 + 1
        layout(location = 0) out vec4 color; /* a < b */
        #endif
        #include "a-1/b.glsl"
        uniform float gain : hint_range(0, 1, 0.1);
        uniform vec3 lights[4];
    """
    assert mutants(text) == []


def test_macros_are_mutated_where_they_are_defined():
    found = mutants("#define TWICE(x) \\\n  (x + x)\n#define LOW -1\n")
    assert [(each.line, each.after) for each in found] == [
        (2, "(x - x)"),
        (3, "#define LOW 1"),
        (3, "#define LOW -0"),
    ]


def test_a_lost_statement_keeps_the_lines_below_in_place():
    (mutant,) = mutants("void main() {\n  f(a,\n    b); // é\n}", fault="statement")
    assert (mutant.before, mutant.after) == ("f(a, b);", "{ }")
    assert mutant.altered() == {Path("x.frag"): "void main() {\n  { }\n // é\n}"}


def test_a_varying_loses_flat_in_both_files_at_once():
    vertex = Source(Path("x.vert"), "flat out vec3 a;\nflat out vec3 b;")
    fragment = Source(Path("x.frag"), "flat in vec3 b;")
    (mutant,) = mutants_of(fragment, [vertex])
    assert mutant.altered() == {
        Path("x.vert"): "flat out vec3 a;\nout vec3 b;",
        Path("x.frag"): "in vec3 b;",
    }
    assert [each.after for each in mutants_of(vertex, [fragment])] == ["out vec3 a;"]


def test_godots_settings_are_lost_one_at_a_time():
    text = "render_mode unshaded, blend_mix, cull_front;\nuniform vec3 c : source_color;"
    assert [each.after for each in mutants(text, "x.gdshader")] == [
        "render_mode  blend_mix, cull_front;",
        "render_mode unshaded, blend_mix;",
        "uniform vec3 c ;",
    ]


@pytest.mark.parametrize(("mode", "count"), [("diffuse_burley", 1), ("diffuse_lambert", 0)])
def test_only_the_default_diffuse_mode_is_spared(mode, count):
    assert len(mutants(f"render_mode {mode};", "x.gdshader")) == count


def test_godots_instance_matrix_is_read_in_the_wrong_stage():
    text = """
        varying vec3 axis; varying vec3 place;
        void vertex() { mat4 m = MODEL_MATRIX; axis = m[2].xyz; place = mat3(m) * VERTEX; }
        void fragment() {
            ALBEDO = axis + place;
        }
    """
    (mutant,) = mutants(text, "x.gdshader", "instance")
    assert mutant.after == "ALBEDO = ((MODEL_MATRIX)[2].xyz) + place;"


def unexempted(text):
    source = Source(Path("x.frag"), text)
    exemptions = exemptions_in(source)
    found = mutants_of(source)
    return [each.after for each in found if not any(item.covers(each) for item in exemptions)]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("int a = 1; // no-mutate: unused\nint b = 1;", ["int b = 0;"]),
        ("// no-mutate\n// More words.\n\nint a = 1;\nint b = 1;", ["int b = 0;"]),
        ("/* No-mutate: why */ int a = 1;\nint b = 1;", ["int b = 0;"]),
        ("int a = 1 + b; // no-mutate(constant): why", ["int a = 1 - b;"]),
        ("bool a = b < c; // no-mutate(< to <=, constant): why", ["bool a = b > c;"]),
        ("int a = 1; // there is no-mutate here", ["int a = 0;"]),
    ],
)
def test_a_comment_exempts_its_line_or_the_next(text, left):
    assert unexempted(text) == left


def test_a_misspelt_exemption_is_refused():
    with pytest.raises(GoldpaneError, match=r"x.frag:2: .*'constnt'(.|\n)*Did you mean 'constant'"):
        unexempted("\nint a = 1; // no-mutate(constnt)")


@pytest.mark.parametrize("name", ["x.frag", "x.gdshader"])
def test_damaged_text_is_taken_as_it_comes(name, repository):
    """Macros and `#if` can leave any tokens in any order."""
    words = (repository / "shaders/window_pane.glsl").read_text().split(" ")
    extra = "{ } ( ) [ ] ? : ; , case do else for while if struct flat render_mode varying = 1. #"
    randomness = random.Random(0)
    for _ in range(200):
        damaged = words[randomness.randrange(len(words)) : randomness.randrange(2 * len(words))]
        for _ in range(randomness.randrange(1, 12)):
            place = randomness.randrange(len(damaged) + 1)
            damaged[place : place + randomness.randrange(3)] = [randomness.choice(extra.split())]
        text = " ".join(damaged)
        for mutant in mutants(text, name):
            assert mutant.before != mutant.after
            assert mutant.altered()[Path(name)] != text
        origins = tuple(Origin(Path(name), line) for line in range(1, text.count("\n") + 2))
        instrumented(Stage(text, origins), 0)
