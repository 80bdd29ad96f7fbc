"""The five-point ArcFace template, to which every frame is aligned."""

import numpy as np
from numpy.typing import NDArray

# The pupils, the nose tip and the mouth's corners, as x + iy in a picture of side 1.
TEMPLATE = (
    np.array([38.2946, 73.5318, 56.0252, 41.5493, 70.7299])
    + 1j * np.array([51.6963, 51.5014, 71.7366, 92.3655, 92.2041])
    + (0.5 + 0.5j)
) / 112

Complex = NDArray[np.complex128]


def to_template(landmarks: Complex) -> tuple[Complex, Complex]:
    """The least-squares similarity `gain * point + shift` for landmarks [..., 5]."""
    centre = landmarks.mean(axis=-1)
    offsets = landmarks - centre[..., None]
    gain = (offsets.conj() * TEMPLATE).sum(axis=-1) / (abs(offsets) ** 2).sum(axis=-1)
    return gain, TEMPLATE.mean() - gain * centre
