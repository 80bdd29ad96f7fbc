"""How a face moves in front of the infant: short runs of smoothly changing frames."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.settings.features import EXPRESSIONS

Array = NDArray[np.float64]

SMOOTHNESS = 0.9  # the correlation of a head's angle between neighbouring frames of a run
WIDEST_ANGLES = np.array([70, 35, 35])  # degrees; past these a face cannot be aligned
NEAR_ENOUGH = 10  # degrees between a photo's turn and the one that is asked for

# An expression is a normal variate put through a ramp: it starts at the first value (in SDs)
# and is full at the second. Caregivers smile at infants often and frown seldom.
RAMPS = {
    "smile": (-0.4, 1.4),
    "grin": (-0.8, 1.0),
    "mouth_open": (0.3, 2.6),
    "pucker": (1.2, 2.8),
    "brows_up": (0.2, 2.4),
    "frown": (1.0, 2.8),
    "blink": (1.3, 2.3),
}


@dataclass(frozen=True)
class View:
    """How faces tend to appear."""

    distance: float  # metres
    turn: float  # the SD of yaw in degrees; pitch and roll vary less
    run_length: float  # the mean number of frames in a run
    blur: float = 0  # the SD of a Gaussian, in millimetres
    expression: float = 1  # a factor on how far the face moves from rest


# Tests are the same at every age, and as varied as what the oldest infants see.
TEST_VIEW = View(distance=0.9, turn=24, run_length=1)
POOL_VIEW = View(distance=0.9, turn=24, run_length=3)


@dataclass(frozen=True)
class Track:
    """One person's frames in one encounter."""

    run: NDArray[np.int64]  # [frames]: which run each frame belongs to
    angles: Array  # [frames, 3]: yaw, pitch and roll in degrees
    gaze: Array  # [frames, 2]: right and up, in degrees from where the head points
    expression: Array  # [frames, EXPRESSIONS], from 0 to 1
    distance: Array  # [frames], metres

    def __len__(self) -> int:
        return len(self.run)


def film(view: View, frames: int, rng: np.random.Generator) -> Track:
    starts = rng.random(frames) < 1 / view.run_length
    starts[0] = True
    # Within a run each value drifts from the last, and keeps a variance of 1.
    motion = rng.standard_normal((frames, 6 + len(EXPRESSIONS)))
    for f in np.flatnonzero(~starts):
        motion[f] = SMOOTHNESS * motion[f - 1] + (1 - SMOOTHNESS**2) ** 0.5 * motion[f]
    angles = motion[:, :3] * view.turn * np.array([1, 0.4, 0.35])
    angles = angles.clip(-WIDEST_ANGLES, WIDEST_ANGLES)
    # People look at the infant, so the eyes undo part of the head's turn.
    gaze = (motion[:, 3:5] * [7, 3] - 0.5 * angles[:, :2]).clip([-25, -10], [25, 10])
    low, high = np.array([RAMPS[name] for name in EXPRESSIONS]).T
    expression = ((motion[:, 6:] - low) / (high - low)).clip(0, 1)
    smile = expression[:, EXPRESSIONS.index("smile")]
    expression[:, EXPRESSIONS.index("grin")] *= np.sqrt(smile)
    for opposed in ("pucker", "frown"):
        expression[:, EXPRESSIONS.index(opposed)] *= 1 - smile
    moving = [name != "blink" for name in EXPRESSIONS]
    expression[:, moving] = (view.expression * expression[:, moving]).clip(0, 1)
    distance = view.distance * np.exp(0.15 * motion[:, 5])
    return Track(starts.cumsum() - 1, angles, gaze, expression, distance)
