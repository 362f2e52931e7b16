"""What goldpane draws, against what Godot drew. Those pictures are never to be regenerated."""

import numpy as np
import pytest
from PIL import Image

from goldpane.scene.render import render_shot
from goldpane.suite.shots_file import read_shots
from tests.shader.godot.helpers import DATA

SHOTS = {
    name: (shot, folder / "expected" / f"{name}.png")
    for folder in (DATA, DATA / "features")
    for name, shot in read_shots(folder / "probes.toml").items()
}


def share_that_differs(picture, expected):
    theirs = np.asarray(Image.open(expected).convert("RGB"), int)
    return (np.abs(picture.pixels[..., :3] - theirs).max(axis=2) > 4).mean()


@pytest.mark.parametrize("name", SHOTS)
def test_the_picture_is_godots(name):
    shot, expected = SHOTS[name]
    assert share_that_differs(render_shot(shot), expected) <= 0.01


def test_every_picture_has_its_shot():
    assert {expected for _, expected in SHOTS.values()} == set(DATA.glob("**/expected/*.png"))


def test_the_measure_tells_the_faulty_panes_from_the_fixed():
    faulty = render_shot(SHOTS["pane_faulty"][0])
    assert share_that_differs(faulty, SHOTS["pane_fixed"][1]) > 0.01
