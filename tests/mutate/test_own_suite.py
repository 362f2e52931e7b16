"""The shots in render/ run all of the decay and pane shaders, and notice every fault in them."""

import shutil

import pytest

from goldpane.mutate.exemptions import exemptions_in
from goldpane.mutate.mutant import Source
from goldpane.mutate.survey import survey


@pytest.mark.parametrize("name", ["decay", "window_pane"])
def test_the_mutants_that_survive_are_just_those_exempted_with_a_reason(name, project, repository):
    for folder in ("render", "shaders", "goldens"):
        shutil.copytree(repository / folder, project / folder)
    shaders = sorted(project.glob(f"shaders/{name}.*"))
    exemptions = {path: exemptions_in(Source(path, path.read_text())) for path in shaders}
    # The exempt are tried too, so that no comment can hide a mutant which the shots do catch.
    for path in shaders:
        path.write_text(path.read_text().replace("no-mutate", "exempt"))

    found = survey([*project.glob(f"render/{name}*.shots.toml"), *shaders])

    assert [file.source.path for file in found.files] == shaders
    assert not found.uncounted
    for file in found.files:
        assert file.counts
        assert (file.missed_lines, file.partial_lines) == ([], [])
    assert found.caught > 10 * len(shaders)
    for trial in found.trials:
        mutant = trial.mutant
        reasons = [each.reason for each in exemptions[mutant.source.path] if each.covers(mutant)]
        assert any(reasons) == trial.has_survived, (mutant.source.path.name, mutant.after)
