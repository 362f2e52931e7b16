from dataclasses import replace

import pytest

from goldpane import Level, Placement
from tests.audit.helpers import (
    CRATE,
    HOUSE,
    STRIPE,
    TREE,
    box,
    found,
    named,
    on_ground,
    piece,
    sheet,
    turned,
)

RULE = "not-resting"
FAULT = [("it",)]
BOAT = piece("boat", "prop", box(0.5, 0.25, 1), scale=4, rests="water", waterline=0.4)
WATER = Placement("water", piece("water", "water", sheet(20, 20)), (0, 2, 0))


def faults_of(it, *position, others=(), **keys):
    return named(on_ground(Placement("it", it, position, **keys), *others), RULE)


def block(*size, at=(0, 0, 0)):
    return Placement(f"block{at}", piece("block", "block", box(*size)), at)


@pytest.mark.parametrize(
    "it",
    [CRATE, HOUSE, piece("pier", "structure"), piece("cone", "prop", rests="road")],
    ids=lambda it: it.name,
)
@pytest.mark.parametrize(
    ("y", "faults"), [(0.121, FAULT), (0.12, []), (-0.25, []), (-0.251, FAULT)]
)
def test_twelve_centimetres_up_and_twenty_five_down(it, y, faults):
    assert faults_of(it, 0, y, 0) == faults


@pytest.mark.parametrize(("y", "faults"), [(0.121, FAULT), (0.12, []), (-1, []), (-1.001, FAULT)])
def test_nature_may_sink_a_metre(y, faults):
    assert faults_of(TREE, 0, y, 0) == faults


@pytest.mark.parametrize(
    "it",
    [piece("sign", "prop", rests="none"), piece("wall", "block"), piece("thing", None)],
    ids=lambda it: it.name,
)
def test_what_is_not_judged_may_float(it):
    assert faults_of(it, 0, 3, 0, others=[Placement("crate", CRATE, (9, 0, 0))]) == []


def test_the_foot_is_the_lowest_geometry_and_not_the_origin():
    hung = piece("hung", "prop", box(at=(5, -2, 0)))
    assert (faults_of(hung, 0, 2, 0), faults_of(hung, 0, 0, 0)) == ([], FAULT)
    assert faults_of(CRATE, 0, 1, 0, rotation=(180, 0, 0)) == []
    assert faults_of(CRATE, 0, 0.25, 0, rotation=(0, 0, 30)) == []
    assert faults_of(CRATE, 0, 0.38, 0, rotation=(0, 0, 30)) == FAULT


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize(("x", "faults"), [(0.98, []), (1, FAULT), (1.02, FAULT)])
def test_one_supported_corner_is_enough(side, x, faults):
    assert faults_of(CRATE, side * x, 1, side * 0.9, others=[block(1, 1, 1)]) == faults


def test_a_thin_post_under_the_middle_is_enough():
    assert faults_of(CRATE, 0.13, 1, 0.21, others=[block(0.02, 1, 0.02)]) == []


def test_a_table_rests_on_its_legs_and_not_on_what_is_between_them():
    legs = [box(0.1, 1, 1, (x, 0, 0)) for x in (-1, 1)]
    table = piece("table", "prop", *legs, box(2.1, 0.1, 1, (0, 1, 0)))
    assert faults_of(table, 0, 1, 0, others=[block(1, 1, 1)]) == FAULT
    assert faults_of(table, 0, 1, 0, others=[block(0.2, 1, 1, at=(1, 0, 0))]) == []


@pytest.mark.parametrize(
    ("kind", "faults"), [("prop", []), ("road", []), (None, []), ("paint", FAULT)]
)
def test_anything_but_paint_is_support(kind, faults):
    shelf = replace(STRIPE, kind=kind, rests="none")
    assert faults_of(CRATE, 0, 2, 0, others=[Placement("shelf", shelf, (0, 2, 0))]) == faults


def test_a_crown_or_a_bridge_overhead_sinks_nothing():
    overhead = [Placement("tree", TREE, (1.5, 0, 0)), block(9, 0.5, 9, at=(0, 1.2, 0))]
    assert faults_of(CRATE, 0, 0, 0, others=overhead) == []


@pytest.mark.parametrize(("tags", "y"), [(["nature"], 3.5), ([], 0.7)])
def test_a_tree_that_floats_into_a_crown_is_not_called_sunk(tags, y):
    neighbour = Placement("other", replace(TREE, tags=tags), (1.5, 0, 0))
    [finding] = found(on_ground(Placement("it", TREE, (0, y, 0)), neighbour), RULE)
    assert "floats" in finding.message


def test_the_underside_of_a_slab_bears_nothing():
    level = Level([block(9, 0.2, 9, at=(0, -0.2, 0)), Placement("it", CRATE, (0, -0.3, 0))])
    assert named(level, RULE) == FAULT


@pytest.mark.parametrize(("y", "faults"), [(0.63, FAULT), (0.61, []), (-0.74, []), (-0.76, FAULT)])
def test_on_a_slope_all_of_the_foot_must_be_out_of_reach(y, faults):
    # It rises half a metre to either side of the crate's middle.
    slope = piece("slope", "ground", turned(sheet(9, 9, cells=5), (0, 0, 45)))
    level = Level([Placement("slope", slope), Placement("it", CRATE, (0, y, 0))])
    assert named(level, RULE) == faults


@pytest.mark.parametrize("lean", [0, 10])
def test_ground_that_is_wound_upside_down_still_bears(lean):
    ground = piece("ground", "ground", turned(sheet(9, 9, cells=5), (180, 0, lean)))
    assert named(Level([Placement("ground", ground), Placement("it", CRATE)]), RULE) == []


@pytest.mark.parametrize(
    ("y", "faults"), [(1.721, FAULT), (1.72, []), (1.35, []), (1.349, FAULT), (0, FAULT)]
)
def test_a_boat_is_measured_at_its_waterline(y, faults):
    assert faults_of(BOAT, 0, y, 0, others=[WATER]) == faults


def test_a_boat_needs_water():
    assert faults_of(BOAT, 0, -0.4, 0) == FAULT
    assert faults_of(BOAT, 30, 1.6, 0, others=[WATER]) == FAULT


@pytest.mark.parametrize(
    ("it", "position", "words"),
    [
        (CRATE, (40, 0.5, 0), "floats 50 cm above the surface"),
        (CRATE, (40, -0.4, 0), "is sunk 40 cm below the surface"),
        (CRATE, (40, -5, 0), "is sunk 5 m below the surface"),
        (CRATE, (400, 0, 0), "floats with nothing under it"),
        (CRATE, (0, 0.3, 0), "floats 30 cm above the surface"),
        (BOAT, (0, 2, 0), "floats with its waterline 40 cm above the water"),
        (BOAT, (0, 1, 0), "is sunk with its waterline 60 cm under the water"),
        (BOAT, (40, 0, 0), "has none under it"),
    ],
)
def test_the_message_says_which_way_and_how_far(it, position, words):
    [finding] = found(on_ground(Placement("it", it, position), WATER), RULE)
    assert words in finding.message
    assert finding.drop.placements == ("it",)
