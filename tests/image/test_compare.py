import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from goldpane import GoldpaneError, compare
from goldpane.image.compare import EXACT, Tolerance
from goldpane.image.regions import MOST_REGIONS
from goldpane.schema import convert
from tests.image.helpers import flat, noisy, painted, scene

WALL = flat((96, 88, 80), (320, 240))
WHEEL = painted(WALL, (212, 96, 7, 6), (181, 42, 30))


def test_identical_pictures():
    comparison = compare(scene(), Image.fromarray(scene()).convert("RGB"), EXACT)
    assert comparison and comparison.identical
    assert (comparison.summary, comparison.regions) == ("identical", ())


def test_identical_pictures_need_no_heavy_import():
    script = (
        "import sys, numpy, goldpane; a = numpy.zeros((4, 4)); assert goldpane.compare(a, a);"
        "assert not {'scipy', 'skimage', 'moderngl'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_failure_says_what_changed():
    comparison = compare(WHEEL, WALL)
    assert not comparison
    assert comparison.summary == "42 pixels in 1 region"
    (region,) = comparison.regions
    assert region.describe("wheel") == "at (212, 96), 7×6: wheel; (181, 42, 30) became (96, 88, 80)"
    assert region.describe() == "at (212, 96), 7×6: (181, 42, 30) became (96, 88, 80)"
    assert json.loads(json.dumps(comparison.as_json())) == comparison.as_json()


def test_alpha_is_shown_where_it_matters():
    (region,) = compare(flat((1, 2, 3)), flat((1, 2, 3, 0))).regions
    assert region.describe().endswith("(1, 2, 3, 255) became (1, 2, 3, 0)")


def test_a_corner_of_the_golden_is_not_the_golden():
    comparison = compare(flat(size=(64, 64)), flat(size=(1, 1)), region=(10, 10, 5, 5))
    assert not comparison.passed and not comparison.identical
    assert comparison.reasons == ("the size changed from 64×64 to 1×1",)


def test_drift_is_kept_out_of_a_failure_s_regions():
    comparison = compare(WHEEL, noisy(WALL))
    assert [region.pixels for region in comparison.regions] == [42]
    assert comparison.summary.startswith("42 pixels in 1 region, and 76,")


def test_regions_are_bounded_and_the_weightiest_leads():
    many = WHEEL.copy()
    many[::16, :200:16] = 0
    comparison = compare(WALL, many)
    assert (len(comparison.regions), comparison.region_count) == (MOST_REGIONS, 15 * 13 + 1)
    assert comparison.regions[0].pixels == 42


def test_a_ring_does_not_claim_what_lies_inside_it():
    ring = painted(painted(WALL, (20, 20, 60, 60), (0, 0, 0)), (21, 21, 58, 58), (96, 88, 80))
    outer, inner = compare(WALL, painted(ring, (48, 48, 3, 3), (0, 0, 0))).regions
    assert (outer.pixels, inner.pixels) == (236, 9)
    assert {20, 79} & set(outer.at)


def test_a_region_limits_the_comparison_and_keeps_whole_picture_places():
    assert compare(WHEEL, WALL, region=(0, 0, 212, 240)).identical
    (region,) = compare(WHEEL, WALL, region=(215, 90, 50, 50)).regions
    assert (region.x, region.y, region.width, region.height) == (215, 96, 4, 6)


@pytest.mark.parametrize("region", [(0, 0, 321, 10), (-1, 0, 5, 5), (5, 5, 0, 5), (1, 2), 7])
def test_a_bad_region_is_refused(region):
    with pytest.raises(GoldpaneError, match="region"):
        compare(WHEEL, WALL, region=region)


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        ({"level": 2}, "Did you mean 'levels'"),
        ({"levels": 256}, "levels: expected a whole number <= 255"),
        ({"scatter": float("nan")}, "scatter"),
        ("loose", "Give 'exact'"),
    ],
)
def test_a_bad_tolerance_is_refused(limits, words):
    with pytest.raises(GoldpaneError, match=words):
        compare(WALL, WALL, limits)


def test_ranges_hold_in_code_and_in_files():
    with pytest.raises(GoldpaneError, match="tolerance: pixels"):
        Tolerance(pixels=-1)
    with pytest.raises(GoldpaneError, match=r"wall\.toml: pixels"):
        convert({"pixels": -1}, Tolerance, "wall.toml")


@given(
    st.tuples(st.integers(1, 20), st.integers(1, 20)).flatmap(
        lambda sides: arrays(np.uint8, (2, *sides, 4))
    ),
    st.sampled_from([0, 1, 2, 130, 255]),
)
def test_what_is_reported_is_true_of_any_two_pictures(pictures, levels):
    before, after = pictures
    changed = (before != after).any(axis=2)
    comparison = compare(before, after, {"levels": levels})
    assert comparison.changed_pixels == changed.sum()
    assert bool(comparison.regions) == changed.any()
    assert not (comparison.marked() & ~changed).any()
    assert sum(region.pixels for region in comparison.regions) == comparison.marked().sum()
    for region in comparison.regions:
        x, y = region.at
        assert 0 <= x - region.x < region.width and 0 <= y - region.y < region.height
        assert tuple(before[y, x]) == region.before != region.after == tuple(after[y, x])
