"""The level's own surfaces: ground, roads, pavements and the sea."""

from collections.abc import Collection
from random import Random

import numpy as np

from goldpane.geometry.arrays import Floats
from goldpane.gltf.model import Model
from goldpane.town.kit import read_kit
from goldpane.town.parts import Faces, colored_model, linear, snapped
from goldpane.town.solids import band, box, polygon
from goldpane.town.streets import (
    PAVEMENT_HEIGHT,
    ROAD_HEIGHT,
    SEA,
    Index,
    Streets,
    lifted,
)

SEA_LEVEL = -1.0
_BEDROCK = -3.0


def ground(streets: Streets, rng: Random) -> Model:
    """Flat tiles, in meadows of lighter and darker grass."""
    low, high = streets.bounds
    counts = np.round((high - low) / streets.spec.ground_tile).astype(int)
    xs, zs = (np.linspace(low[axis], high[axis], counts[axis] + 1) for axis in range(2))
    grid = lifted(np.stack(np.meshgrid(xs, zs, indexing="ij"), axis=-1), 0)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)

    x, z = a[..., 0].ravel(), a[..., 2].ravel()
    meadows = np.sin(x / 9 + rng.uniform(0, 6)) * np.sin(z / 7 + rng.uniform(0, 6))
    grain = np.frombuffer(rng.randbytes(len(x)), np.uint8) / 255 - 0.5
    shade = 1 + np.outer(meadows, (0.2, 0.1, 0.05, 0)) + np.outer(grain, (0.16, 0.16, 0.1, 0))
    colors = snapped(shade * linear(read_kit().colors["grass"]))
    return colored_model("ground", triangles, np.repeat(colors, 2, axis=0))


def bedrock(streets: Streets) -> Faces:
    """What the land stands on, which is also the harbour's wall."""
    (west, north), (east, south) = streets.bounds
    return [("stone", box((west, _BEDROCK, north), (east, -0.02, south)))]


def sea(streets: Streets) -> Faces:
    (west, _), (east, south) = streets.bounds
    return [("water", box((west, _BEDROCK, south), (east, SEA_LEVEL, south + SEA)))]


def carriageways(streets: Streets) -> Faces:
    """What lies between the kerbs of neighbouring cells, so that no two faces overlap."""
    kerbs = {cell: streets.kerb(cell) for cell in streets.cells()}
    outlines = []
    for (column, row), here in kerbs.items():
        east, south = kerbs.get((column + 1, row)), kerbs.get((column, row + 1))
        if east is not None:
            outlines.append([here[3], here[2], east[1], east[0]])
        if south is not None:
            outlines.append([here[1], south[0], south[3], here[2]])
        if east is not None and south is not None:
            outlines.append([here[2], south[3], kerbs[column + 1, row + 1][0], east[1]])
    return [("asphalt", flat(np.array(outline), ROAD_HEIGHT)) for outline in outlines]


def pavements(streets: Streets, paved: Collection[Index]) -> Faces:
    """A kerbed path round each block, and paving right across the cells in `paved`."""
    faces = []
    for cell in streets.cells():
        if streets.is_block(cell) or cell in paved:
            kerb, lot = streets.kerb(cell), streets.lot(cell)
            top = lifted(kerb, PAVEMENT_HEIGHT)
            faces.append(("stone", band(lifted(kerb, 0), top)))
            faces.append(("paving", band(top, lifted(lot, PAVEMENT_HEIGHT))))
            if cell in paved:
                faces.append(("sand", flat(lot, PAVEMENT_HEIGHT)))
    return faces


def flat(outline: Floats, height: float) -> Floats:
    return polygon(*lifted(outline, height))
