import pytest

from goldpane import Placement
from tests.audit.helpers import CRATE, HOUSE, TREE, box, found, named, on_ground, piece, sheet

RULE = "prop-in-building"
INSIDE = [("prop", "house")]


def faults_of(building, *position, prop=CRATE, **keys):
    level = on_ground(Placement("house", building, **keys), Placement("prop", prop, position))
    return named(level, RULE)


@pytest.mark.parametrize(("x", "faults"), [(0, INSIDE), (3.25, INSIDE), (3.252, []), (3.5, [])])
def test_a_quarter_of_the_footprint_is_enough(x, faults):
    assert faults_of(HOUSE, x, 0, 0) == faults


def test_the_quarter_is_the_props_even_where_the_building_is_smaller():
    kiosk = piece("kiosk", "building", box(1, 3, 1))
    assert faults_of(kiosk, 0, 0, 0, prop=piece("wide", "prop", box(2.1, 1, 2))) == []
    assert faults_of(kiosk, 0, 0, 0, prop=piece("wide", "prop", box(1.9, 1, 2))) == INSIDE


@pytest.mark.parametrize(
    ("y", "faults"), [(2, INSIDE), (3.4, INSIDE), (3.8, []), (4, []), (-2, [])]
)
def test_upstairs_is_inside_and_the_roof_is_not(y, faults):
    assert faults_of(HOUSE, 0, y, 0) == faults


def test_a_courtyard_and_an_arch_are_outside():
    wings = [box(2, 4, 6, (x, 0, 0)) for x in (-3, 3)]
    floor, roof = sheet(4, 6, (0, 0.01, 0)), box(4, 1, 6, (0, 3, 0))
    assert faults_of(piece("yard", "building", *wings, floor), 0, 0, 0) == []
    assert faults_of(piece("arch", "building", *wings, roof), 0, 0, 0) == []
    assert faults_of(piece("hall", "building", *wings, floor, roof), 0, 0, 0) == INSIDE


def test_only_that_buildings_faces_count():
    yard = piece("yard", "building", box(6, 0.1, 6))
    bridge = Placement("bridge", piece("bridge", "structure", box(9, 1, 9)), (0, 5, 0))
    level = on_ground(Placement("house", yard), Placement("prop", CRATE, (0, 0.1, 0)), bridge)
    assert named(level, RULE) == []


def test_a_crown_may_reach_into_a_building():
    assert faults_of(HOUSE, 3.5, 0, 0, prop=TREE) == []


@pytest.mark.parametrize(
    "other",
    [
        piece("hall", "building", box(6, 4, 6), walk_in=True),
        piece("pier", "structure", box(6, 4, 6)),
    ],
)
def test_what_people_walk_into_may_hold_props(other):
    assert faults_of(other, 0, 0, 0) == []


@pytest.mark.parametrize(
    ("position", "faults"),
    [
        ((2, 0, 0), []),
        ((2.5, 0, 0), []),
        ((2.51, 0, 0), INSIDE),
        ((2, 2, 0), INSIDE),
        ((0, 0, 2), INSIDE),
    ],
)
def test_an_anchor_is_in_metres_and_turns_with_its_building(position, faults):
    shop = piece("shop", "building", box(1.5, 1, 1.5), scale=4, anchors=[(0, 0, -9), (0, 0, 2)])
    assert faults_of(shop, *position, rotation=(0, 90, 0)) == faults


def test_the_prop_is_dropped_even_where_it_is_the_larger():
    kiosk, wide = piece("kiosk", "building", box(1, 3, 1)), piece("wide", "prop", box(1.5, 1, 1.5))
    [finding] = found(on_ground(Placement("kiosk", kiosk), Placement("wide", wide)), RULE)
    assert finding.drop.placements == ("wide",)
