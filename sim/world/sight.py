"""What the infant's eyes leave of a frame."""

from typing import NamedTuple

import numpy as np
from scipy import fft, ndimage

from models.arrays import LUMA, Frames
from sim.settings.growth import at_age
from sim.settings.life import LifeSettings
from sim.settings.units import MONTH

ADULT_ACUITY = 30  # cycles per degree
SENSITIVITY = 50  # at the acuity limit, contrast is down to one part in this many; assumed
FRAME_WIDTH = 0.2  # metres, as the eyes lie 63 mm apart and take up 0.31 of an aligned frame
GROWING_COLOUR = [(0, 0.1), (122, 1.0)]  # assumed


class Sight(NamedTuple):
    acuity: float = ADULT_ACUITY
    colour: float = 1  # the share of saturation

    def see(self, frames: Frames, distance: float | np.ndarray) -> Frames:
        """Frames as they look from so many metres: one distance, or one for each."""
        if self == CLEAR:
            return frames
        images = frames.astype(np.float32)
        if self.colour != 1:
            grey = (images @ LUMA.astype(np.float32))[..., None]
            images = grey + self.colour * (images - grey)
        # The cosine transform mirrors a frame at its edges, so nothing wraps around.
        spectra = fft.dctn(images, axes=(1, 2), overwrite_x=True)
        cycles = np.arange(frames.shape[1], dtype=np.float32) / 2
        spectra *= self.gain(np.hypot(cycles, cycles[:, None]), distance)[..., None]
        images = fft.idctn(spectra, axes=(1, 2), overwrite_x=True)
        return images.round().clip(0, 255).astype(np.uint8)

    def gain(self, cycles: np.ndarray, distance: float | np.ndarray) -> np.ndarray:
        """Contrast sensitivity as a share of an adult's, at so many cycles across a frame."""
        degrees = np.degrees(2 * np.arctan(FRAME_WIDTH / 2 / np.reshape(distance, (-1, 1, 1))))
        fall = np.log(SENSITIVITY) * max(0, 1 / self.acuity - 1 / ADULT_ACUITY) / degrees
        return np.exp(-fall.astype(np.float32) * cycles)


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
