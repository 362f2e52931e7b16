"""`goldpane test` beside plain moderngl with `image_regression`, and at ten times the work.

Both draw the suite's longhouse under the decay shader at 100 values, on the system's driver.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import GOLDPANE, cost_of, race

from goldpane.gl.inputs import frame_inputs
from goldpane.scene.staging import stage
from goldpane.shader.program import Convention
from goldpane.suite.shots_file import ShotsFile

REPOSITORY = Path(__file__).parents[2]
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest")
SHOTS = """
[shot.longhouse]
size = [{side}, {side}]
hide = ["air*"]
sweep = {{ missing = {values} }}
draw = [{{ model = "longhouse.glb", shader = "decay.glsl" }}]
"""


def write_project(folder: Path, count: int, side: int) -> Path:
    folder.mkdir()
    for source in ("render/models/longhouse.glb", "shaders/decay.glsl"):
        shutil.copy(REPOSITORY / source, folder)
    (folder / "goldpane.toml").touch()
    values = [step / count for step in range(count)]
    (folder / "a.shots.toml").write_text(SHOTS.format(side=side, values=values))
    cost_of([*GOLDPANE, "test"], folder, status=1)
    cost_of([*GOLDPANE, "accept"], folder)
    return folder


def write_plain_tests(folder: Path) -> None:
    """The same meshes and uniforms, ready for upload, so that the plain tests read no glTF."""
    shot = ShotsFile(folder / "a.shots.toml").shot("longhouse")
    job = stage(shot).job
    inputs = frame_inputs(job, Convention.OPENGL, flat=False, clip_control=False)
    inputs |= {"u_model": np.eye(4), "u_mvp": inputs["u_view_projection"]}
    names = ("u_model", "u_mvp", "u_sun_direction", "u_sun_color", "u_ambient")
    scene = {
        "uniforms": {name: inputs[name].T.ravel().tolist() for name in names},
        "colors": [call.base_color for call in job.calls],
        "values": shot.sweep["missing"],
    }
    (folder / "scene.json").write_text(json.dumps(scene))
    arrays = {}
    for index, call in enumerate(job.calls):
        columns = [call.geometry.attributes[name] for name in ("a_position", "a_normal", "a_color")]
        arrays[f"vertices{index}"] = np.hstack(columns).astype("f4")
        arrays[f"indices{index}"] = call.geometry.indices
    np.savez(folder / "meshes.npz", **arrays)
    shutil.copy(Path(__file__).parent / "plain/plain_shots.py", folder / "test_plain.py")
    cost_of([*PYTEST, "-p", "no:goldpane", "--regen-all"], folder)


def against_plain_moderngl(root: Path, rounds: int) -> None:
    usual = write_project(root / "usual", 100, 512)
    write_plain_tests(usual)
    costs = race(
        {
            "plain": ([*PYTEST, "-p", "no:goldpane"], usual),
            "usual": ([*GOLDPANE, "test"], usual),
            "unchanged": ([*GOLDPANE, "test", "--changed"], usual),
            "shots": ([*GOLDPANE, "test"], write_project(root / "many", 1000, 512)),
            "pixels": ([*GOLDPANE, "test"], write_project(root / "large", 100, 1619)),
        },
        rounds,
    )
    plain, ours = costs["plain"].seconds, costs["usual"]
    for name, title, target in (("usual", "100 shots", 4), ("unchanged", "with --changed", 15)):
        seconds = costs[name].seconds
        print(
            f"{title}: goldpane {seconds:.2f} s, plain moderngl {plain:.2f} s: "
            f"{plain / seconds:.1f} times faster (target: {target})"
        )
    for name in ("shots", "pixels"):
        print(
            f"ten times the {name}: {costs[name].seconds / ours.seconds:.1f} times the time "
            f"(target: at most 12); {costs[name].megabytes:.0f} MB against {ours.megabytes:.0f} MB"
        )


def plugin_load(root: Path, rounds: int) -> None:
    folder = root / "unrelated"
    folder.mkdir()
    (folder / "test_nothing.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    commands = {"alone": (PYTEST, folder), "with": ([*PYTEST, "-p", "goldpane"], folder)}
    costs = race(commands, rounds * 10)
    more = costs["with"].seconds / costs["alone"].seconds - 1
    print(f"the plugin in an unrelated pytest run: {more:+.1%} (target: under 5%)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    os.environ["GOLDPANE_DRIVER"] = "system"
    with tempfile.TemporaryDirectory() as name:
        against_plain_moderngl(Path(name), rounds)
        plugin_load(Path(name), rounds)


if __name__ == "__main__":
    main()
