import json
from pathlib import Path

from goldpane.mutate.faults import mutants_of
from goldpane.mutate.mutant import Source
from tests.helpers import write

ONE_SHOT = """
    [defaults]
    size = [8, 8]
    [shot.only]
    draw = [{{ {draw} }}]
"""


def mutants(text, name="x.frag", fault=None):
    found = mutants_of(Source(Path(name), text))
    return [mutant for mutant in found if fault in (None, mutant.fault)]


def afters(statements, fault=None, name="x.frag"):
    """Each mutant of one line of a function."""
    return [each.after for each in mutants(f"void main() {{\n{statements}\n}}", name, fault)]


def accepted(cli, shots):
    write("x.shots.toml", shots)
    result = cli("test")
    assert result.exit_code in (0, 1), result.output
    assert cli("accept").exit_code == 0


def one_shot(cli, name, text, keys=""):
    """A passing suite whose one shot, of 64 pixels, draws this shader."""
    write(name, text)
    accepted(cli, ONE_SHOT.format(draw=f'shader = "{name}"{keys}'))


def mutate(cli, *args):
    result = cli("mutate", "--json", *args)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def counted_lines(cli, name=None):
    """The hits and branches of each counted line, by its text."""
    not_counted = mutate(cli, "--coverage")["not_counted"]
    assert not not_counted, not_counted
    files = json.loads(Path(".goldpane/coverage.json").read_text())["files"]
    (file,) = [each for each in files if name in (None, each["file"])]
    lines = [line for line in file["lines"] if line["hits"] is not None]
    return {line["text"].strip(): (line["hits"], *line["branches"]) for line in lines}
