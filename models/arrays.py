"""The arrays that pass between the world and the brain."""

import numpy as np
from numpy.typing import NDArray

Frames = NDArray[np.uint8]  # [frames, size, size, RGB]
Vectors = NDArray[np.float32]  # [frames, numbers]

LUMA = np.array([0.299, 0.587, 0.114])  # each colour's share of a pixel's brightness
