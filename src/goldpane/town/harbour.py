"""The quay, with its stacks of containers, and the water beyond it."""

import numpy as np
import shapely
from shapely.affinity import rotate

from goldpane.town.blocks import Site
from goldpane.town.kit import read_kit
from goldpane.town.land import SEA_LEVEL
from goldpane.town.streets import PAVEMENT_HEIGHT, SEA, Stretch, edges, inset

_CONTAINERS = ("red_container", "blue_container")
_CONTAINER_HEIGHT = 2.0
_CONTAINER_REACH = (2.1, 1.1)
# A repair has three rounds, and a stack whose bottom is dropped comes down one a round.
_TALLEST_STACK = 3
_AFLOAT = ("sailing_boat", "sailing_boat", "rowing_boat", "rowing_boat", "buoy")
_PONTOON_LENGTH = 8.0


def quay(site: Site) -> None:
    lot = site.streets.lot(site.cell)
    shore = edges(lot)[1]
    for along in np.arange(1, shore.length, 5):
        site.draft.place("bollard", shore.point(along, -0.5), PAVEMENT_HEIGHT)
    _stacks(site)
    for point in site.scattered(lot, 2):
        site.draft.place(
            site.rng.choice(("barrel", "crate")), point, PAVEMENT_HEIGHT, site.any_way()
        )
    _moorings(site, shore)


def _stacks(site: Site) -> None:
    """Stacks keep clear of each other, but not of the road behind the quay."""
    yard = inset(site.streets.kerb(site.cell), np.array([2.3, 3.5, 2.3, 0.8]))
    taken: list[shapely.Polygon] = []
    for point in site.scattered(yard, 6):
        yaw = site.rng.choice((0, 0, 90)) + site.rng.uniform(-4, 4)
        corners = [*(point - _CONTAINER_REACH), *(point + _CONTAINER_REACH)]
        footprint = rotate(shapely.box(*corners), -yaw)
        if any(map(footprint.intersects, taken)):
            continue
        taken.append(footprint)
        for tier in range(site.rng.randint(1, _TALLEST_STACK)):
            height = PAVEMENT_HEIGHT + tier * _CONTAINER_HEIGHT
            site.draft.place(site.rng.choice(_CONTAINERS), point, height, yaw)


def _moorings(site: Site, shore: Stretch) -> None:
    """A pontoon, with boats scattered on either side of it."""
    middle = shore.length / 2
    if site.streets.is_block((site.cell[0], 1)):
        _float(site, "pontoon", shore, middle, _PONTOON_LENGTH / 2 + 0.1, yaw=0)
    for _ in range(round(shore.length / 7)):
        along = middle + site.rng.choice((-1, 1)) * site.rng.uniform(4, max(4, middle - 2))
        out = site.rng.uniform(3.2, SEA - 3.2)
        _float(site, site.rng.choice(_AFLOAT), shore, along, out, site.any_way())


def _float(site: Site, piece: str, shore: Stretch, along: float, out: float, yaw: float) -> None:
    draught = read_kit().props[piece].waterline
    site.draft.place(piece, shore.point(along, out), SEA_LEVEL - draught, yaw)
