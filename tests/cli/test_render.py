import json
from pathlib import Path

from tests.helpers import BLOCK, BLOCK_SHOTS, fragment, write


def test_each_shot_is_written_and_nothing_is_judged(project, cli):
    write("block.frag", BLOCK)
    write("a.shots.toml", BLOCK_SHOTS + "[shot.slide]\nlike = 'block'\nsweep.left = [0, 0.5]")
    assert cli("render", "a.shots.toml", "--out", "out/deep").exit_code == 0
    names = {path.name for path in Path("out/deep").iterdir()}
    assert names == {"block.png", "slide[left=0].png", "slide[left=0.5].png"}
    assert not Path("goldens").exists()

    result = cli("render", "a.shots.toml", "--out", "one", "--shot", "block", "--json")
    assert json.loads(result.stdout)["written"] == ["one/block.png"]
    misspelt = cli("render", "a.shots.toml", "--out", "one", "--shot", "blok")
    assert (misspelt.exit_code, "'block'?" in misspelt.stderr) == (2, True)


def test_a_broken_shot_is_reported_and_the_others_are_written(project, cli):
    fragment("vec4(oops)")
    fragment("vec4(zero / zero)", "uniform float zero = 0.0;", "nan.frag")
    write(
        "a.shots.toml",
        "shot.bad.draw = [{ shader = 'shader.frag' }]\nshot.nan.draw = [{ shader = 'nan.frag' }]",
    )
    result = cli("render", "a.shots.toml", "--out", "out")
    assert result.exit_code == 2
    assert "bad could not be rendered: shader.frag:4:" in result.stderr
    assert "nan has NaN or infinity" in result.stderr
    assert [path.name for path in Path("out").iterdir()] == ["nan.png"]
