"""The plugin, in pytest runs of its own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import BLOCK, BLOCK_SHOTS, edit, goldens, write

PREAMBLE = """
import numpy as np, pytest
from PIL import Image
from goldpane import Draw, render

def grey(level, size=16):
    return np.full((size, size), level, np.uint8)
"""


@pytest.fixture
def run(project):
    def run_pytest(*args):
        command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", "-q", *args]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    return run_pytest


def write_tests(text, name="test_look.py"):
    write(name, PREAMBLE + text.replace("\n        ", "\n"))


def test_goldens_are_named_after_file_class_and_id(run, project, cli):
    write("checks/block.frag", BLOCK)
    write("checks/a.shots.toml", BLOCK_SHOTS)
    write_tests(
        """
        def test_render(golden):
            golden.check(render(Draw(shader="block.frag"), size=(32, 32)))

        class TestKinds:
            def test_several(self, golden, tmp_path):
                Image.fromarray(grey(3)).save(tmp_path / "p.png")
                golden.check(grey(1))
                golden.check(Image.fromarray(grey(2)))
                golden.check(tmp_path / "p.png", name="side")

        @pytest.mark.parametrize("axis", ["+x", "-x", "X", "x", "a/b"])
        def test_axis(golden, axis):
            golden.check(grey(ord(axis[0])))
        """,
        "checks/test_look.py",
    )
    assert "8 failed" in run().stdout
    assert not goldens(project)
    assert cli("accept").exit_code == 0
    names = set(goldens(project))
    assert len({name.lower() for name in names}) == 10
    assert names > {
        "checks/a/block.png",
        "checks/test_look/test_render.png",
        "checks/test_look/TestKinds/test_several.png",
        "checks/test_look/TestKinds/test_several.2.png",
        "checks/test_look/TestKinds/test_several.side.png",
        "checks/test_look/test_axis[+x].png",
    }
    again = run()
    assert (again.returncode, "orphan" in again.stdout) == (0, False)
    assert run("checks/test_look.py::test_axis[X]").returncode == 0
    assert "orphan" not in cli("test").output


def test_the_regeneration_flags_rewrite_only_what_fails(run, project):
    write_tests(
        """
        def test_moves(golden):
            golden.check(grey(100))

        def test_drifts(golden):
            picture = grey(50)
            picture[0, 0] += 0
            golden.check(picture)
        """
    )
    assert "2 failed" in run("--force-regen").stdout
    before = goldens(project)
    edit("test_look.py", "grey(100)", "grey(200)")
    edit("test_look.py", "+= 0", "+= 1")
    assert run("--regen-all").returncode == 0
    after = goldens(project)
    assert [name for name in before if before[name] != after[name]] == ["test_look/test_moves.png"]


def test_regenerating_refuses_nan_blank_frames_and_lfs_pointers(run, project):
    write("nothing.frag", "void main() { discard; }")
    write("nan.frag", "uniform float z = 0.0; void main() { gl_FragColor = vec4(z / z); }")
    write("a.shots.toml", "shot.nan.draw = [{ shader = 'nan.frag' }]")
    pointer = write(
        "goldens/test_look/test_pointer.png", "version https://git-lfs.github.com/spec/v1"
    )
    write_tests(
        """
        def test_blank(golden):
            golden.check(render(Draw(shader="nothing.frag")))

        def test_nan_array(golden):
            golden.check(np.full((4, 4), np.nan))

        def test_pointer(golden):
            golden.check(grey(1))
        """
    )
    before = pointer.read_bytes()
    result = run("--regen-all")
    assert "4 failed" in result.stdout
    assert "git lfs pull" in result.stdout
    assert goldens(project) == {"test_look/test_pointer.png": before}


def test_a_renamed_test_leaves_an_orphan_and_selection_prunes_nothing_live(run, project, cli):
    write_tests(
        "".join(f"\ndef test_{name}(golden):\n    golden.check(grey(9))\n" for name in "abc")
    )
    run("--regen-all")
    edit("test_look.py", "test_c", "test_d")
    listing = run("-k", "test_a").stdout
    assert "1 orphan" in listing
    assert "goldens/test_look/test_c.png" in listing
    cli("accept", "--prune")
    assert set(goldens(project)) == {"test_look/test_a.png", "test_look/test_b.png"}


def test_failures_on_two_workers_make_one_run(run, project):
    write("block.frag", BLOCK)
    write("a.shots.toml", BLOCK_SHOTS + "[shot.slide]\nlike = 'block'\nsweep.left = [1, 2, 3]")
    assert "4 failed" in run("-n", "2").stdout
    assert len(json.loads(Path(".goldpane/run/results.json").read_text())["results"]) == 4
    assert len(list(Path(".goldpane/run/actual/a").iterdir())) == 4


def test_an_expected_failure_is_not_offered_for_accepting(run, project, cli):
    write_tests("\ndef test_known(golden):\n    golden.check(grey(10))\n")
    run("--regen-all")
    before = goldens(project)
    write_tests("\n@pytest.mark.xfail\ndef test_known(golden):\n    golden.check(grey(99))\n")
    assert run().returncode == 0
    cli("accept")
    assert goldens(project) == before


def test_an_unrelated_run_loads_nothing_heavy_and_writes_nothing(run, project):
    write(
        "test_plain.py",
        """
        import sys

        def test_light():
            assert "goldpane.pytest_plugin" in sys.modules
            assert not {"numpy", "PIL", "moderngl", "msgspec"} & set(sys.modules)
        """,
    )
    assert run("-p", "no:regressions").returncode == 0
    assert not Path(".goldpane").exists()
