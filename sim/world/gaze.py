"""Where the infant looks: at whom among several people, and where on a face. All is assumed."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from models.arrays import Frames, Vectors
from sim.faces.photos.align import TEMPLATE
from sim.world.sight import FRAME_WIDTH, blurred

GAIN = 1.6  # how steeply likeness falls with distance; fitted in the model of looking
EYES, MOUTH = TEMPLATE[:2].mean(), TEMPLATE[3:].mean()  # as x + iy in a frame of side 1
HALF_DETAIL = 0.05  # metres from the point of fixation
PERIPHERAL_BLUR = 12  # the SD of a Gaussian, in millimetres


def familiarity(distances: Vectors, exposure: Sequence[int], gain: float = GAIN) -> np.ndarray:
    """Each face's likeness to everyone in memory, weighted by how much they were seen."""
    return np.exp(-gain * distances) @ np.array(exposure[: distances.shape[1]]) + 1e-12


def divided(minutes: np.ndarray, familiar: np.ndarray, prefers: str) -> np.ndarray:
    """The same face time in all, with each person's weighted by their familiarity or novelty."""
    weights = minutes * (familiar if prefers == "familiar" else 1 / familiar)
    return weights * minutes.sum() / weights.sum() if minutes.any() else minutes


def fixated(frames: Frames, on_eyes: np.ndarray) -> Frames:
    """Each frame with its detail falling off from between the eyes, or else from the mouth."""
    detail = detail_around(frames.shape[1])[on_eyes.astype(int)]
    coarse = blurred(frames, PERIPHERAL_BLUR).astype(np.float32)
    return (coarse + detail * (frames - coarse)).round().astype(np.uint8)


@cache
def detail_around(side: int) -> np.ndarray:
    """The share of detail that is left, as [mouth or eyes, side, side, 1]."""
    line = (np.arange(side) + 0.5) / side
    apart = abs(line + 1j * line[:, None] - np.reshape([MOUTH, EYES], (2, 1, 1))) * FRAME_WIDTH
    return (0.5 ** (apart / HALF_DETAIL) ** 2).astype(np.float32)[..., None]
