"""The search, on pictures computed here."""

import numpy as np
import pytest

from goldpane.sweep.jumps import Sample, find_jumps


def search(paint, values=(0, 0.5, 1), steps=512, **options):
    """`paint(picture, x)` gets the 32-bit float that a shader would. Also returns the draws."""
    drawn = []

    def draw(value):
        drawn.append(value)
        picture = np.zeros((16, 64, 4), np.uint8)
        paint(picture, np.float32(value))
        return picture

    samples = [Sample(value, draw(value)) for value in values]
    return find_jumps(draw, samples, range(steps), **options), len(drawn) - len(values)


def steps_at(*edges):
    def paint(picture, x):
        for column, edge in enumerate(edges):
            picture[:2, 2 * column : 2 * column + 2] = 200 * (x > np.float32(edge))

    return paint


@pytest.mark.parametrize("seed", range(5))
def test_every_jump_is_placed_between_two_neighbouring_floats(seed):
    edges = np.sort(np.random.default_rng(seed).uniform(-3, 3, 12).astype("f4"))
    (jumps, unresolved), _ = search(steps_at(*edges), values=(3, -3))
    assert [np.float32(jump.below) for jump in jumps] == list(edges)
    assert [np.float32(jump.above) for jump in jumps] == list(np.nextafter(edges, np.float32(9)))
    assert {jump.pixels for jump in jumps} == {4} and unresolved == 0


def test_a_jump_at_zero_is_at_zero():
    assert [jump.at for jump in search(steps_at(0), values=(-1, 0.7))[0].jumps] == [0]


def test_likely_values_save_most_draws():
    (found, _), draws = search(steps_at(0.3, 0.7), likely=[0.1, 0.3, 0.7])
    assert [jump.at for jump in found] == [0.3, 0.7] and draws < 10


def fade_and_slide(picture, x):
    picture[:8] = round(x * 200)
    picture[8:, : round(x * 64)] = 255


def test_fading_and_sliding_are_not_jumps():
    assert search(fade_and_slide)[0] == ([], 0)


def test_a_faint_jump_is_found_under_strong_gradual_change():
    def paint(picture, x):
        fade_and_slide(picture, x)
        picture[:3, :3] += np.uint8(6 * (x >= np.float32(0.37)))

    assert [(jump.at, jump.pixels) for jump in search(paint)[0].jumps] == [(0.37, 9)]


def test_a_search_that_is_cut_short_says_what_it_could_have_missed():
    (jumps, unresolved), draws = search(lambda picture, x: picture.fill(round(x * 240)), steps=6)
    assert (jumps, unresolved) == ([], 30) and draws < 10


def test_whole_numbers_stay_whole():
    ((jump,), _), _ = search(steps_at(6.5), values=(0, 100), whole=True)
    assert (jump.below, jump.above) == (6, 7)
