import pytest

from tests.helpers import BLOCK, BLOCK_SHOTS, write


@pytest.fixture
def accepted(project, cli):
    """A project whose one shot, a white block on black, has its golden."""
    write("block.frag", BLOCK)
    write("a.shots.toml", BLOCK_SHOTS)
    assert cli("test").exit_code == 1
    assert cli("accept").exit_code == 0
    return project / "goldens/a/block.png"
