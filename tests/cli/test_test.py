"""`goldpane test` and `goldpane accept`, from a first run to a pruned orphan."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from goldpane.image.codec import read_pixels
from goldpane.suite.goldens import Stamp
from tests.helpers import BLOCK, BLOCK_SHOTS, edit, fragment, goldens, goldpane, write

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 3\n"


def append(text):
    with Path("a.shots.toml").open("a") as file:
        file.write(f"\n{text}\n")


def restamp(golden, driver):
    golden.write_bytes(Stamp(driver).onto(read_pixels(golden)))


def test_a_missing_golden_fails_and_is_not_written(project, cli):
    write("block.frag", BLOCK)
    write("render/a.shots.toml", BLOCK_SHOTS.replace("block.frag", "../block.frag"))
    result = cli("test")
    assert result.exit_code == 1
    assert "no golden yet: goldens/render/a/block.png" in result.output
    assert not goldens(project)
    assert Path(".goldpane/.gitignore").read_text() == "*\n"


def test_an_accepted_picture_passes_and_records_its_driver(accepted, cli):
    assert cli("test").output == "1 passed, 0 failed\n"
    assert Image.open(accepted).info["goldpane.driver"] in cli("doctor").output


def test_a_failure_says_what_changed_and_its_command_accepts_it(accepted, cli):
    edit("block.frag", "vec3(1.0)", "vec3(1.0, 0.0, 0.0)")
    result = cli("test")
    assert result.exit_code == 1
    assert "a/block differs from its golden: 64 pixels in 1 region" in result.output
    assert (
        "at (8, 16), 8×8: block.frag, instance 0; (255, 255, 255) became (255, 0, 0)"
        in result.output
    )
    assert "same driver as the golden; block.frag changed since" in result.output
    for kind in ("actual", "expected", "difference"):
        assert read_pixels(Path(f".goldpane/run/{kind}/a/block.png").absolute()).shape == (
            32,
            32,
            4,
        )
    command = shlex.split(result.output.split("intended? ")[1].splitlines()[0])
    assert cli(*command[1:]).exit_code == 0
    assert cli("test").exit_code == 0


def test_a_changed_setting_is_named_as_the_cause(accepted, cli):
    append("uniforms.left = 2")
    assert "the shot's settings changed since" in cli("test").output


def test_a_part_that_is_no_longer_drawn_is_named(project, cli):
    write(
        "a.shots.toml",
        "[shot.a]\ndraw = [{ model = 'cube' }, { model = 'sphere', position = [0, 0, 1] }]",
    )
    cli("test"), cli("accept")
    append("hide = ['sphere']")
    assert "was sphere, instance 0; now " in cli("test").output


def test_another_driver_is_named_only_when_the_picture_fails(accepted, cli):
    restamp(accepted, "GeForce")
    edit("block.frag", "vec3(0.0)", "vec3(gl_FragCoord.x < 1.0 ? 0.004 : 0.0)")
    assert cli("test").output == "1 passed, 0 failed\n"
    edit("block.frag", "left = 8.0", "left = 12.0")
    assert "the driver changed, from GeForce to" in cli("test").output


def test_a_change_within_tolerance_is_listed_and_keeps_the_goldens_bytes(accepted, project, cli):
    before = goldens(project)
    edit("block.frag", "vec3(0.0)", "vec3(gl_FragCoord.x < 1.0 ? 0.004 : 0.0)")
    result = cli("test")
    assert (result.exit_code, "changed within tolerance" in result.output) == (0, True)
    assert cli("accept").exit_code == 0
    assert goldens(project) == before
    edit("a.shots.toml", "[shot.block]", '[shot.block]\ntolerance = "exact"')
    assert cli("test").exit_code == 1


def test_a_golden_that_an_optimiser_rewrote_passes(accepted, cli):
    Image.open(accepted).convert("1").save(accepted)
    assert cli("test").exit_code == 0


def test_a_region_limits_what_is_compared(accepted, cli):
    edit("a.shots.toml", "[shot.block]", "[shot.block]\nregion = [0, 0, 32, 16]")
    append("uniforms.left = 20")
    assert cli("test").exit_code == 0
    edit("a.shots.toml", "32, 16]", "32, 40]")
    assert cli("test").exit_code == 2


def test_one_nan_pixel_fails_with_its_place_and_is_never_accepted(accepted, project, cli):
    before = goldens(project)
    nan = "ivec2(gl_FragCoord.xy) == ivec2(3, 30) ? (left - 8.0) / (left - 8.0) : 0.0"
    edit("block.frag", "vec3(0.0)", f"vec3({nan})")
    result = cli("test")
    assert result.exit_code == 1
    assert "NaN or infinity in 1 pixel\n  first at (3, 1)" in result.output
    assert cli("accept").exit_code == cli("accept", "a/block").exit_code == 1
    assert goldens(project) == before


def test_a_blank_frame_is_accepted_only_if_the_shot_says_so(project, cli):
    write("block.frag", "void main() { discard; }")
    write("a.shots.toml", BLOCK_SHOTS)
    assert "is blank" in cli("test").output
    assert (cli("accept").exit_code, goldens(project)) == (1, {})
    edit("a.shots.toml", "[shot.block]", "[shot.block]\nblank = true")
    cli("test"), cli("accept")
    assert cli("test").exit_code == 0
    write("block.frag", BLOCK)
    assert "is said to be blank" in cli("test").output


def test_same_as_and_differs_from_need_no_golden_and_can_fail(accepted, project, cli):
    append("[shot.same]\nlike = 'block'\nsame_as = 'block'\nuniforms.left = 8")
    append("[shot.other]\nlike = 'block'\ndiffers_from = 'block'\nuniforms.tint = '#ff0000'")
    assert cli("test").output == "3 passed, 0 failed\n"
    edit("a.shots.toml", "left = 8", "left = 9")
    edit("a.shots.toml", "#ff0000", "#ffffff")
    output = cli("test").output
    assert "a/same should be the same as block" in output
    assert "a/other should differ from block" in output
    assert (cli("accept").exit_code, list(goldens(project))) == (1, ["a/block.png"])


def test_accept_takes_a_picture_a_sweep_or_a_glob(accepted, project, cli):
    append("[shot.slide]\nlike = 'block'\nsweep.left = [1, 2.5]\n[shot.extra]\nlike = 'block'")
    cli("test")
    assert cli("accept", "a/slide[left=2.5]").output.count("wrote") == 1
    assert cli("accept", "slide").output.count("wrote") == 1
    assert set(goldens(project)) == {"a/block.png", "a/slide[left=1].png", "a/slide[left=2.5].png"}
    assert cli("accept", "a/ex*").output.count("wrote") == 1
    misspelt = cli("accept", "a/blok")
    assert (misspelt.exit_code, "'a/block'?" in misspelt.stderr) == (2, True)


def test_awkward_names_get_a_golden_each_inside_goldens(accepted, project, cli):
    for name in ("Block", "../../up", "a/b", "+x", "-x"):
        append(f"[shot.'{name}']\nlike = 'block'")
    cli("test"), cli("accept")
    assert len({name.lower() for name in goldens(project)}) == 6
    assert all(name.count("/") == 1 for name in goldens(project))
    assert cli("test").output == "6 passed, 0 failed\n"


def test_orphans_are_listed_and_pruned_only_on_request(accepted, project, cli):
    write("b.shots.toml", BLOCK_SHOTS)
    cli("test"), cli("accept")
    edit("a.shots.toml", "shot.block", "shot.renamed")
    assert (
        "1 orphan, which no shot or test asks for:\n  goldens/a/block.png"
        in cli("test", "a.shots.toml").output
    )
    cli("accept")
    assert accepted.exists()
    cli("accept", "--prune")
    assert set(goldens(project)) == {"a/renamed.png", "b/block.png"}


def test_a_golden_is_not_pruned_if_its_shot_came_back_or_its_file_is_broken(accepted, cli):
    edit("a.shots.toml", "shot.block", "shot.renamed")
    cli("test")
    edit("a.shots.toml", "shot.renamed", "shot.block")
    cli("accept", "--prune")
    append("[[oops")
    assert "orphan" not in cli("test").output
    cli("accept", "--prune")
    assert accepted.exists()


def test_an_lfs_pointer_is_named_and_never_overwritten(accepted, cli):
    edit("block.frag", "left = 8.0", "left = 2.0")
    cli("test")
    accepted.write_text(LFS_POINTER)
    for command in ("accept", "test"):
        result = cli(command)
        assert (result.exit_code, "git lfs pull" in result.output) == (2, True)
    assert accepted.read_text() == LFS_POINTER


def test_a_cut_golden_is_bad_input(accepted, cli):
    accepted.write_bytes(accepted.read_bytes()[:-30])
    result = cli("test")
    assert (result.exit_code, "goldens/a/block.png" in result.output) == (2, True)


def test_broken_shots_are_each_reported_and_the_rest_run(accepted, cli):
    fragment("vec4(oops)")
    append("[shot.typo]\nsise = 1\n[shot.bad]\ndraw = [{ shader = 'shader.frag' }]")
    write("b.shots.toml", "[shot")
    result = cli("test", "--json")
    statuses = {entry["name"]: entry["status"] for entry in json.loads(result.stdout)["results"]}
    assert result.exit_code == 2
    assert statuses == {"a/block": "passed", "a/typo": "error", "a/bad": "error", "b": "error"}


def test_it_runs_the_same_from_any_folder(accepted, project, cli, monkeypatch):
    (project / "deep").mkdir()
    monkeypatch.chdir(project / "deep")
    assert cli("test").exit_code == 0
    monkeypatch.chdir(project.parent)
    assert cli("test", "project/a.shots.toml").exit_code == 0


@pytest.mark.parametrize("command", [["test"], ["test", "gone.shots.toml"], ["accept"]])
def test_having_nothing_to_do_is_no_pass(project, cli, command):
    result = cli(*command, "--json")
    assert result.exit_code == 2
    assert json.loads(result.stdout)


def test_two_runs_at_once_leave_one_whole_run(accepted, project):
    append("[shot.slide]\nlike = 'block'\nsweep.left = [1, 2, 3, 4, 5, 6]")
    command = [sys.executable, "-m", "goldpane", "test"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait(60) for run in runs] == [1, 1]
    assert goldpane("accept").returncode == 0
    assert len(goldens(project)) == 7
    assert not list(project.glob(".goldpane/running-*"))


@pytest.mark.parametrize("signal_action", ["SIG_IGN", "SIG_DFL"], ids=["disk full", "killed"])
def test_accept_cut_short_leaves_the_old_golden_whole(accepted, project, cli, signal_action):
    before = goldens(project)
    edit("block.frag", "left = 8.0", "left = 2.0")
    cli("test")
    # Past this size a write fails as on a full disk or, with the signal's default action, kills.
    script = (
        "import resource, signal; from goldpane.cli import main;"
        f"signal.signal(signal.SIGXFSZ, signal.{signal_action});"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); main(['accept'])"
    )
    result = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    assert result.returncode == (2 if signal_action == "SIG_IGN" else -25)
    assert goldens(project) == before
    assert cli("accept").exit_code == 0
    assert np.array_equal(read_pixels(accepted)[20, 3], [255] * 4)
