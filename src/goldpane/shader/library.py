"""The GLSL that the front ends share."""

import posixpath
import re
from functools import cache

from goldpane.shader.stages import bundled

_INCLUDE = re.compile(r'^#include "(.+)"\n', re.MULTILINE)


@cache
def library_text(name: str) -> str:
    """The file `name` under this package, with what it includes written out in place."""

    def included(directive: re.Match[str]) -> str:
        beside = posixpath.join(posixpath.dirname(name), directive[1])
        return library_text(posixpath.normpath(beside))

    return _INCLUDE.sub(included, bundled(__package__, name))
