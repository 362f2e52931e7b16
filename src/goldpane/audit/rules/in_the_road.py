"""A piece whose core reaches more than 30 cm into the carriageway, on the road's level.

Depth is measured from the edge of all the roads together, so a junction has no kerb across it.
Allowed: what is made for the road, such as a traffic cone.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from goldpane.audit.carriageway import SEAM
from goldpane.audit.rule import Fault, Rule, length, needs_facts
from goldpane.audit.survey import Survey
from goldpane.audit.thresholds import SLACK
from goldpane.geometry.arrays import Ints
from goldpane.geometry.runs import members


def check(survey: Survey) -> Iterator[Fault]:
    roads, cores = survey.carriageway, survey.cores
    limit = survey.limits.road_depth + SEAM + SLACK

    @cache
    def paved(strips: tuple[int, ...]) -> tuple[BaseGeometry, BaseGeometry]:
        """Those strips as one, and the part of it that is too deep."""
        whole = shapely.union_all(roads.strips[list(strips)])
        return whole, whole.buffer(-limit)

    pieces = np.flatnonzero(survey.judged(lambda facts: facts.rests != "road"))
    pieces = pieces[np.unique(roads.index.query(cores.footprint[pieces], "intersects")[0])]
    for piece, strips in _strips_on_level(survey, pieces, limit):
        footprint = cores.footprint[piece]
        if not paved(tuple(strips))[1].intersects(footprint):
            continue
        # The strips near the piece settle the verdict. Its depth may take farther ones.
        reach = max(road.width for road in survey.level.roads)
        [(_, around)] = _strips_on_level(survey, np.array([piece]), limit + reach)
        depth, point = _deepest(paved(tuple(around))[0], footprint, limit, limit + reach)
        nearest = strips[np.argmin(shapely.distance(roads.strips[strips], point))]
        yield Fault(
            (piece,),
            np.array([point.x, cores.foot[piece, 1], point.y]),
            f"{survey.name(piece)} stands {length(depth - SEAM)} inside the carriageway of "
            f"{survey.level.roads[roads.road[nearest]].id}",
            culprits=(piece,),
        )


def _strips_on_level(survey: Survey, pieces: Ints, reach: float) -> Iterator[tuple[int, Ints]]:
    """For each piece, the strips within `reach` that are on the level of its foot there."""
    roads, footprints = survey.carriageway, survey.cores.footprint[pieces]
    rows, strips = roads.index.query(footprints, "dwithin", reach + SEAM)
    shared = shapely.intersection(roads.strips[strips], footprints[rows], grid_size=1e-8)
    beside = shapely.is_empty(shared)
    shared[beside] = shapely.shortest_line(roads.strips[strips[beside]], footprints[rows[beside]])
    distances = roads.distances_to_heights(strips, shared, survey.cores.foot[pieces[rows], 1])
    on_level = distances <= survey.limits.road_level + SLACK
    rows, strips = rows[on_level], strips[on_level]
    for row, places in members(rows):
        yield pieces[row], np.sort(strips[places])


def _deepest(
    paved: BaseGeometry, footprint: BaseGeometry, least: float, most: float
) -> tuple[float, shapely.Point]:
    """The depth of a footprint that is `least` deep or more, by bisection, and where it is."""
    point = footprint.centroid
    while most - least > 2e-4:
        depth = (least + most) / 2
        deeper = paved.buffer(-depth).intersection(footprint)
        if deeper.is_empty:
            most = depth
        else:
            least, point = depth, deeper.representative_point()
    return (least + most) / 2, point


RULE = Rule("in-the-road", check, needs_facts)
