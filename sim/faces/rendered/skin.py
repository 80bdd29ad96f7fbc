"""Paint a person's skin: complexion, lips, brows, wrinkles, beard and scalp.

The paint is laid on the average head, so it follows the person's own shape.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from sim.faces.appearance import ADULT, Appearance
from sim.faces.rendered import mesh
from sim.faces.rendered.colours import hair_colour, skin_colour
from sim.faces.rendered.hair import hairline
from sim.faces.rendered.mesh import Floats, ramp


class Canvas:
    """Where each texel lies on the average head, and the marks that all faces share."""

    def __init__(self) -> None:
        head = mesh.base_head()
        self.side, self.y, z = head.texel_position
        self.x = x = abs(self.side)
        y = self.y
        self.turn = np.linspace(-1, 1, mesh.TEXELS, dtype=np.float32) * mesh.TEXTURE_AZIMUTH
        lips, self.ears, lids = head.texel_masks
        self.lips = gaussian_filter(ramp(lips, 0.5, 1) + self.spot(0, -0.68, 0.17, 0.02), 1.2)
        self.lips = self.lips.clip(0, 1)
        self.lip_line = self.spot(0, -0.675, 0.24, 0.012)
        self.lids = gaussian_filter(lids, 0.8)
        self.flush = self.spot(0.43, -0.37, 0.26, 0.25) + self.spot(0, -0.33, 0.13, 0.13)
        self.flush += 0.8 * self.ears + 0.4 * self.spot(0, -1, 0.2, 0.13)
        self.sockets = self.spot(0.28, -0.02, 0.2, 0.13) + 0.6 * self.spot(0.17, -0.04, 0.07, 0.1)
        self.nostrils = self.spot(0.085, -0.445, 0.045, 0.022)

        fold = x - (0.2 + 0.42 * (-0.38 - y) - 0.45 * (-0.38 - y) ** 2)
        self.folds = np.exp(-((fold / 0.028) ** 2)) * self.spot(0.27, -0.56, 0.3, 0.2)
        bag = np.hypot((x - 0.33) / 1.35, y - 0.02) - 0.17
        self.wrinkles = np.exp(-((bag / 0.018) ** 2)) * self.spot(0.28, -0.16, 0.17, 0.1)
        lines = np.sin(62 * (y + 0.18 * x * x) + np.sin(11 * self.side)).clip(0) ** 3
        self.wrinkles += 0.6 * lines * self.spot(0, 0.47, 0.45, 0.15)
        crow = np.sin(11 * np.arctan2(y, x - 0.4)).clip(0) ** 2
        self.wrinkles += 0.7 * crow * self.spot(0.55, -0.01, 0.06, 0.09)
        self.wrinkles += self.spot(0.3, -0.83, 0.025, 0.11) + self.spot(0.05, 0.2, 0.014, 0.08)

        bare = (1 - self.lips) * (1 - self.ears)
        lip = ramp(y + 0.8 * x * x, -0.45, -0.51) * ramp(y, -0.72, -0.64)
        moustache = lip * ramp(x, 0.34, 0.26)
        chin = ramp(x, 0.36, 0.24) * ramp(y, -0.6, -0.7) * ramp(y, -1.25, -1.1)
        chin *= 1 - 0.8 * self.spot(0.13, -0.83, 0.08, 0.06)
        cheek = np.interp(x, [0, 0.3, 0.55, 0.7], [-0.72, -0.62, -0.5, -0.2]).astype(np.float32)
        jaw = ramp(y, cheek + 0.08, cheek - 0.14) * ramp(z, -0.68, -0.45) * ramp(y, -1.4, -1.15)
        jaw *= 1 - 0.7 * self.spot(0.13, -0.83, 0.08, 0.06)
        self.beards = {
            "moustache": moustache * bare,
            "goatee": np.maximum(moustache, chin) * bare,
            "full": np.maximum(moustache, jaw) * bare,
        }
        white = np.random.default_rng(0).standard_normal(x.shape, np.float32)
        smooth = [gaussian_filter(white, s, mode="wrap") for s in ((1.3, 0.45), 1.1, 7)]
        self.noises = [noise / noise.std() for noise in smooth]

    def spot(self, x: float, y: float, width: float, height: float) -> Floats:
        """A soft patch on both sides of the face."""
        distance = ((self.x - x) / width) ** 2 + ((self.y - y) / height) ** 2
        return np.exp(-distance.clip(max=30)) * (abs(self.turn) < 1.2)


@cache
def canvas() -> Canvas:
    return Canvas()


def brows(person: Appearance, face: Canvas) -> Floats:
    """How densely hair covers each texel of the brows."""
    male, features = person.sex == "male" and person.age >= ADULT, person.features
    rows = slice(84, 120)
    x, y = face.x[rows], face.y[rows]
    inner = 0.1 + 0.02 * features["eyebrow_gap"]
    along = ((x - inner) / (0.56 - inner)).clip(0, 1)
    arch = (0.026 if male else 0.04) + 0.012 * features["eyebrow_arch"]
    centre = (0.16 if male else 0.18) + arch * np.sin(np.pi * along**1.1) - 0.07 * along**2
    half = (0.04 if male else 0.03) * np.exp(0.22 * features["eyebrow_thickness"])
    half = half * (1 - 0.6 * along**2.5)
    density = np.zeros_like(face.x)
    density[rows] = ramp(abs(y - centre) / half, 1.45, 0.45) * (abs(face.turn) < 1)
    density[rows] *= ramp(x, inner - 0.04, inner + 0.06) * ramp(x, 0.59, 0.48)
    return density * np.float32(np.interp(person.age, [0, 14, 55, 85], [0.4, 0.88, 0.85, 0.6]))


def paint_skin(person: Appearance) -> NDArray[np.uint32]:
    """The texture [TEXELS, TEXELS]. From the lowest, its bytes are sRGB and how glossy it is."""
    face, features, rng = canvas(), person.features, person.details.rng("skin")
    grain, specks, blotches = (
        np.roll(noise, rng.integers(mesh.TEXELS, size=2), (0, 1)) for noise in face.noises
    )
    base = skin_colour(person)
    colour = base[:, None, None] * (1 + 0.035 * blotches + 0.018 * specks)
    gloss = 0.4 + 0.06 * specks + 0.5 * face.lips
    woman = person.sex == "female" and person.age >= ADULT
    aged = ramp(person.age, 22, 80)

    def tint(mask: Floats, strength: float | Floats, *loss: float) -> None:
        colour[:] *= 1 - (strength * np.array(loss)).astype(np.float32)[:, None, None] * mask

    def cover(mask: Floats, paint: Floats) -> None:
        # Mixed in sRGB, as the eye judges hair over skin.
        mask = (mask * (1 + 0.35 * grain * (1.15 - mask))).clip(0, 1)
        hair = np.sqrt(paint)[:, None, None] * (0.9 + 0.11 * grain)
        colour[:] = (np.sqrt(colour) * (1 - mask) + hair * mask) ** 2
        gloss[:] *= 1 - mask

    flush = np.exp(0.4 * features["skin_redness"]) * (0.5 + 0.5 * person.ancestry[2])
    tint(face.flush * (1 + 0.2 * blotches), min(flush, 1.6), 0.03, 0.16, 0.15)
    tint(face.sockets, 1 + 0.2 * features["eye_shadow"] + 0.2 * aged, 0.3, 0.36, 0.34)
    tint(face.lids, rng.uniform(0.6, 1) if woman else 0.5, 0.75, 0.8, 0.78)
    lip = (0.95 if woman else 0.68) + 0.14 * features["lip_colour"] - 0.2 * aged
    tint(face.lips, lip, 0.27, 0.58, 0.48)
    tint(face.lip_line + face.nostrils, 0.7, 0.85, 0.95, 0.95)
    folds = 0.45 * ramp(person.age, 8, 30) + 0.6 * aged + 0.08 * features["smile_lines"]
    tint(face.folds, folds.clip(0), 0.32, 0.4, 0.4)
    tint(face.wrinkles, aged, 0.32, 0.38, 0.38)
    freckles = ramp(features["freckles"], 0.3, 2.2) + 0.35 * aged
    tint(ramp(specks, 0.7, 2.2) * (0.25 + face.flush).clip(0, 1), freckles, 0.2, 0.27, 0.33)
    for row, column in rng.integers((70, 70), (205, 186), size=(rng.poisson(1.5), 2)):
        colour[:, row : row + 2, column : column + 2] *= np.float32(rng.uniform(0.35, 0.7))

    whiskers = hair_colour(person, darker=0.12, greyer=1.1)
    if person.beard in face.beards:
        cover(face.beards[person.beard] * np.float32(rng.uniform(0.75, 0.95)), whiskers)
    if person.beard == "stubble" or (person.sex == "male" and person.age >= ADULT):
        shade = rng.uniform(0.25, 0.42) if person.beard == "stubble" else rng.uniform(0.05, 0.17)
        cover(face.beards["full"] * np.float32(shade), 0.6 * whiskers + 0.4 * whiskers.mean())
    cover(brows(person, face), hair_colour(person, darker=0.2, greyer=0.4))

    edge = hairline(person, face.turn) + 0.012 * blotches
    scalp = ramp(face.y - edge, -0.05, 0.08) * (1 - face.ears)
    if person.hair == "bald":
        scalp *= 0.7 * ramp(face.y, 0.62, 0.3)
    cover(scalp * np.float32(0.88 if person.hair == "cropped" else 1), 0.7 * hair_colour(person))
    layers = np.stack([*np.sqrt(colour), gloss], axis=-1)
    return (255 * layers.clip(0, 1)).astype(np.uint8).view("<u4")[..., 0]
