"""Simple edits of an aligned photo."""

import numpy as np

from models.arrays import LUMA, Frames

# In a frame of side 1, from above the brows to the chin, and between the cheeks.
OVAL_CENTRE, OVAL_RADII = (0.5, 0.63), (0.31, 0.36)
BACKGROUND = 128


def edited(frame: Frames, crop: str | None, grey: bool | None, inverted: bool | None) -> Frames:
    """`crop` is "oval" for the inner face alone, and "outer" for all but that."""
    image, side = frame.astype(float), len(frame)
    if crop in ("oval", "outer"):
        x, y = ((np.arange(side)[:, None] + 0.5) / side - OVAL_CENTRE).T / np.c_[[*OVAL_RADII]]
        inside = (0.5 + (1 - np.hypot(x, y[:, None])) * side * OVAL_RADII[0]).clip(0, 1)[..., None]
        image = BACKGROUND + (image - BACKGROUND) * (inside if crop == "oval" else 1 - inside)
    if grey:
        image = np.repeat((image @ LUMA)[..., None], 3, axis=2)
    return (image[::-1, ::-1] if inverted else image).round().astype(np.uint8)
