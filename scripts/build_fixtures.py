"""Rebuild the models that the suite draws, after a change to the building kit."""

from pathlib import Path

from goldpane.files import write_atomic
from goldpane.gltf.write import encode_glb
from goldpane.town.fixtures import fixtures

if __name__ == "__main__":
    for name, model in fixtures().items():
        write_atomic(Path(__file__).parent.parent / f"render/models/{name}.glb", encode_glb(model))
