"""File names for pictures. Any name works, and two names never share a file.

The scheme is part of the format: users' goldens are stored under it.
"""

import hashlib
import re
import unicodedata
from collections.abc import Collection

# What Windows, macOS or Linux cannot store, and the characters that the escapes themselves use.
_UNSTORABLE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*%\ud800-\udfff]|^[. ]|[. ]$|~(?=[0-9a-f]{12}$)')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


def storable(name: str, siblings: Collection[str] = (), longest: int = 160) -> str:
    """`name` as the stem of a file, in a folder that also holds `siblings`.

    Common file systems ignore case and how accents are composed. Of names that differ only so, the
    plainest keeps its spelling, and the others get a suffix.
    """
    stem = _UNSTORABLE.sub(lambda found: _escaped(found[0]), name)
    if _WINDOWS_DEVICE.match(stem):
        stem = _escaped(stem[0]) + stem[1:]
    folded = fold(name)
    has_twin = name != folded and any(other != name and fold(other) == folded for other in siblings)
    if has_twin or not stem or len(stem.encode()) > longest:
        start = stem.encode()[:longest].decode(errors="ignore")
        return f"{start}~{hashlib.sha256(name.encode(errors='surrogatepass')).hexdigest()[:12]}"
    return stem


def fold(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())


def _escaped(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode(errors="surrogatepass"))
