"""Draws the scenes in plain moderngl, on whichever driver the environment selects."""

import os
from pathlib import Path

import moderngl
import numpy as np
from PIL import Image
from scenes import placed

HERE = Path(__file__).parent
FILTERS = {
    "mipmaps": (moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR),
    "linear": (moderngl.LINEAR, moderngl.LINEAR),
    "nearest": (moderngl.NEAREST, moderngl.NEAREST),
}


def grid(steps):
    """The corners of the triangles of a unit square."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
    return ((np.mgrid[:steps, :steps].reshape(2, -1).T[:, None] + corners) / steps).reshape(-1, 2)


def shapes():
    """Rows of position, normal and UV."""
    uv = grid(1)
    square, facing = np.c_[uv - 0.5, np.zeros(6)], np.tile([0, 0, 1], (6, 1))
    sides = [(0, 0, 0), (0, 90, 0), (0, 180, 0), (0, 270, 0), (90, 0, 0), (270, 0, 0)]
    turns = [placed((0, 0, 0), 1, angles)[:3, :3].T.round() for angles in sides]
    cube = np.vstack([np.c_[(square + facing / 2) @ turn, facing @ turn, uv] for turn in turns])
    around, down = (grid(20) * (2 * np.pi, np.pi)).T
    normal = np.c_[np.cos(around) * np.sin(down), np.cos(down), np.sin(around) * np.sin(down)]
    return {
        "square": np.c_[square, facing, uv],
        "line": np.c_[[(-0.5, 0, 0), (0.5, 0, 0)], facing[:2], uv[:2]],
        "cube": cube,
        "sphere": np.c_[normal / 2, normal, grid(20)],
    }


def camera(eye, size):
    back = (eye - (0, 0.8, 0)) / np.linalg.norm(eye - (0, 0.8, 0))
    right = np.cross((0, 1, 0), back) / np.hypot(back[0], back[2])
    view = np.eye(4)
    view[:3, :3] = right, np.cross(back, right), back
    view[:3, 3] = -view[:3, :3] @ eye
    lens = [[2 * size[1] / size[0], 0, 0, 0], [0, 2, 0, 0], [0, 0, -1.002, -0.2], [0, 0, -1, 0]]
    return lens @ view


class Painter:
    def __init__(self):
        library = os.environ.get("DRIFT_LIBEGL")
        libraries = {"libgl": library, "libegl": library} if library else {}
        self.gl = moderngl.create_context(standalone=True, backend="egl", **libraries)
        self.gl.gc_mode = "auto"
        self.program = self.gl.program(
            (HERE / "scene.vert").read_text(), (HERE / "scene.frag").read_text()
        )
        self.shapes = {
            name: self.gl.vertex_array(
                self.program, self.gl.buffer(rows.astype("f4")), "position", "normal", "uv"
            )
            for name, rows in shapes().items()
        }

    def draw(self, scene, jitter=0.0):
        gl, size = self.gl, scene.size
        target = gl.simple_framebuffer(size, samples=scene.samples)
        target.use()
        target.clear(*np.multiply(scene.background, scene.gain), 1.0)
        texture = gl.texture(scene.texture.shape[:2], 3, scene.texture.tobytes())
        texture.build_mipmaps()
        texture.filter = FILTERS[scene.filtering]
        texture.use()
        for thing in scene.things.values():
            alpha = (gl.ZERO, gl.ONE) if thing.veil else (gl.ONE, gl.ZERO)
            gl.blend_func = gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, *alpha
            self.draw_thing(scene, thing, jitter)
        resolved = gl.simple_framebuffer(size)
        gl.copy_framebuffer(resolved, target)
        image = Image.frombytes("RGBA", size, resolved.read(components=4))
        return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def draw_thing(self, scene, thing, jitter):
        pixel = 2 / np.array(scene.size)
        if thing.on_screen:
            self.gl.enable_only(moderngl.BLEND)
            lens, nudge = placed((-1, -1, 0), (*pixel, 1)), np.array(thing.nudge)
        else:
            self.gl.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
            lens, nudge = camera(scene.eye, scene.size), np.add(thing.nudge, jitter)
        uniforms = {
            "model": thing.matrix.T.ravel(),
            "view_projection": lens.T.ravel(),
            "nudge": nudge * pixel,
            "surface": int(thing.surface),
            "color": thing.color,
            "eye": scene.eye,
            "tint": np.multiply(thing.tint, scene.gain),
            "repeats": thing.repeats,
            "exposure": scene.exposure,
        }
        for name, value in uniforms.items():
            self.program[name].value = tuple(value) if np.ndim(value) else value
        self.shapes[thing.shape].render(moderngl.LINES if thing.shape == "line" else None)
