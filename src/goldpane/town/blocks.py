"""What fills a cell of the street plan: houses, a named place, the quay, and scatter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import shapely

from goldpane.geometry.arrays import Floats
from goldpane.town.catalogue import building_piece, extent, stock_building
from goldpane.town.draft import Draft
from goldpane.town.kit import read_kit
from goldpane.town.spec import District, Place
from goldpane.town.streets import (
    PAVEMENT,
    PAVEMENT_HEIGHT,
    Index,
    Streets,
    Stretch,
    edges,
    inset,
    random_point,
)

_NATURE = ("oak", "oak", "pine", "pine", "cherry", "bush", "bush", "bush", "rock")
_CLUTTER = ("barrel", "barrel", "crate", "crate", "pallet", "bench")
# The height of a named place's floor, what stands in its middle, and what stands round that.
_LAYOUTS = {
    "market": (PAVEMENT_HEIGHT, "fountain", ("stall", "stall", "planter")),
    "green": (0.0, "well", ("cherry", "bush", "oak", "bush")),
}
_FENCE = 2.0
_ALLEY = 0.3


@dataclass(frozen=True, eq=False)
class Site:
    draft: Draft
    streets: Streets
    cell: Index
    rng: Random

    def scattered(self, outline: Floats, density: float) -> Iterator[Floats]:
        expected = shapely.Polygon(outline).area * density / 100
        for _ in range(int(expected + self.rng.random())):
            yield random_point(outline, self.rng)

    def any_way(self) -> float:
        return self.rng.uniform(0, 360)


def houses(site: Site, district: District) -> None:
    """Buildings facing the four streets, fences between them, and scatter over it all."""
    lot = site.streets.lot(site.cell)
    room = shapely.Polygon(lot).buffer(0.01, join_style="mitre")
    plots: list[shapely.Polygon] = []
    west, south, east, north = edges(lot)
    for frontage in (south, north, east, west):
        plots += _build_along(site, frontage, district, room, tuple(plots))
    for frontage in edges(inset(lot, np.full(4, 0.2))):
        if site.rng.random() < site.streets.spec.fences:
            _fence_along(site, frontage, plots)
    scatter_nature(site, site.streets.spec.nature, plots)
    # Clutter is thrown with no look at all. What lands in a wall or the road is the repair's work.
    for point in site.scattered(site.streets.kerb(site.cell, -1), site.streets.spec.props):
        piece = site.rng.choice(_CLUTTER)
        site.draft.place(piece, point, _height_at(point, room), site.any_way())


def scatter_nature(site: Site, density: float, plots: Sequence[shapely.Polygon] = ()) -> None:
    """Only the point is tested, and only against buildings: a bush may still land on a fence."""
    for point in site.scattered(inset(site.streets.lot(site.cell), np.full(4, 0.8)), density):
        if not any(plot.distance(shapely.Point(point)) < 0.6 for plot in plots):
            scale = round(site.rng.uniform(0.8, 1.3), 2)
            site.draft.place(site.rng.choice(_NATURE), point, 0, site.any_way(), scale=scale)


def lamps(site: Site) -> None:
    for corner in site.streets.kerb(site.cell, PAVEMENT / 3):
        site.draft.place("lamp", corner, PAVEMENT_HEIGHT)


def named_place(site: Site, place: Place) -> None:
    """Nothing here can be dropped, so it is all set out in rings that are known to be clear."""
    lot = site.streets.lot(site.cell)
    centre = lot.mean(axis=0)
    reach = shapely.LinearRing(lot).distance(shapely.Point(centre))
    height, middle, outer = _LAYOUTS[place.layout]
    site.draft.place(middle, centre, height)
    rings = [(("bench",), 3.2, 5.0), *((outer, r, 3.8) for r in np.arange(reach - 1.6, 6, -4.5))]
    for pieces, radius, spacing in rings:
        count = int(2 * np.pi * radius / spacing)
        for step in range(count):
            angle = 2 * np.pi * step / count
            at = centre - radius * np.array([np.sin(angle), np.cos(angle)])
            site.draft.place(pieces[step % len(pieces)], at, height, float(np.degrees(angle)))


def _build_along(
    site: Site,
    frontage: Stretch,
    district: District,
    room: shapely.Polygon,
    taken: Sequence[shapely.Polygon],
) -> Iterator[shapely.Polygon]:
    """Walk the frontage, putting up each building that fits. Yields the plots used."""
    kinds = district.kinds or tuple(read_kit().kinds)
    along = 0.0
    while along < frontage.length:
        kind = site.rng.choice(kinds)
        (left, back), (right, front) = extent(stock_building(kind, district.look))
        plot = shapely.Polygon(frontage.patch((along, along + right - left), (back - front, 0)))
        if not room.contains(plot) or any(plot.distance(other) < _ALLEY for other in taken):
            along += 0.5
            continue
        if site.rng.random() < site.streets.spec.buildings:
            piece = building_piece(kind, district.look)
            site.draft.place(piece, frontage.point(along - left, -front), 0, frontage.yaw)
            for x, _, z in piece.anchors:
                site.draft.place("planter", frontage.point(along - left + x, z - front))
            yield plot
        along += right - left + site.rng.uniform(_ALLEY, 1)


def _fence_along(site: Site, line: Stretch, plots: Sequence[shapely.Polygon]) -> None:
    for along in np.arange(_FENCE / 2, line.length - _FENCE / 2, _FENCE):
        middle = line.point(along)
        if all(plot.distance(shapely.Point(middle)) > _FENCE / 2 for plot in plots):
            site.draft.place("fence", middle, 0, line.yaw)


def _height_at(point: Floats, lot: shapely.Polygon) -> float:
    return 0 if lot.contains(shapely.Point(point)) else PAVEMENT_HEIGHT
