"""The models that the suite in ``render/`` draws."""

from random import Random

import numpy as np

from goldpane.gltf.model import Model
from goldpane.town.building import build
from goldpane.town.kit import fit, read_kit
from goldpane.town.parts import ranked_model
from goldpane.town.plan import Plan


def fixtures() -> dict[str, Model]:
    return {
        "wall": unbaked_wall(),
        "longhouse": build(Plan("longhouse", "steampunk", width=5, depth=3)).model(),
    }


def unbaked_wall() -> Model:
    """Its valve wheel outranks the pipe that holds it, and so floats until the model is baked."""
    kit = read_kit()
    palette = kit.colors | kit.looks["steampunk"].palette | {"wall": "#b9ad98"}
    return ranked_model("wall", fit("test_wall", np.eye(4), Random(0)), palette)
