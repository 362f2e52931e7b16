import runpy

import pytest
from click.testing import CliRunner

from goldpane import audit_level
from goldpane.image.codec import read_pixels
from goldpane.town import build, harbour

HAMLET = "size = [1, 1]\ndistricts = [{ name = 'Hamlet', look = 'house', kinds = ['cottage'] }]\n"
WELL_IN_THE_ROAD = HAMLET + "bend = 0\nlandmarks = [{ piece = 'well', at = [18, 0] }]\n"


@pytest.fixture
def script(repository, project):
    def run(name, *args):
        main = runpy.run_path(str(repository / f"scripts/{name}.py"))["main"]
        return CliRunner().invoke(main, args, catch_exceptions=False)

    return run


@pytest.fixture
def generate(script, project):
    def run(text, *args, out="town"):
        (project / "spec.toml").write_text(text)
        return script("generate_town", "spec.toml", "--out", out, *args)

    return run


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_build_leaves_a_clean_level_and_its_preview(generate, project):
    result = generate(HAMLET, out="ma ville é")
    assert result.exit_code == 0
    assert "ma ville é/level.json" in result.output
    assert audit_level(project / "ma ville é/level.json").findings == ()
    assert read_pixels(project / "ma ville é/preview.png")[..., :3].std() > 20


def test_the_same_seed_gives_the_same_files_and_another_seed_others(generate, project):
    for out, seed in (("a", "5"), ("b", "5"), ("c", "-5")):
        generate(HAMLET, "--seed", seed, "--no-preview", out=out)
    assert contents(project / "a") == contents(project / "b")
    assert (project / "a/level.json").read_text() != (project / "c/level.json").read_text()


def test_a_build_is_reused_until_its_inputs_or_its_files_change(generate, project, monkeypatch):
    def is_cached(text=HAMLET, seed="1"):
        return "(cached)" in generate(text, "--seed", seed, "--no-preview").output

    assert [is_cached(), is_cached()] == [False, True]
    for name in ("level/ground.glb", "build.json"):
        (project / "town" / name).write_bytes(b"\xff")
        assert not is_cached()
    monkeypatch.setattr(build, "_source_digest", lambda: "another generator")
    assert not is_cached()
    assert not is_cached(seed="2")
    assert not is_cached(HAMLET + "fences = 0", seed="2")


def test_a_build_with_no_preview_leaves_none_of_an_earlier_town(generate, project):
    generate(HAMLET)
    generate(HAMLET, "--seed", "2", "--no-preview")
    assert not (project / "town/preview.png").exists()


def test_a_fault_that_may_not_be_dropped_fails_the_build_and_caches_nothing(generate, project):
    result = generate(WELL_IN_THE_ROAD)
    assert result.exit_code == 1
    for words in ("in-the-road", "well-1", "(18", "Hamlet", "Another seed usually clears it"):
        assert words in result.stderr
    assert not (project / "town").exists()


def test_a_failed_build_leaves_the_last_good_one_alone(generate, project):
    generate(HAMLET, "--no-preview")
    before = contents(project / "town")
    assert generate(WELL_IN_THE_ROAD).exit_code == 1
    assert contents(project / "town") == before


def test_a_spec_out_of_range_gets_status_2(generate):
    result = generate("road_width = 40")
    assert result.exit_code == 2
    assert "spec.toml: road_width" in result.stderr


def test_the_fuzz_prints_a_spec_and_seed_that_reproduce_its_failure(script, generate, monkeypatch):
    monkeypatch.setattr(harbour, "SEA_LEVEL", 2.0)
    found = script("fuzz_towns", "--first", "8", "--count", "1")
    assert found.exit_code == 1
    spec, _, command = found.output.partition("town.toml:")[2].partition("Then:")
    assert "--seed 8" in command
    again = generate(spec, "--seed", "8")
    assert again.exit_code == 1
    assert "not-resting: pontoon-1" in again.stderr
    assert again.stderr.removeprefix("error: ") in found.output
