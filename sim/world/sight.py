"""What the infant's eyes leave of a frame."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
lazy from scipy import fft, ndimage

from models.arrays import LUMA, Frames
from sim.settings.life import LifeSettings
from sim.settings.units import MONTH, at_age

ADULT_ACUITY = 30  # cycles per degree
# How much the best contrast sensitivity rises with each cycle per degree of acuity. It is assumed,
# and is in pixel values, whose contrasts are about half those of the light that they stand for.
SENSITIVITY = 20
FRAME_WIDTH = 0.2  # metres, as the eyes lie 63 mm apart and take up 0.31 of an aligned frame
GROWING_COLOUR = [(0, 0.1), (122, 1.0)]  # assumed


class Sight(NamedTuple):
    acuity: float = ADULT_ACUITY
    colour: float = 1  # the share of saturation

    def see(self, frames: Frames, distance: float | np.ndarray) -> Frames:
        """Frames as they look from so many metres: one distance, or one for each."""
        if self == CLEAR:
            return frames
        count, side = frames.shape[:2]
        saturate = self.colour * np.eye(3) + (1 - self.colour) * LUMA
        pixels = frames.reshape(count, side * side, 3).mT.astype(np.float32, order="C")
        planes = pixels if self.colour == 1 else saturate.astype(np.float32) @ pixels
        planes = planes.reshape(count, 3, side, side)
        if self.acuity < ADULT_ACUITY:
            # The cosine transform mirrors a frame at its edges, so nothing wraps around.
            spectra = transformed(planes, cosines(side))
            spectra *= self.gain(spectra, distance)[:, None]
            planes = transformed(spectra, cosines(side).T)
        planes = planes.round(out=planes).clip(0, 255, out=planes).astype(np.uint8)
        return np.stack([planes[:, colour] for colour in range(3)], axis=-1)

    def gain(self, spectra: np.ndarray, distance: float | np.ndarray) -> np.ndarray:
        """The share that is seen of each component of some frames, as [frames, side, side].

        A channel pools an octave of frequencies. Its threshold is taken from
        its contrast, so that of one below threshold nothing is left to be amplified again.
        """
        count, side = len(spectra), spectra.shape[-1]
        cycles, channel_of, members = channels(side)
        sensitivity = self.sensitivity(cycles, np.reshape(distance, (-1, 1)))
        power = np.einsum("ncyx,ncyx->nyx", spectra, spectra).reshape(count, -1)
        # Each component's squared contrast, as Michelson's is for a grating.
        contrast = 2 * power / power[:, :1].clip(1)
        thresholds = np.sqrt((contrast * sensitivity**2) @ members)
        gain = (1 - 1 / thresholds.clip(1))[:, channel_of] * (sensitivity > 0)
        gain[:, 0] = 1  # the mean colour
        return gain.reshape(count, side, side)

    def sensitivity(self, cycles: np.ndarray, distance: float | np.ndarray) -> np.ndarray:
        """One over the least contrast that is seen, at so many cycles across a frame."""
        limit = self.acuity * np.degrees(2 * np.arctan(FRAME_WIDTH / 2 / distance))
        room = 1 - cycles / np.asarray(limit, np.float32)
        return np.exp(room * math.log(1 + SENSITIVITY * self.acuity)) * (room > 0)


@cache
def cosines(side: int) -> np.ndarray:
    """The cosine transform as a matrix, which on small frames is faster than the FFT."""
    return fft.dct(np.eye(side, dtype=np.float32), axis=0, norm="ortho")


def transformed(planes: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Along both rows and columns. Each plane is multiplied alone, so its batch has no effect."""
    return matrix @ planes @ matrix.T


@cache
def channels(side: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each component's cycles across a frame and its channel, and [components, channels]."""
    down, across = np.divmod(np.arange(side * side), side)
    cycles = np.hypot(down, across) / 2
    channel_of = np.log2(4 * cycles.clip(0.25)).astype(int)  # the mean is alone in the first
    members = channel_of[:, None] == np.arange(channel_of.max() + 1)
    return cycles.astype(np.float32), channel_of, members.astype(np.float32)


CLEAR = Sight()


def blurred(frames: Frames, millimetres: float) -> Frames:
    """Blur that belongs to the picture, as on a poor screen, and not to the eye."""
    if not millimetres:
        return frames
    pixels = millimetres / 1000 / FRAME_WIDTH * frames.shape[1]
    images = ndimage.gaussian_filter(frames, pixels, output=np.float32, axes=(1, 2))
    return images.round().astype(np.uint8)


def typical_acuity(day: float) -> float:
    """A Hill curve, fitted in logarithms to Salomao and Ventura's (1995) binocular norms."""
    grown = (day / MONTH / 5.94) ** 1.93
    return 0.538 + (14.82 - 0.538) * grown / (1 + grown)


def sight_at(scenario: LifeSettings, day: int, events_until: int | None = None) -> Sight:
    """Sight at an age, under the deprivations of that day or of an earlier one."""
    vision, latest = scenario.vision, day if events_until is None else events_until
    if isinstance(vision.acuity, list):
        healthy = min(at_age(vision.acuity, day), ADULT_ACUITY)
    else:
        healthy = typical_acuity(day) if vision.acuity == "growing" else ADULT_ACUITY
    acuity = healthy
    for event in scenario.events.values():
        if (deprivation := event.deprivation) and latest >= event.at:
            since = latest - event.at - (event.length or np.inf)  # days since sight returned
            if since < 0:
                acuity = min(acuity, deprivation.acuity)
            elif since < deprivation.recovery:
                first = max(deprivation.acuity, typical_acuity(0))
                acuity = min(acuity, first * (healthy / first) ** (since / deprivation.recovery))
    colour = GROWING_COLOUR if vision.colour == "growing" else vision.colour
    return Sight(acuity, min(1, at_age(colour, day)) if isinstance(colour, list) else 1)
