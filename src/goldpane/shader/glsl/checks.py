"""Mistakes in wiring GLSL up, of which the driver would say nothing."""

import re
from collections.abc import Mapping
from itertools import takewhile

from goldpane.errors import GoldpaneError, suggest
from goldpane.shader import inputs
from goldpane.shader.glsl.declarations import uniforms_in, variables_in
from goldpane.shader.glsl.source import Line, text_of
from goldpane.shader.program import Origin, ShaderError


def check_bindings(bind: Mapping[str, str], text: str, name: str) -> None:
    known = inputs.ATTRIBUTES | inputs.UNIFORMS
    words = set(re.findall(r"\w+", text))
    for own_name, source in bind.items():
        if source not in known:
            raise GoldpaneError(f"bind: there is no input '{source}'", suggest(source, known))
        if not words.issuperset(re.findall(r"[^\W\d]\w*", own_name)):
            declared = [*uniforms_in(text), *variables_in(text, "in|attribute|varying")]
            raise GoldpaneError(
                f"bind: {name} declares no '{own_name}'",
                suggest(own_name, (item.name for item in declared if item.name[:3] != "gp_")),
            )


def check_varyings(vertex: list[Line], fragment: list[Line]) -> None:
    """Mesa 26 links a fragment input that no vertex output feeds, and gives it zeros."""
    written = set(re.findall(r"\w+", text_of(vertex)))
    for item in variables_in(text_of(fragment), "in|varying"):
        uses = [line.origin for line in fragment if re.search(rf"\b{item.name}\b", line.text)]
        is_fed = item.name in written or "location" in item.qualifiers
        # Under an #if, it is for the driver to say whether the input is there at all.
        if not is_fed and len(uses) > 1 and uses[0] and not _is_conditional(uses[0], fragment):
            outputs = (output.name for output in variables_in(text_of(vertex), "out|varying"))
            problem = f"the vertex stage has no output '{item.name}'"
            raise ShaderError.at(uses[0], problem, suggest(item.name, outputs))


def _is_conditional(origin: Origin, lines: list[Line]) -> bool:
    before = text_of(list(takewhile(lambda line: line.origin != origin, lines)))
    return len(re.findall(r"#\s*if", before)) > len(re.findall(r"#\s*endif", before))
