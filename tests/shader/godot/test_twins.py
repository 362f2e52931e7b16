"""The suite in render/ fails on the faulty Godot shaders, as it does on their GLSL twins."""

import json
import shutil
import tomllib

import pytest


def run_with_faulty(name, project, repository, cli):
    for folder in ("render", "shaders", "goldens"):
        shutil.copytree(repository / folder, project / folder)
    shutil.copy(f"shaders/faulty/{name}.gdshader", f"shaders/{name}.gdshader")
    result = cli("test", f"render/{name}_godot.shots.toml", "--json")
    assert result.exit_code == 1
    results = json.loads(result.stdout)["results"]
    failed = [entry for entry in results if entry["status"] != "passed"]
    return result.output, {entry["name"].rpartition("/")[2]: entry["details"] for entry in failed}


def test_the_pane_that_reads_the_batchs_matrix_fails_and_is_warned_of(project, repository, cli):
    output, failures = run_with_faulty("window_pane", project, repository, cli)
    assert "air_panes" in " ".join(failures["north_without_panes"])
    assert "south_without_panes" not in failures
    assert "window_pane.gdshader:8: in fragment(), MODEL_MATRIX is the whole batch's" in output


def test_a_rank_equal_to_missing_must_stay(project, repository, cli):
    _, failures = run_with_faulty("decay", project, repository, cli)
    assert "valve_wheel" in " ".join(failures["wall[missing=0.5]"])


@pytest.mark.parametrize("name", ["decay", "window_pane"])
def test_the_twins_have_the_same_shots(name, repository):
    glsl, godot = (
        tomllib.loads((repository / f"render/{name}{suffix}.shots.toml").read_text())["shot"]
        for suffix in ("", "_godot")
    )
    for shot in (*glsl.values(), *godot.values()):
        shot.pop("draw", None)
    assert glsl == godot
