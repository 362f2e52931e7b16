"""Small pictures to compare."""

import numpy as np


def flat(color=(90, 120, 150), size=(128, 96)):
    return np.full((size[1], size[0], 4), (*color, 255)[:4], np.uint8)


def scene(size=(128, 96)):
    """A graded sky over a grainy chequered floor."""
    y, x = np.mgrid[: size[1], : size[0]]
    grain = np.random.default_rng(0).integers(0, 24, y.shape)
    floor = 70 + 90 * ((x // 8 + y // 8) % 2) + grain
    pixels = flat(size=size)
    shade = np.where(y < size[1] // 2, 220 - 100 * y / size[1], floor)
    pixels[..., :3] = shade[..., None] * (0.8, 0.9, 1.0)
    return pixels


def painted(pixels, box, color):
    x, y, width, height = box
    result = pixels.copy()
    result[y : y + height, x : x + width] = (*color, 255)[:4]
    return result


def adjusted(pixels, gain=1.0, offset=0, box=None):
    x, y, width, height = box or (0, 0, pixels.shape[1], pixels.shape[0])
    result = pixels.copy()
    part = result[y : y + height, x : x + width, :3]
    part[...] = np.rint(part * np.asarray(gain, float) + offset).clip(0, 255)
    return result


def noisy(pixels, most=2):
    steps = np.random.default_rng(1).integers(-most, most + 1, (*pixels.shape[:2], 3))
    return adjusted(pixels, offset=steps)
