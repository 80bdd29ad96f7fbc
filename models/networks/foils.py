"""Made-up other faces, for a brain that knows only one person."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.hardware import Hardware
from models.networks.augment import pixel_places

GRID = 6  # places along a side, between which the warp is smooth
WARP = 0.1  # the SD of each one's shift, in half sides; changes of colour taught less


def with_foils(
    images: Tensor, rng: np.random.Generator, hardware: Hardware
) -> tuple[Tensor, Tensor]:
    """Every other image as it is, in class 0, and then the rest reshaped, in class 1."""
    own, foils = images[::2], images[1::2]
    count, _, size, _ = foils.shape
    shifts = hardware.tensor(rng.normal(0, WARP, (count, 2, GRID, GRID)))
    places = pixel_places(size, hardware)[:2].view(2, size, size)
    grid = (places + functional.interpolate(shifts, size, mode="bicubic")).permute(0, 2, 3, 1)
    foils = functional.grid_sample(foils, grid, padding_mode="reflection", align_corners=False)
    return torch.cat([own, foils]), hardware.tensor(np.repeat([0, 1], [len(own), count]))
