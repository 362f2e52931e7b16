import pytest

from goldpane.errors import GoldpaneError
from goldpane.files import read_text, recording
from goldpane.shader.godot import load_godot
from goldpane.shader.godot.language.preprocessor import preprocess
from tests.helpers import write
from tests.shader.godot.helpers import shader

pytestmark = pytest.mark.usefixtures("project")


def expanded(text, name="main.gdshader"):
    return " ".join(token.text for token in preprocess(write(name, text), read_text)).strip()


def test_res_paths_start_at_project_godot_and_others_beside_the_including_file():
    write("game/project.godot", "")
    write("game/lib/outer.gdshaderinc", '#include "deep/../inner.gdshaderinc"\nouter')
    write("game/lib/inner.gdshaderinc", "inner")
    text = '#include "res://lib/outer.gdshaderinc"\nmain'
    assert expanded(text, "game/a/b/main.gdshader") == "inner outer main"


def test_an_include_is_found_by_its_uid():
    write("lib/noise.gdshaderinc", "noise")
    write("lib/noise.gdshaderinc.uid", "uid://c4f3\n")
    assert expanded('#include "uid://c4f3"') == "noise"


def test_a_file_is_included_once():
    write("once.gdshaderinc", "once")
    assert expanded('#include "once.gdshaderinc"\n#include "./once.gdshaderinc"') == "once"


def test_an_error_in_an_include_is_shown_there():
    write("lib.gdshaderinc", "// Two lines\n// of comment.\nfloat f() { return 1; }")
    with pytest.raises(GoldpaneError, match=r"^lib\.gdshaderinc:3: .*\n.*return 1;"):
        load_godot(shader('\n#include "lib.gdshaderinc"'), read_text)


def test_a_missing_include_is_shown_at_its_directive_and_watched_for(project):
    write("noise.gdshaderinc", "")
    with recording() as readings, pytest.raises(GoldpaneError) as caught:
        expanded('main\n#include "nose.gdshaderinc"')
    assert caught.value.cause.startswith("main.gdshader:2: nose.gdshaderinc does not exist")
    assert "noise.gdshaderinc" in caught.value.remedy
    assert project / "nose.gdshaderinc" in readings


def test_a_cycle_is_named():
    write("a.gdshaderinc", '#include "b.gdshaderinc"')
    write("b.gdshaderinc", '#include "a.gdshaderinc"')
    with pytest.raises(GoldpaneError, match=r"a\.gdshaderinc -> b\.gdshaderinc -> a\.gdshaderinc"):
        expanded('#include "a.gdshaderinc"')


def test_includes_too_deep_are_refused():
    for depth in range(40):
        write(f"{depth}.gdshaderinc", f'#include "{depth + 1}.gdshaderinc"')
    with pytest.raises(GoldpaneError, match="levels of includes"):
        expanded('#include "0.gdshaderinc"')


def test_a_macro_that_explodes_is_refused():
    with pytest.raises(GoldpaneError, match="the limit is 1,000,000"):
        expanded(f"#define MANY(x) {'x ' * 2000}\nMANY({'y ' * 2000})")


def test_sources_come_through_the_reader_that_is_given(project):
    write("lib.gdshaderinc", "on disk")
    texts = {"main.gdshader": '#include "lib.gdshaderinc"', "lib.gdshaderinc": "altered"}
    tokens = preprocess(project / "main.gdshader", lambda path: texts[path.name])
    assert next(tokens).text == "altered"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("#define F(a, b) a + b\nF(G(1, 2), 3)", "G ( 1 , 2 ) + 3"),
        ("#define F (a) a\nF", "( a ) a"),
        ("#define JOIN(a, b) a ## b\n#define xy 1\nJOIN(x, y)", "1"),
        ("#define F(a, b) a - b\nF(b, 1)", "1 - 1"),  # Godot's own slip.
        ("#if 0\n' @ \"\n#elif 7 / 2 == 3\nyes\n#elif 1\nno\n#else\nno\n#endif", "yes"),
        ("#ifndef A\n#ifdef A\nno\n#else\nyes\n#endif\n#endif", "yes"),
        ("#define A\n#if !defined A || 0.5 > 1\nno\n#endif", ""),
        ("/*\n#define A no\n*/ A // A", "A"),
        ("#define A no\n#pragma disable_preprocessor\nA", "A"),
    ],
)
def test_directives(text, result):
    assert expanded(text) == result
