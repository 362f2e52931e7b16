"""The manual's examples run as they are written, and it names all that the command offers."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import unquote

import click
import pytest

from goldpane.cli import COMMANDS, main
from tests.helpers import edit, write

REPOSITORY = Path(__file__).parent.parent
PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def blocks(page, language):
    text = (REPOSITORY / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def options_of(name):
    command = main.get_command(click.Context(main), name)
    commands = [command, *getattr(command, "commands", {}).values()]
    words = {
        word for each in commands for p in each.params for word in (*p.opts, *p.secondary_opts)
    }
    return {word for word in words if word.startswith("--")}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_examples_parse(page):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", prose(page)):
        file, _, anchor = target.partition("#")
        linked = page.parent / unquote(file) if file else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), target
    for example in blocks(page, "toml"):
        tomllib.loads(example)
    for example in blocks(page, "python"):
        compile(example, page.name, "exec")


def test_the_readme_lists_every_page():
    readme = prose(PAGES[0])
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_and_the_command_have_the_same_options(name):
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    offered = options_of(name)
    assert {option for option in offered if not re.search(rf"{option}\b", manual)} == set()
    uses = re.findall(rf"goldpane {name}\b([^`\n|&]*)", manual)
    assert set(re.findall(r"--[\w-]+", " ".join(uses))) <= offered | {"--help"}


def test_the_first_run_then_a_change_caught_and_accepted(project, cli):
    write("project.godot", "")
    write("glow.gdshader", "shader_type spatial;\nvoid fragment() { ALBEDO = vec3(UV, 0.0); }")
    lines = blocks("docs/testing.md", "console")[0].splitlines()
    assert [cli(*line.split()[2:]).exit_code for line in lines] == [0, 1, 0, 0]

    edit("glow.gdshader", "0.0", "0.2")
    failure = cli("test")
    assert failure.exit_code == 1
    assert "glow.gdshader changed since" in failure.stdout
    assert cli(*shlex.split(failure.stdout.split("intended? goldpane")[1].splitlines()[0])).output
    assert cli("test").exit_code == 0


def test_the_examples_of_a_shots_file_and_of_a_test_run(project):
    for folder in ("shaders", "render/models"):
        shutil.copytree(REPOSITORY / folder, folder)
    write("render/example.shots.toml", blocks("docs/shots.md", "toml")[0])
    write("render/test_example.py", blocks("docs/python.md", "python")[0])
    for flags in (["--regen-all"], []):
        run = subprocess.run([sys.executable, "-m", "pytest", *flags], capture_output=True)
        assert b"3 passed" in run.stdout
    assert len(list(project.glob("goldens/**/*.png"))) == 2


def test_the_example_of_comparing_holds():
    exec(blocks("docs/comparing.md", "python")[0], {})
