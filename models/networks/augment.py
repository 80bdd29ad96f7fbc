"""Vary a whole batch of training images at once."""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.arrays import LUMA
from models.hardware import Hardware, pick

# Standard deviations. The warp is about a face detector's error, and the colours are about as
# varied as those of one person's photos.
TURN, ZOOM, STRETCH, SHIFT = 0.06, 0.06, 0.02, 0.04
SATURATION, CAST, SIDE_LIGHT, TONE = 0.5, 0.1, 0.25, 0.6
BLUR = (-0.15, 0.3)  # how much each pixel takes from a neighbour; below 0 sharpens
HEAVY_BLUR = (0.01, 0.0625)  # a Gaussian's SD, as a share of the side
GREY = 0.2  # the share of images that lose their colour


@cache
def pixel_places(size: int, hardware: Hardware) -> Tensor:
    """Each pixel's (x, y, 1), as [3, pixels]."""
    line = (2 * np.arange(size) + 1) / size - 1
    return hardware.tensor(np.reshape([*np.meshgrid(line, line), np.ones((size, size))], (3, -1)))


def augment(
    images: Tensor, rng: np.random.Generator, hardware: Hardware, recolour: bool = True
) -> Tensor:
    """Mirror, warp, blur, recolour and relight images [n, 3, size, size]."""
    count, _, size, _ = images.shape
    places = pixel_places(size, hardware)

    def normal(spread: float, *shape: int) -> np.ndarray:
        return rng.normal(0, spread, (count, *shape))

    warp = np.exp(normal(ZOOM, 1, 1)) * np.eye(2, 3) + normal(STRETCH, 2, 3)
    warp += normal(TURN, 1, 1) * np.array([[0, -1, 0], [1, 0, 0]])
    warp[:, :, 2] = normal(SHIFT, 2)
    warp[:, 0] *= rng.choice([-1, 1], (count, 1))
    grid = (hardware.tensor(warp) @ places).mT.reshape(count, size, size, 2)
    images = functional.grid_sample(images, grid, padding_mode="reflection", align_corners=False)

    blur = hardware.tensor(rng.uniform(*BLUR, (count, 1, 1, 1)))
    for axis in (2, 3):
        flow = images.diff(dim=axis).mul_(blur)
        images.narrow(axis, 0, size - 1).add_(flow)
        images.narrow(axis, 1, size - 1).sub_(flow)

    saturation = np.exp(normal(SATURATION, 1, 1)) * (rng.random((count, 1, 1)) >= GREY)
    colour = np.exp(normal(CAST, 3, 1)) * (saturation * np.eye(3) + (1 - saturation) * LUMA)
    if not recolour:  # only now, so that the other changes are the same either way
        colour = np.eye(3)
    light = hardware.tensor(np.dstack([normal(SIDE_LIGHT, 1, 2), np.ones((count, 1, 1))])) @ places
    pixels = (hardware.tensor(colour) @ images.view(count, 3, -1)).mul_(light).clamp_(0, 1)
    tone = hardware.tensor(normal(TONE, 1, 1).clip(-1, 1))
    pixels.addcmul_(tone, torch.addcmul(pixels, pixels, pixels, value=-1))
    return pixels.view_as(images).contiguous(memory_format=torch.channels_last)


def blur_some(images: Tensor, share: float, rng: np.random.Generator, hardware: Hardware) -> None:
    """Blur about this share of the images heavily, in place.

    Otherwise blur itself comes to stand for whoever was seen only in the first weeks.
    """
    count, _, size, _ = images.shape
    rows = np.flatnonzero(rng.random(count) < share)
    spreads = size * rng.uniform(*HEAVY_BLUR, (len(rows), 1, 1, 1))
    # The far ends are cut, as a processor is very slow on numbers near the least that it holds.
    apart = ((np.arange(size)[:, None] - np.arange(size)) / spreads).clip(-6, 6)
    weights = np.exp(-(apart**2) / 2)
    filters, chosen = map(hardware.tensor, (weights / weights.sum(axis=3, keepdims=True), rows))
    images[chosen] = filters @ images[chosen] @ filters.mT


def swap_surrounds(frames: Tensor, rng: np.random.Generator, hardware: Hardware) -> Tensor:
    """Give each uint8 frame what lies around the face in another, outside a soft ellipse."""
    count, size = frames.shape[:2]
    x, y, _ = pixel_places(size, hardware).view(3, size, size, 1)
    radii = hardware.tensor(rng.uniform([0.6, 0.76], [1, 1.3], (count, 1, 1, 1, 2)))
    own = ((1.15 - torch.hypot(x / radii[..., 0], (y - 0.1) / radii[..., 1])) / 0.3).clamp_(0, 1)
    others = pick(frames, rng.permutation(count))
    return torch.lerp(others.float(), frames.float(), own).round_().byte()
