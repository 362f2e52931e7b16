"""`--changed` skips a shot only while every one of its inputs is as at its last pass."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import goldpane
from goldpane.gl.client import Renderer
from tests import helpers
from tests.helpers import corners_picture, edit, fragment, square, write


def statuses(cli):
    results = json.loads(cli("test", "--changed", "--json").stdout)["results"]
    return {result["shot"]: result["status"] for result in results}


@pytest.fixture
def passed(project, cli):
    write("lib/tint.glsl", "const float TINT = 1.0;")
    write("lib/all.glsl", '#include "tint.glsl"\n#include "extra.glsl"')
    write("extra.glsl", "")
    fragment(
        "texture(map, v_uv) * texture(u_base_texture, v_uv) * TINT",
        '#include "lib/all.glsl"\nuniform sampler2D map, u_base_texture; in vec2 v_uv;',
    )
    corners_picture("map.png"), corners_picture("skin.png")
    square_of = square()
    Path("m.bin").write_bytes(square_of.positions[square_of.indices].tobytes())
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "scale": [1, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "skin.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}],
        "buffers": [{"uri": "m.bin", "byteLength": 72}],
    }
    write("m.gltf", json.dumps(document))
    write(
        "a.shots.toml",
        """
        defaults.size = [16, 16]
        shot.bystander = { size = [8, 8], draw = [{ model = "cube" }] }
        shot.twin = { like = "subject", same_as = "subject", time = 0 }
        [shot.subject]
        time = 1
        draw = [{ model = "m.gltf", shader = "shader.frag", uniforms.map = "map.png" }]
        """,
    )
    cli("test"), cli("accept")
    assert cli("test").exit_code == 0
    assert set(statuses(cli).values()) == {"skipped"}


def repaint(path):
    Image.fromarray(np.full((16, 16, 3), 90, np.uint8)).save(path)


def edit_keeping_the_time(path, old, new):
    before = Path(path).stat()
    edit(path, old, new)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "setting": lambda: edit("a.shots.toml", "time = 1", "time = 2"),
    "default": lambda: edit("a.shots.toml", "[16, 16]", "[16, 17]"),
    "shader": lambda: edit_keeping_the_time("shader.frag", "* TINT", "/ TINT"),
    "include": lambda: edit("lib/tint.glsl", "1.0", "0.5"),
    "include that now shadows another": lambda: write("lib/extra.glsl", "// nearer"),
    "model": lambda: edit("m.gltf", "[1, 1, 1]", "[1, 2, 1]"),
    "buffer": lambda: Path("m.bin").write_bytes((np.fromfile("m.bin", "f4") * 2).tobytes()),
    "model's texture": lambda: repaint("skin.png"),
    "uniform's texture": lambda: repaint("map.png"),
    "deleted input": lambda: Path("map.png").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_input_reruns_the_shots_that_use_it(passed, cli, change):
    CHANGES[change]()
    found = statuses(cli)
    assert found["bystander"] == "skipped"
    assert "skipped" not in (found["subject"], found["twin"])


def test_a_changed_or_deleted_golden_reruns_its_shot(passed, cli):
    repaint("goldens/a/subject.png")
    Path("goldens/a/bystander.png").unlink()
    assert statuses(cli) == {"bystander": "new", "twin": "skipped", "subject": "changed"}


def test_another_driver_reruns_all(passed, cli, monkeypatch):
    monkeypatch.setattr(Renderer, "driver", "GeForce")
    assert set(statuses(cli).values()) == {"passed"}


def test_another_goldpane_reruns_all(passed, cli, monkeypatch):
    monkeypatch.setattr(goldpane, "__version__", "99")
    assert set(statuses(cli).values()) == {"passed"}


def test_a_failure_is_never_skipped(passed, cli):
    repaint("map.png")
    assert statuses(cli)["subject"] == statuses(cli)["subject"] == "changed"


def test_a_copied_project_does_not_trust_the_originals_files(passed, project, cli, monkeypatch):
    monkeypatch.chdir(shutil.copytree(project, project.with_name("copy")))
    repaint("map.png")
    assert statuses(cli)["subject"] == "changed"


def test_skipped_shots_are_reported_as_such(passed, cli):
    assert cli("test", "--changed").output == "0 passed, 0 failed, 3 skipped as unchanged\n"
    assert cli("test").output == "3 passed, 0 failed\n"


def test_a_swept_picture_of_the_same_name_from_another_folder_reruns(passed, cli):
    edit("a.shots.toml", "time = 1", 'sweep.map = ["map.png"]')
    cli("test"), cli("accept"), cli("test")
    repaint(write("other/map.png", ""))
    edit("a.shots.toml", '["map.png"]', '["other/map.png"]')
    assert statuses(cli)["subject"] == "changed"


def test_a_run_that_skips_everything_loads_no_array_or_picture_library(passed):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = helpers.goldpane("test", "--changed", env=environment)
    assert "3 skipped" in result.stdout
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert imported & {"click", "numpy", "PIL"} == {"click"}
