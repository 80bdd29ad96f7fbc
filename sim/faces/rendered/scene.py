"""The room, light and clothes of an encounter.

They are drawn without knowing who is there, so they cannot give identity away.
"""

from typing import NamedTuple

import numpy as np

from sim.faces.rendered.mesh import Floats, unit

THINGS = 7


class Scene(NamedTuple):
    light: Floats  # [3]: the direction of the main light, from the camera's point of view
    key: Floats  # [3]: its colour
    ambient: Floats  # [3]
    wall: Floats  # [3]
    things: Floats  # [THINGS, 7]: centre, half-size and colour of windows, doors and furniture
    softness: float  # how far out of focus the room is
    contrast: float  # from 0 for flat, hazy light to 1 for deep shadows


class Outfit(NamedTuple):
    clothes: Floats  # [3]
    complexion: Floats  # [3]: the day's flush or pallor
    shine: float
    neckline: float  # a texel row


def draw_scene(rng: np.random.Generator) -> Scene:
    towards = [rng.normal(0, 0.75), rng.normal(0.5, 0.35), rng.uniform(0.35, 1)]
    warmth, green = rng.normal(0.01, 0.08), rng.normal(0, 0.03)
    cast = np.exp(np.array([warmth, green, -1.3 * warmth]) + rng.normal(-0.1, 0.2))
    hardness = rng.uniform(0.35, 0.9)
    tones = np.exp(rng.normal(-1.7, 1.15, (THINGS + 1, 1)))
    hues = rng.normal(0, 0.45, (THINGS + 1, 3)) * rng.random((THINGS + 1, 1)) + [0.05, 0, -0.03]
    paints = (tones * np.exp(hues)).clip(max=1.4) * cast
    boxes = np.hstack([rng.uniform(-0.5, 1.5, (THINGS, 2)), rng.uniform(0.05, 0.55, (THINGS, 2))])
    return Scene(
        unit(np.array(towards, np.float32)),
        (1.15 * hardness * cast).astype(np.float32),
        ((1.05 - 0.85 * hardness) * cast * np.exp(rng.normal(0, 0.04, 3))).astype(np.float32),
        paints[0].astype(np.float32),
        np.hstack([boxes, paints[1:]]).astype(np.float32),
        rng.uniform(0.04, 0.16),
        rng.uniform(0.1, 0.9),
    )


def draw_outfit(rng: np.random.Generator) -> Outfit:
    clothes = np.exp(rng.normal(-1.9, 1) + rng.normal(0, 0.55, 3)).clip(max=0.85)
    complexion = np.exp(rng.normal(0, 0.025) * np.array([0, 1, 1]) + rng.normal(0, 0.04))
    return Outfit(
        clothes.astype(np.float32),
        complexion.astype(np.float32),
        rng.uniform(0.7, 2.2),
        rng.uniform(268, 290),
    )


STUDIO = Scene(
    unit(np.array([-0.45, 0.5, 0.8], np.float32)),
    np.full(3, 0.62, np.float32),
    np.full(3, 0.55, np.float32),
    np.array([0.62, 0.66, 0.7], np.float32),
    np.zeros((0, 7), np.float32),
    1.0,
    0.4,
)
