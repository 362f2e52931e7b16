"""Godot's paths to the files of a project."""

from pathlib import Path

from goldpane.files import absolute, exists
from goldpane.project import Project
from goldpane.shader.program import ReadText

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga")


def project_file(path: Path) -> Path | None:
    """The project.godot that the file at `path` belongs to."""
    return next(filter(exists, (folder / "project.godot" for folder in path.parents)), None)


def is_picture(path: Path) -> bool:
    """Godot also has textures that only it can make, such as noise and gradients."""
    return path.suffix.lower() in _PICTURE_SUFFIXES and exists(path)


def locate(written: str, referrer: Path, read: ReadText) -> Path:
    """The file meant by a `res://`, `uid://` or relative path that is written in `referrer`."""
    if not written.startswith(("res://", "uid://")):
        return absolute(written, referrer.parent)
    settings = project_file(referrer)
    root = settings.parent if settings else Project.around(referrer).root
    if written.startswith("uid://"):
        for sidecar in sorted(root.rglob("*.gdshaderinc.uid")):
            if read(sidecar).strip() == written:
                return sidecar.with_suffix("")
    return absolute(written.removeprefix("res://").lstrip("/"), root)
