"""Pictures of a level: a preview, a plan with the findings on it, and a close-up of each."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from goldpane.audit.finding import Audit, Finding
from goldpane.audit.level import Level
from goldpane.audit.rules import RULES
from goldpane.audit.space import UP, Space
from goldpane.errors import GoldpaneError
from goldpane.files import write_atomic
from goldpane.geometry.arrays import Floats
from goldpane.geometry.projection import Lens, look_at, projection
from goldpane.geometry.transform import normalized
from goldpane.gltf.model import Model, Node
from goldpane.image.codec import encode_png
from goldpane.project import Project
from goldpane.scene.api import Draw, render
from goldpane.scene.picture import Picture

MOST_CLOSE_UPS = 100
_CLOSE_UP_SIZE, _PLAN_SIDE = (640, 480), 1280
_FROM = normalized(np.array([1, 0.8, 1.5]))
_LIGHT: dict[str, Any] = {"ambient": {"energy": 0.45}, "sun": {"energy": 0.8}}
_PIECE_INKS = ("#ffd21f", "#22d3ee")
_SEVERITY_INKS = {"error": "#e5232e", "warning": "#c77700"}
_CLOSE_UP_NAME = re.compile(rf"\d+-({'|'.join(RULES)})\.png")


def render_level(level: Level, **keys: Any) -> Picture:
    """The whole level, seen from above one corner. Takes a shot's keys, as `render` does."""
    return render(draws_of(level, range(len(level.placements))), **(_LIGHT | keys))


def draws_of(level: Level, placements: Iterable[int]) -> list[Draw]:
    """Those placements, with one batch for the copies of each model."""
    copies = defaultdict(list)
    for number in placements:
        piece = level.placements[number].piece
        copies[piece.ranked, piece.model].append(number)
    nodes: defaultdict[bool, list[Node]] = defaultdict(list)
    for (ranked, model), numbers in copies.items():
        for node in model.nodes:
            instances = (level.matrices[numbers, None] @ node.placements).reshape(-1, 4, 4)
            nodes[ranked].append(replace(node, matrix=np.eye(4), instances=instances))
    return [Draw(Model(level.name, tuple(own)), ranked=ranked) for ranked, own in nodes.items()]


def default_folder(level: Level) -> Path:
    project = Project.around(level.origin.path if level.origin else Path.cwd())
    return project.make_results_folder() / "audit" / level.name


def write_pictures(
    level: Level, audit: Audit, result: dict[str, Any], folder: Path, warn: Callable[[str], None]
) -> dict[str, Any]:
    """Write the pictures, and `result` with their names as `findings.json`. Returns that."""
    entries = [entry | {"picture": None} for entry in result["findings"]]
    result = result | {"findings": entries, "level": level.name, "plan": None}
    space = Space(level)
    numbered = sorted(enumerate(audit.findings, 1), key=lambda item: item[1].severity)
    if len(numbered) > MOST_CLOSE_UPS:
        warn(f"only the first {MOST_CLOSE_UPS} findings get a close-up; --rule chooses others")
    try:
        if space.has_faces.any():
            result["plan"] = _save(plan(level, space, audit.findings), folder / "plan.png")
        for number, finding in numbered[:MOST_CLOSE_UPS] if result["plan"] else ():
            path = folder / f"{number}-{finding.rule}.png"
            entries[number - 1]["picture"] = _save(close_up(level, space, finding), path)
    except GoldpaneError as error:
        # The verdict needs no GL, and stands without its pictures.
        warn(f"the pictures could not be drawn: {error}")
    write_atomic(folder / "findings.json", (json.dumps(result, indent=2) + "\n").encode())
    current = {entry["picture"] for entry in entries}
    for path in folder.iterdir():
        if _CLOSE_UP_NAME.fullmatch(path.name) and path.name not in current:
            with suppress(OSError):
                path.unlink()
    return result


def plan(level: Level, space: Space, findings: Iterable[Finding]) -> Image.Image:
    """From straight above, north (-Z) up, with roads, districts and the findings by number."""
    findings = list(findings)
    solid = space.has_faces
    points = np.concatenate([space.low[solid], space.high[solid], *([f.at] for f in findings)])
    low, high = points.min(axis=0), points.max(axis=0)
    span = (high - low)[::2] + 0.08 * max((high - low)[::2].max(), 1)
    size = np.ceil(span / span.max() * _PLAN_SIDE).astype(int)
    centre, zoom = (low + high) / 2, _PLAN_SIDE / span.max()
    eye = np.array([centre[0], high[1] + 1, centre[2]])
    camera = {"eye": eye, "target": eye - UP, "ortho": size[1] / zoom, "far": eye[1] - low[1] + 1}
    image = Image.fromarray(render_level(level, size=size, camera=camera).pixels).convert("RGB")
    pen = ImageDraw.Draw(image)

    def on_plan(places: Any) -> list[tuple[float, float]]:
        pixels = (np.asarray(places)[:, [0, -1]] - centre[::2]) * zoom + size / 2
        return [(x, y) for x, y in pixels.clip(-10_000, 10_000).tolist()]

    for road in level.roads:
        pen.line(on_plan(road.points), "#ffd21f")
    for district in level.districts:
        outline = on_plan(district.outline)
        pen.polygon(outline, outline="white")
        x, y = np.mean(outline, axis=0)
        _label(pen, x, y, district.name, "white")
    for number, finding in reversed(list(enumerate(findings, 1))):
        [(x, y)] = on_plan([finding.at])
        pen.circle((x, y), 11, _SEVERITY_INKS[finding.severity], "white", 2)
        pen.text((x, y), str(number), "white", anchor="mm", font_size=12)
    return image


def close_up(level: Level, space: Space, finding: Finding) -> Image.Image:
    """The finding's point, ringed, with its pieces outlined through whatever hides them."""
    at = np.array(finding.at)
    ids = set() if finding.rule == "roads-joined" else set(finding.placements)
    own = [number for number, each in enumerate(level.placements) if each.id in ids]
    distances = np.linalg.norm(at.clip(space.low, space.high) - at, axis=1)
    own = sorted(own, key=lambda number: distances[number])[:2]
    sizes = np.linalg.norm(space.high[own] - space.low[own], axis=1)
    if finding.facing:
        reach = float(np.clip(1.3 * sizes.min(), 0.5, 3))
    else:
        reach = float(np.clip(1.2 * sizes.max(), 3, 25)) if own else 40.0
    # Faces are seen from in front; a gap under a foot, from low down.
    side = normalized(_FROM * (1, 0.6, 1)) if finding.rule == "not-resting" else _FROM
    if finding.facing:
        side = normalized(finding.facing + 0.5 * _FROM)
    eye, lens = at + 1.2 * reach * side, Lens(near=reach / 20, far=4000, fov=60)
    camera = {"eye": eye, "target": at, "near": lens.near, "fov": lens.fov}

    def draw(placements: Iterable[int], background: str) -> Image.Image:
        draws = draws_of(level, placements)
        keys = {"size": _CLOSE_UP_SIZE, "camera": camera, "background": background}
        return Image.fromarray(render(draws, **keys, **_LIGHT).pixels)

    image = draw(np.flatnonzero(distances <= max(6 * reach, distances.min())), "#303840")
    pen = ImageDraw.Draw(image)
    if finding.rule in ("in-the-road", "roads-joined"):
        view = projection(lens, image.width / image.height) @ look_at(eye, at, UP)
        for line in _kerb_lines(level, view):
            pen.line((line * image.size).ravel().tolist(), "white", 2)
    for row, (number, ink) in enumerate(zip(own, _PIECE_INKS, strict=False)):
        mask = draw([number], "#00000000").getchannel("A").point(lambda alpha: 255 * (alpha > 0))
        if not mask.getbbox():
            continue
        if not finding.facing:
            image.paste(ink, mask=mask.point(lambda alpha: alpha // 5))
        rim = np.asarray(mask.filter(ImageFilter.MaxFilter(5))) - np.asarray(mask)
        image.paste(ink, mask=Image.fromarray(rim))
        _label(pen, 10, 18 + 22 * row, level.placements[number].id, ink, anchor="lm")
    pen.circle((image.width / 2, image.height / 2), 14, None, _SEVERITY_INKS[finding.severity], 3)
    return image


def _kerb_lines(level: Level, view: Floats) -> Iterator[Floats]:
    """Both edges of each stretch of road, as two points from 0 to 1 across and down the view."""
    for road in level.roads:
        for ends in map(np.array, pairwise(road.points)):
            across = normalized(np.cross(ends[1] - ends[0], UP)) * road.width / 2
            for edge in (ends + across, ends - across):
                one, other = np.c_[edge, np.ones(2)] @ view.T
                if max(one[3], other[3]) > 1:
                    # An end behind the eye is drawn in along the edge to a metre in front of it.
                    seen = np.array([_in_front(one, other), _in_front(other, one)])
                    yield (0.5 + seen[:, :2] / seen[:, 3:] * (0.5, -0.5)).clip(-100, 100)


def _in_front(end: Floats, other: Floats) -> Floats:
    return end if end[3] >= 1 else end + (other - end) * (1 - end[3]) / (other[3] - end[3])


def _label(
    pen: ImageDraw.ImageDraw, x: float, y: float, text: str, ink: str, anchor: str = "mm"
) -> None:
    line = "".join(filter(str.isprintable, text))[:70]
    pen.text((x, y), line, ink, anchor=anchor, font_size=16, stroke_width=2, stroke_fill="black")


def _save(image: Image.Image, path: Path) -> str:
    write_atomic(path, encode_png(np.asarray(image.convert("RGBA"))))
    return path.name
