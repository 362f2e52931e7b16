import json

import pytest


@pytest.fixture
def sweep(project, cli):
    """Runs `goldpane sweep ARGS… --json` with small frames, and gives what it printed."""

    def run(*args, size="32x24"):
        result = cli("sweep", *args, "--size", size, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run
