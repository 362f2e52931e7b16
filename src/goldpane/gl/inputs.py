"""The values of the uniforms named in `shader.inputs`, in each convention's terms."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goldpane.geometry.arrays import Floats
from goldpane.geometry.projection import projection
from goldpane.gl.job import DrawCall, Job, Light
from goldpane.image.color import srgb_to_linear
from goldpane.shader.program import Convention

# Y turned down, and depth from -1…1 to 1…0.
_GODOT_CLIP = np.array([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -0.5, 0.5], [0, 0, 0, 1]])
_FROM_THE_MODEL = {"u_model", "u_model_view", "u_mvp", "u_normal_matrix"}


def frame_inputs(
    job: Job, convention: Convention, *, flat: bool, clip_control: bool
) -> dict[str, Any]:
    """Those that all draws share. What is `flat`, over the frame, has no camera."""
    linear = convention is Convention.GODOT_3D
    view = np.eye(4) if flat else job.view
    lens = np.eye(4) if flat else projection(job.lens, job.size[0] / job.size[1])
    if linear:
        lens = _GODOT_CLIP @ lens
    inverse_view = np.linalg.inv(view)
    return {
        "u_view": view,
        "u_projection": lens,
        "u_view_projection": lens @ view,
        "u_eye": np.linalg.inv(job.view)[:3, 3],
        "u_time": job.time,
        "u_resolution": job.size,
        "u_sun_direction": job.sun_direction,
        "u_sun_color": _radiance(job.sun, linear),
        "u_ambient": _radiance(job.ambient, linear),
        "gp_inverse_view": inverse_view,
        "gp_inverse_projection": np.linalg.inv(lens),
        "gp_clip_depth": (1, 0) if clip_control else (2, -1),
    }


def input_value(name: str, call: DrawCall, shared: dict[str, Any]) -> Floats | None:
    """The numeric input called `name`, if there is one."""
    value: ArrayLike | None
    match name:
        case "u_model":
            value = call.model
        case "u_model_view":
            value = shared["u_view"] @ call.model
        case "u_mvp":
            value = shared["u_view_projection"] @ call.model
        case "u_normal_matrix":
            value = np.linalg.pinv(call.model[:3, :3]).T
        case "u_base_color":
            value = call.base_color
        case _:
            value = shared.get(name)
    return None if value is None else np.asarray(value, dtype=float)


def own_input(name: str, call: DrawCall) -> object:
    """What the input called `name` takes from the draw, beside what all draws share."""
    if name == "u_base_color":
        return call.base_color
    return call.model if name in _FROM_THE_MODEL else None


def _radiance(light: Light, linear: bool) -> Floats:
    return (srgb_to_linear(light.color) if linear else np.array(light.color)) * light.energy
