import pytest

from goldpane import Level, Road, audit_level
from tests.audit.helpers import found, named

RULE = "roads-joined"
HIGH = Road("high", [(-20, 0, 0), (20, 0, 0)], 6)
CUT_OFF = [("lane",)]


def lane(start, end, name="lane"):
    return Road(name, [start, end], 4)


def faults_of(*roads, spawn=(-15, 0, 0)):
    return named(Level([], roads=[HIGH, *roads], spawn=spawn), RULE)


@pytest.mark.parametrize(("z", "faults"), [(-9, []), (0, []), (3, []), (3.01, CUT_OFF)])
def test_roads_join_where_their_carriageways_meet(z, faults):
    assert faults_of(lane((0, 0, z), (0, 0, 30))) == faults


@pytest.mark.parametrize(("x", "faults"), [(20, []), (20.01, CUT_OFF)])
def test_roads_join_end_to_end(x, faults):
    assert faults_of(lane((x, 0, 0), (40, 0, 0))) == faults


@pytest.mark.parametrize(("y", "faults"), [(0.5, []), (0.51, CUT_OFF), (-6, CUT_OFF)])
def test_a_flyover_does_not_join(y, faults):
    assert faults_of(lane((0, y, -9), (0, y, 9))) == faults


def test_a_ramp_leads_to_a_flyover():
    ramp = Road("ramp", [(15, 0, 0), (15, 6, 30), (0, 6, 30)], 4)
    assert faults_of(lane((0, 6, -9), (0, 6, 30)), ramp) == []


def test_each_road_of_an_island_is_named():
    island = lane((0, 0, 20), (0, 0, 40)), lane((-9, 0, 30), (9, 0, 30), "mews")
    assert faults_of(*island) == [("lane",), ("mews",)]


def test_the_spawns_road_is_the_nearest():
    assert faults_of(lane((-9, 0, 20), (9, 0, 20)), spawn=(0, 0, 14)) == [("high",)]
    assert faults_of(lane((0, 6, -9), (0, 6, 9)), spawn=(0, 6, 0)) == [("high",)]


def test_it_only_warns():
    [finding] = found(Level([], roads=[HIGH, lane((0, 0, 9), (0, 0, 11))], spawn=(0, 0, 0)), RULE)
    assert (finding.severity, finding.at, bool(finding.drop)) == ("warning", (0, 0, 10), False)


def test_it_says_why_it_cannot_run():
    assert audit_level(Level([], roads=[HIGH])).not_run[RULE] == "the level has no spawn"
    assert audit_level(Level([], spawn=(0, 0, 0))).not_run[RULE] == "the level has no roads"
