import numpy as np
import pytest

from goldpane import Placement, audit_level
from tests.audit.helpers import (
    BLUE,
    RED,
    STRIPE,
    found,
    named,
    on_ground,
    piece,
    shape,
    sheet,
    turned,
)

RULE = "paint-over-paint"
PAIR = [("a", "b")]


def stripes(*position, other=STRIPE):
    return on_ground(Placement("a", STRIPE, (0, 0.1, 0)), Placement("b", other, position))


def lost(level):
    return [dict(finding.drop.paint) for finding in found(level, RULE)]


@pytest.mark.parametrize(("z", "faults"), [(0.5, PAIR), (0.989, PAIR), (0.99, []), (1, [])])
def test_more_than_a_square_centimetre_is_too_much(z, faults):
    assert named(stripes(1.99, 0.1, z), RULE) == faults


def test_a_shared_edge_is_no_overlap():
    assert named(stripes(0.3, 0.1, 1), RULE) == []


@pytest.mark.parametrize(("y", "faults"), [(0.15, PAIR), (0.151, []), (0.05, PAIR), (0.049, [])])
def test_within_five_centimetres_of_height(y, faults):
    assert named(stripes(0, y, 0), RULE) == faults


@pytest.mark.parametrize(("y", "under"), [(0.102, "a"), (0.1, "a"), (0.098, "b")])
def test_under_is_the_lower_or_else_the_earlier(y, under):
    assert lost(stripes(0, y, 0)) == [{under: (0, 1)}]


def test_only_the_covered_triangles_go():
    grid = piece("grid", "paint", sheet(4, 4, cells=2))
    level = on_ground(Placement("a", grid, (0, 0.01, 0)), Placement("b", STRIPE, (1, 0.02, 1)))
    assert lost(level) == [{"a": (6, 7)}]


def test_patches_of_one_mesh_are_told_apart_even_if_they_are_copies():
    lines = piece("lines", "paint", sheet(), sheet(at=(5, 0, 0)), sheet(), sheet(at=(5.5, 0, 0)))
    level = on_ground(Placement("a", lines, (0, 0.01, 0)))
    assert named(level, RULE) == [("a",), ("a",)]
    assert lost(level) == [{"a": (0, 1)}, {"a": (2, 3)}]


def test_a_patch_that_is_not_welded_is_one_finding():
    grid = sheet(2, 1, cells=3)
    loose = shape(grid.positions[grid.indices.ravel()], np.arange(grid.indices.size).reshape(-1, 3))
    assert named(stripes(0, 0.1, 0, other=piece("loose", "paint", loose)), RULE) == PAIR


def test_paint_on_a_slope_is_judged_where_it_overlaps():
    hill = piece("hill", "paint", turned(sheet(20, 1), (0, 0, 10)))
    for rise, faults in ((0.04, PAIR), (0.06, [])):
        level = on_ground(Placement("a", hill, (0, 5, 0)), Placement("b", hill, (0, 5 + rise, 0)))
        assert named(level, RULE) == faults


def test_it_is_not_z_fighting_as_well():
    red, blue = (piece(color, "paint", sheet(color=color)) for color in (RED, BLUE))
    both = piece("both", "paint", sheet(color=RED), sheet(at=(0.5, 0, 0), color=BLUE))
    level = on_ground(
        Placement("a", red, (0, 0.01, 0)),
        Placement("b", blue, (0, 0.01, 0)),
        Placement("c", both, (9, 0.01, 0)),
    )
    assert [finding.rule for finding in audit_level(level).findings] == [RULE, RULE]


def test_paint_in_the_plane_of_the_ground_is_z_fighting():
    [finding] = audit_level(on_ground(Placement("a", STRIPE))).findings
    assert (finding.rule, bool(finding.drop)) == ("z-fighting", False)
