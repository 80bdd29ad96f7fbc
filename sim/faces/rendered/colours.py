"""A person's pigments. The renderer works in linear light, taken as the square of sRGB."""

import numpy as np

from sim.faces.appearance import Appearance
from sim.faces.rendered.mesh import Floats, ramp

# From light to dark, in sRGB.
SKINS = [(234, 190, 168), (218, 166, 138), (192, 140, 106), (142, 96, 70), (78, 52, 42)]
HAIRS = [(214, 184, 134), (158, 120, 80), (98, 68, 46), (54, 40, 32), (24, 21, 21)]
IRISES = [(104, 130, 152), (90, 110, 106), (98, 88, 56), (84, 54, 32), (38, 26, 21)]

# The mean and SD of each ancestry's place on those scales, from 0 to 1.
SKIN_PLACE = np.array([(0.77, 0.12), (0.33, 0.09), (0.2, 0.11)])
HAIR_PLACE = np.array([(0.96, 0.06), (0.93, 0.08), (0.52, 0.26)])
IRIS_PLACE = np.array([(0.93, 0.07), (0.9, 0.08), (0.45, 0.33)])


def linear(*srgb: float) -> Floats:
    return np.square(np.array(srgb) / 255, dtype=np.float32)


def on_scale(scale: list[tuple[int, int, int]], place: float) -> Floats:
    stops = np.linspace(0, 1, len(scale))
    return linear(*(np.interp(place, stops, channel) for channel in zip(*scale, strict=True)))


def place(person: Appearance, places: np.ndarray, feature: str) -> float:
    mean, spread = person.ancestry @ places
    return float(mean + spread * person.features[feature])


def skin_colour(person: Appearance) -> Floats:
    redness = 0.035 * person.features["skin_redness"]
    tint = np.array([1, 1 - redness, 1 - redness - 0.06 * person.ancestry[1]], np.float32)
    return on_scale(SKINS, place(person, SKIN_PLACE, "skin_colour")) * tint


def iris_colour(person: Appearance) -> Floats:
    return on_scale(IRISES, place(person, IRIS_PLACE, "eye_colour"))


def hair_colour(person: Appearance, darker: float = 0, greyer: float = 1) -> Floats:
    """The colour of scalp hair, or of brows and beard, which are darker and grey differently."""
    colour = on_scale(HAIRS, place(person, HAIR_PLACE, "hair_colour") + darker)
    red = ramp(person.features["hair_redness"], 0.3, 2.4) * np.float32(person.ancestry[2])
    colour = colour * (1 + red * np.array([0.55, -0.25, -0.5], np.float32))
    grey = greyer * ramp(person.age + 9 * person.features["greying"], 42, 85) ** 1.5
    return colour + grey.clip(max=1) * (linear(196, 192, 188) - colour)
