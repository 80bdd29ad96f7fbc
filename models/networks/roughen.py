"""Give training images the faults of snapshots, so that less is learnt of the renderer."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.arrays import LUMA
from models.hardware import Hardware

FILTER = 0.1  # the SD of each weight of a random 5 x 5 filter
SOFTEN = 0.8  # the most that an image is mixed with itself at half the size
SHADE, TINT = 0.2, 0.05  # the SDs of blotches of light, and of colour, in logarithms
CAST, GREY = 0.11, 0.4  # on top of those of `augment`
COVER = 0.3  # the share of images with a patch over them


def roughen(images: Tensor, rng: np.random.Generator, hardware: Hardware, recolour: bool) -> Tensor:
    """Filter, soften, blotch and partly cover images [n, 3, size, size]."""
    count, _, size, _ = images.shape

    def enlarged(maps: Tensor) -> Tensor:
        return functional.interpolate(maps, size, mode="bilinear")

    kernels = rng.normal(0, FILTER, (count, 1, 5, 5))
    kernels[:, :, 2, 2] += 1 - kernels.sum(axis=(2, 3))
    planes = functional.pad(images.reshape(1, -1, size, size), (2, 2, 2, 2), mode="replicate")
    planes = functional.conv2d(planes, hardware.tensor(kernels.repeat(3, 0)), groups=3 * count)
    images = planes.view(count, 3, size, size)

    softness = hardware.tensor(rng.uniform(0, SOFTEN, (count, 1, 1, 1)))
    images = images.lerp(enlarged(functional.avg_pool2d(images, 2)), softness)

    tint = rng.normal(0, TINT, (count, 3, 6, 6)) + rng.normal(0, CAST, (count, 3, 1, 1))
    greyed = hardware.tensor(1.0 * (rng.random((count, 1, 1, 1)) < GREY * recolour))
    grey = (images * hardware.tensor(LUMA[:, None, None])).sum(dim=1, keepdim=True)
    light = np.exp(rng.normal(0, SHADE, (count, 1, 6, 6)) + recolour * tint)
    images = images.lerp(grey, greyed) * enlarged(hardware.tensor(light))

    for image in np.flatnonzero(rng.random(count) < COVER):
        height, width = rng.integers(size // 6, size // 2, 2)
        top, left = rng.integers([size - height, size - width])
        paint = hardware.tensor(0.3 * rng.random((3, 1, 1)) + 0.7 * rng.random())
        images[image, :, top : top + height, left : left + width] = paint
    return images.clamp_(0, 1).contiguous(memory_format=torch.channels_last)
