"""The benchmark's shots as one would write them with plain moderngl and `image_regression`."""

import io
import json
from pathlib import Path

import moderngl
import numpy as np
import pytest
from PIL import Image

SCENE = json.loads(Path("scene.json").read_text())
SIZE = (512, 512)
FORMATS = {"a_position": "3f", "a_normal": "3f", "a_color": "4f", "a_instance": "16f/i"}


@pytest.fixture(scope="session")
def gl():
    context = moderngl.create_context(standalone=True, backend="egl")
    program = context.program(SCENE["vertex"], SCENE["fragment"])
    for name, value in SCENE["uniforms"].items():
        if name in program:
            program[name] = value
    arrays = np.load("meshes.npz")
    draws = []
    for index, color in enumerate(SCENE["colors"]):
        content = [
            (context.buffer(arrays[f"{source}{index}"]), FORMATS[source], name)
            for name, source in SCENE["attributes"].items()
            if name in program
        ]
        indices = context.buffer(arrays[f"indices{index}"])
        draws.append((color, context.vertex_array(program, content, indices)))
    context.enable(moderngl.DEPTH_TEST)
    return program, draws, context.simple_framebuffer(SIZE)


@pytest.mark.parametrize("missing", SCENE["values"])
def test_decay(gl, missing, image_regression):
    program, draws, target = gl
    target.use()
    target.clear(0x30 / 255, 0x38 / 255, 0x40 / 255, 1)
    program["missing"] = missing
    for color, vertex_array in draws:
        if "u_base_color" in program:
            program["u_base_color"] = color
        vertex_array.render()
    image = Image.frombytes("RGBA", SIZE, target.read(components=4), "raw", "RGBA", 0, -1)
    png = io.BytesIO()
    image.save(png, "PNG")
    image_regression.check(png.getvalue())
