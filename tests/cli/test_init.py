import json
import tomllib
from pathlib import Path

import pytest

from tests.helpers import BLOCK, goldens, model_of, save_model, square, write


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_what_init_writes_is_under_test_one_accept_later(folder, cli):
    write("shaders/block.frag", BLOCK)
    write("shaders/lib.glsl", "float helper() { return 1.0; }")
    write(
        'odd "é" name/block.glsl',
        "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p / 99.0); }",
    )
    write(
        "shaders/lit.vert",
        """
        #version 330
        in vec3 aPos; uniform mat4 model, view, projection;
        void main() { gl_Position = projection * view * model * vec4(aPos, 1.0); }
        """,
    )
    write("shaders/lit.frag", "#version 330\nout vec4 c; void main() { c = vec4(1); }")
    write("shaders/broken.frag", "void main() { nope; }")
    write(".hidden/skipped.frag", BLOCK)
    save_model("tile.GLB", model_of(square()))

    result = cli("init")
    assert result.exit_code == 0
    assert "left out shaders/broken.frag:1:" in result.stderr
    shots = tomllib.loads(Path("goldpane.shots.toml").read_text())["shot"]
    assert set(shots) == {"shaders-block.frag", 'odd "é" name-block.glsl', "lit", "tile"}
    assert shots["lit"]["draw"][0]["bind"]["aPos"] == "a_position"
    assert Path("goldpane.toml").exists()
    assert [cli(command).exit_code for command in ("test", "accept", "test")] == [1, 0, 0]
    assert len(goldens(folder)) == 4


def test_a_godot_project_gets_a_shot_for_every_shader_that_can_run(folder, cli):
    write("project.godot", "config_version=5")
    write("a.gdshader", "shader_type spatial;\nvoid fragment() { ALBEDO = vec3(UV, 0.0); }")
    write("ui/b.gdshader", "shader_type canvas_item;\nvoid fragment() { COLOR.r = 1.0; }")
    write("gone.gdshader", "shader_type spatial;\nvoid fragment() { discard; }")
    write("sky.gdshader", "shader_type sky;\nvoid sky() { COLOR = vec3(1.0); }")
    found = json.loads(cli("init", "--json").stdout)
    assert found["shots"] == ["a.gdshader", "gone.gdshader", "ui/b.gdshader"]
    assert "sky" in found["left_out"]["sky.gdshader"]
    assert Path("goldens/.gdignore").exists()
    assert [cli(command).exit_code for command in ("test", "accept", "test")] == [1, 0, 0]


def test_a_shot_starts_from_the_projects_fullest_material(folder, cli):
    write("project.godot", "")
    write(
        "glow.gdshader",
        """
        shader_type spatial;
        uniform vec3 tint : source_color; uniform float gain; uniform vec2 pan; uniform int steps;
        void fragment() { ALBEDO = tint * gain + vec3(pan, float(steps)); }
        """,
    )
    write(
        "scenes/lamp.tscn",
        """
        [gd_scene format=3]
        [ext_resource type="Shader" path="res://glow.gdshader" id="1_a"]
        [sub_resource type="ShaderMaterial" id="dim"]
        shader = ExtResource("1_a")
        shader_parameter/gain = 0.1
        [sub_resource type="ShaderMaterial" id="full"]
        shader = ExtResource("1_a")
        shader_parameter/tint = Color(1, 0.2, 0, 1)
        shader_parameter/gain = 0.75
        shader_parameter/pan = Vector2(0.25, 0)
        shader_parameter/steps = Vector2(1, 2)
        shader_parameter/since_removed = 3
        """,
    )
    assert cli("init").exit_code == 0
    (draw,) = tomllib.loads(Path("goldpane.shots.toml").read_text())["shot"]["glow"]["draw"]
    assert draw["uniforms"] == {"tint": "#ff3300ff", "gain": 0.75, "pan": [0.25, 0]}


def test_running_it_again_changes_no_file_and_adds_only_what_is_new(folder, cli):
    write("block.frag", BLOCK)
    cli("init")
    first = Path("goldpane.shots.toml").read_text()
    assert json.loads(cli("init", "--json").stdout)["written"] == []
    write("later.frag", BLOCK)
    assert json.loads(cli("init", "--json").stdout)["shots"] == ["later.frag"]
    assert Path("goldpane.shots.toml").read_text() == first


def test_an_empty_folder_is_told_so(folder, cli):
    assert cli("init").exit_code == 2
    assert not list(folder.iterdir())
