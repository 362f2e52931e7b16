"""Building stages from the GLSL that ships with goldpane, and adding to finished ones."""

import re
from functools import cache
from importlib.resources import files
from string import Template

from goldpane.shader.program import Stage


@cache
def bundled(package: str, name: str) -> str:
    """The text of a shader file inside one of goldpane's packages."""
    return files(package).joinpath(name).read_text(encoding="utf-8")


def filled(package: str, name: str, /, **blanks: str) -> str:
    """A bundled shader file with its ``$blanks`` filled in."""
    return Template(bundled(package, name)).substitute(blanks)


def around_main(stage: Stage, old_main: str, new_main: str) -> Stage:
    """`stage` with its main() renamed to `old_main`, followed by the text `new_main`."""
    renamed = re.sub(r"\bmain\b", old_main, stage.text)
    return Stage(f"{renamed}\n{new_main}", stage.origins)
