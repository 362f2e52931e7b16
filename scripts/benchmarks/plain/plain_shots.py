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


@pytest.fixture(scope="session")
def gl():
    context = moderngl.create_context(standalone=True, backend="egl")
    version, body = Path("decay.glsl").read_text().split("\n", 1)
    program = context.program(*(f"{version}\n#define {s}\n{body}" for s in ("VERTEX", "FRAGMENT")))
    for name, value in SCENE["uniforms"].items():
        program[name] = value
    arrays = np.load("meshes.npz")
    identity = context.buffer(np.eye(4, dtype="f4"))
    draws = []
    for index, color in enumerate(SCENE["colors"]):
        vertices = context.buffer(arrays[f"vertices{index}"])
        content = [
            (vertices, "3f 3f 4f", "a_position", "a_normal", "a_color"),
            (identity, "16f/i", "a_instance"),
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
        program["u_base_color"] = color
        vertex_array.render()
    image = Image.frombytes("RGBA", SIZE, target.read(components=4), "raw", "RGBA", 0, -1)
    png = io.BytesIO()
    image.save(png, "PNG")
    image_regression.check(png.getvalue())
