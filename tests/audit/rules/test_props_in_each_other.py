import pytest

from goldpane import Placement
from tests.audit.helpers import CRATE, TREE, box, found, named, on_ground, piece, shape, square

RULE = "props-in-each-other"
PAIR = [("a", "b")]


def pair(one, other, *position, **keys):
    return on_ground(Placement("a", one), Placement("b", other, position or (0, 0, 0), **keys))


@pytest.mark.parametrize(("x", "faults"), [(0.74, PAIR), (0.75, PAIR), (0.752, []), (1, [])])
def test_a_quarter_of_the_footprint_is_enough(x, faults):
    assert named(pair(CRATE, CRATE, x, 0, 0), RULE) == faults


@pytest.mark.parametrize(("y", "faults"), [(0.84, PAIR), (0.85, PAIR), (0.852, []), (1, [])])
def test_fifteen_centimetres_of_height_are_enough(y, faults):
    assert named(pair(CRATE, CRATE, 0, y, 0), RULE) == faults


@pytest.mark.parametrize(("x", "faults"), [(2.24, PAIR), (2.26, [])])
def test_the_quarter_is_of_the_smaller_footprint(x, faults):
    assert named(pair(piece("skip", "prop", box(4, 1, 4)), CRATE, x, 0, 0), RULE) == faults


@pytest.mark.parametrize(
    ("one", "other", "faults"),
    [
        (["barrier"], ["barrier"], []),
        (["nature"], ["nature"], []),
        (["pad"], [], []),
        (["nature"], ["pad"], []),
        (["barrier", "nature"], ["nature"], []),
        (["barrier"], ["nature"], PAIR),
        (["barrier"], [], PAIR),
        ([], ["nature"], PAIR),
    ],
)
def test_allowed_pairs(one, other, faults):
    level = pair(piece("one", "prop", tags=one), piece("other", "prop", tags=other))
    assert named(level, RULE) == faults


@pytest.mark.parametrize("kind", ["structure", "building", "block", None])
def test_only_props_are_judged(kind):
    assert named(pair(CRATE, piece("other", kind)), RULE) == []


def test_a_crown_over_a_bench_is_clean_and_a_trunk_through_it_is_not():
    assert named(pair(TREE, CRATE, 1.5, 0, 0), RULE) == []
    assert named(pair(TREE, CRATE, 0.2, 0, 0), RULE) == PAIR


@pytest.mark.parametrize(("scale", "faults"), [(0.41, []), (0.4, []), (0.39, PAIR)])
def test_the_lowest_metre_is_measured_after_scaling(scale, faults):
    assert named(pair(CRATE, TREE, 1, 0, 0, scale=scale), RULE) == faults


@pytest.mark.parametrize(("x", "faults"), [(0.9, PAIR), (1.15, [])])
def test_a_slope_is_clipped_at_one_metre(x, faults):
    # Its only vertex under a metre is its tip. At a metre it is 2 m across.
    corners = [(0, 0, 0), (-3, 3, -3), (3, 3, -3), (3, 3, 3), (-3, 3, 3)]
    funnel = piece("funnel", "prop", shape(corners, [(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 1)]))
    assert named(pair(funnel, CRATE, x, 0, 0, scale=0.4), RULE) == faults


def test_cores_turn_with_their_pieces():
    plank = piece("plank", "prop", box(6, 1, 0.5))
    planks = [Placement(n, plank, (x, 0, 0), (0, 45, 0)) for n, x in (("a", 0), ("b", 0.8))]
    assert named(on_ground(*planks), RULE) == []
    assert named(on_ground(planks[0], Placement("b", CRATE, (1.5, 0, -1.5))), RULE) == PAIR
    assert named(on_ground(planks[0], Placement("b", CRATE, (1.5, 0, 1.5))), RULE) == []


def test_all_of_a_fallen_post_is_its_core():
    post = piece("post", "prop", box(0.6, 4, 0.6))
    assert named(pair(CRATE, post, 3, 0.3, 0, rotation=(0, 0, 90)), RULE) == PAIR


def test_a_prop_that_is_one_sheet_has_a_footprint():
    sign = piece("sign", "prop", shape([(-0.4, 0, 0), (0.4, 0, 0), (0, 1, 0)], [(0, 1, 2)]))
    assert named(pair(CRATE, sign), RULE) == PAIR


@pytest.mark.parametrize(
    ("one", "other", "smaller"),
    [
        ((0.9, 1, 1), (1, 0.3, 1), "a"),
        ((1, 0.5, 1), (1, 0.6, 1), "a"),
        ((1, 0.6, 1), (1, 0.5, 1), "b"),
        ((1, 1, 1), (1, 3, 1), "b"),
    ],
)
def test_smaller_is_by_footprint_then_volume_then_the_later_id(one, other, smaller):
    level = pair(piece("one", "prop", box(*one)), piece("other", "prop", box(*other)))
    assert [finding.drop.placements for finding in found(level, RULE)] == [(smaller,)]


def test_a_finding_names_the_pieces_the_point_and_the_district():
    level = on_ground(
        Placement("oak", TREE, (4, 0, 9)),
        Placement("crate-1", CRATE, (4, 0, 9)),
        districts=[square("Elsewhere", 50, 50, 9), square("Harbour", 0, 0, 20)],
    )
    [finding] = found(level, RULE)
    assert (finding.severity, finding.at, finding.district) == ("error", (4, 0.5, 9), "Harbour")
    assert finding.message == (
        "crate-1 and oak (tree) stand in each other, sharing 100% of the smaller footprint and "
        "1 m of height, at (4, 0.5, 9) in Harbour."
    )
