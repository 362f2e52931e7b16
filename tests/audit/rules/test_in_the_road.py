import pytest

from goldpane import Placement, Road
from tests.audit.helpers import CRATE, HOUSE, TREE, box, found, named, on_ground, piece

RULE = "in-the-road"
FAULT = [("it",)]
STREET = Road("street", [(-20, 0, 0), (20, 0, 0)], 6)
POST = piece("post", "prop", box(0.02, 1, 0.02))


def faults_of(it, *position, roads=(STREET,), **keys):
    return named(on_ground(Placement("it", it, position, **keys), roads=roads), RULE)


@pytest.mark.parametrize(
    ("z", "faults"), [(0, FAULT), (3.199, FAULT), (3.2, []), (-3.199, FAULT), (4, [])]
)
def test_more_than_thirty_centimetres_is_too_deep(z, faults):
    assert faults_of(CRATE, 0, 0, z) == faults


@pytest.mark.parametrize(("z", "faults"), [(3.4, FAULT), (3.41, [])])
def test_depth_is_that_of_the_deepest_corner(z, faults):
    assert faults_of(CRATE, 0, 0, z, rotation=(0, 45, 0)) == faults


def test_a_piece_astride_the_road_has_no_corner_in_it():
    assert faults_of(piece("log", "prop", box(0.5, 0.5, 12)), 0, 0, 0) == FAULT


@pytest.mark.parametrize(("y", "faults"), [(0.5, FAULT), (0.501, []), (-0.5, FAULT), (-0.501, [])])
def test_the_foot_must_be_on_the_roads_level(y, faults):
    assert faults_of(CRATE, 0, y, 0) == faults


def test_a_ramp_is_judged_at_its_height_there():
    ramp = [Road("ramp", [(0, 0, 0), (40, 8, 0)], 6)]
    assert faults_of(CRATE, 30, 6, 0, roads=ramp) == FAULT
    assert faults_of(CRATE, 30, 0, 0, roads=ramp) == []


def test_what_is_made_for_the_road_may_stand_in_it():
    assert faults_of(piece("cone", "prop", rests="road"), 0, 0, 0) == []


def test_a_crown_may_hang_over_the_road():
    assert faults_of(TREE, 0, 0, 3.3) == []


@pytest.mark.parametrize(("x", "faults"), [(20.19, FAULT), (20.21, [])])
def test_a_road_ends_square(x, faults):
    assert faults_of(CRATE, x, 0, 0) == faults


def test_there_is_no_kerb_between_roads_that_abut():
    side_by_side = [STREET, Road("other", [(-20, 0, 6), (20, 0, 6)], 6)]
    end_to_end = [STREET, Road("other", [(20, 0, 0), (40, 0, 0)], 6)]
    assert faults_of(POST, 0, 0, 3, roads=side_by_side) == FAULT
    assert faults_of(POST, 20, 0, 0, roads=end_to_end) == FAULT


def test_a_flyover_does_not_widen_the_road_under_it():
    flyover = Road("flyover", [(0, 6, -20), (0, 6, 20)], 6)
    assert faults_of(CRATE, 0, 0, 3.3, roads=[STREET, flyover]) == []


@pytest.mark.parametrize(("out", "faults"), [(1.9, FAULT), (1.93, [])])
def test_the_outside_of_a_bend_is_round(out, faults):
    bend = Road("bend", [(-20, 0, 0), (0, 0, 0), (0, 0, 0), (0, 0, 20)], 6)
    assert faults_of(POST, out, 0, -out, roads=[bend]) == faults


def test_a_building_is_named_with_the_road_and_its_depth_but_stays():
    [finding] = found(on_ground(Placement("it", HOUSE, (0, 0, 5)), roads=[STREET]), RULE)
    assert "it (house) stands 1 m inside the carriageway of street" in finding.message
    assert finding.at[2] == pytest.approx(2, abs=0.01)
    assert not finding.drop
