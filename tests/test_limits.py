"""Input past a stated limit is refused at once, in little memory."""

import struct
import zlib
from pathlib import Path

import pytest

from goldpane import limits
from tests.helpers import capped, corners_picture, fragment, write

pytestmark = pytest.mark.usefixtures("project")


def huge_frame():
    return 'size = [100000, 100000]\ndraw = [{ model = "cube" }]'


def huge_texture():
    png = bytearray(corners_picture().read_bytes())
    png[16:24] = struct.pack(">II", 60_000, 60_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    Path("huge.png").write_bytes(png)
    return 'draw = [{ image = "huge.png" }]'


def too_many_triangles():
    return f'draw = [{{ model = "sphere", instances = [{"{}," * 50_000}] }}]'


def huge_sweep():
    values = list(range(1000))
    return f'draw = [{{ model = "cube" }}]\nsweep = {{ a = {values}, b = {values}, c = {values} }}'


def deep_includes():
    for depth in range(100):
        write(f"{depth}.glsl", f'#include "{depth + 1}.glsl"')
    fragment("vec4(1)", '#include "0.glsl"')
    return 'draw = [{ shader = "shader.frag" }]'


def doubling_includes():
    for depth in range(30):
        write(f"{depth}.glsl", f'#include "{depth + 1}.glsl"\n' * 2)
    write("30.glsl", "float x;")
    fragment("vec4(1)", '#include "0.glsl"')
    return 'draw = [{ shader = "shader.frag" }]'


TENFOLD = "#define M0 1.0\n" + "".join(f"#define M{n + 1} {f' + M{n}' * 10}\n" for n in range(12))


def growing_macros():
    fragment("vec4(M12)", TENFOLD)
    return 'draw = [{ shader = "shader.frag" }]'


def growing_godot_macros():
    write("a.gdshader", f"shader_type canvas_item;\n{TENFOLD}void fragment() {{ COLOR.r = M12; }}")
    return 'draw = [{ shader = "a.gdshader" }]'


@pytest.mark.parametrize(
    ("shot", "limit"),
    [
        (huge_frame, limits.FRAME_SIDE),
        (huge_texture, limits.PICTURE_SIDE),
        (too_many_triangles, limits.TRIANGLES),
        (huge_sweep, limits.SWEEP_FRAMES),
        (deep_includes, limits.INCLUDE_DEPTH),
        (doubling_includes, limits.SHADER_TOKENS),
        (growing_macros, limits.SHADER_TOKENS),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_shot_past_a_limit_is_refused(shot, limit):
    write("a.shots.toml", f"[shot.a]\n{shot()}")
    result = capped("test")
    assert result.returncode == 2
    assert f"{limit.unit}; the limit is {limit.most:,}" in result.stdout


def test_a_godot_shaders_macros_are_stopped_by_godots_own_limit():
    write("a.shots.toml", f"[shot.a]\n{growing_godot_macros()}")
    result = capped("test")
    assert result.returncode == 2
    assert "a.gdshader:15: the macro" in result.stdout


def test_the_manual_states_every_limit(repository):
    rows = (repository / "docs/limits.md").read_text().splitlines()
    stated = sorted(row.split("|")[2].strip() for row in rows if row.endswith(" |"))
    known = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    assert stated == sorted(["Limit", *(f"{limit.most:,}" for limit in known)])
