"""The autoencoder's two kinds of network. Both take images [n, 3, size, size] around 0."""

from itertools import pairwise

import numpy as np
import torch
from scipy.fft import dct
from torch import Tensor, nn

from models.settings import AutoencoderSettings

FLAT_CODE = 100
# The pixels along a side for each number of the code, in brightness and in two colour contrasts.
COARSENESS, CHANNELS = (3, 8), (1, 2)
FILTER_RATE = 0.075  # on the step size, so that one setting suits both kinds


def autoencoder_networks(settings: AutoencoderSettings, size: int) -> nn.Sequential:
    """The encoder, which gives a flat code, and the decoder."""
    if settings.code == "flat":
        return flat_autoencoder(size)
    return nn.Sequential(encoder := LinearEncoder(size), LinearDecoder(encoder))


def code_length(settings: AutoencoderSettings, size: int) -> int:
    return sum(part_lengths(size)) if settings.code == "spatial" else FLAT_CODE


def part_lengths(size: int) -> list[int]:
    return [own * (size // step) ** 2 for own, step in zip(CHANNELS, COARSENESS, strict=True)]


class Filters(nn.Module):
    """A matrix [count, length] that starts as the slowest cosines, and learns a change to them."""

    start: Tensor

    def __init__(self, count: int, length: int) -> None:
        super().__init__()
        cosines = dct(np.eye(length, dtype=np.float32), axis=0, norm="ortho")[:count]
        self.register_buffer("start", torch.tensor(cosines), persistent=False)
        self.change = nn.Parameter(torch.zeros(count, length))

    def forward(self) -> Tensor:
        return self.start + FILTER_RATE * self.change


class LinearEncoder(nn.Module):
    """It filters the colours, and then the rows and columns of brightness and of colour."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size, self.colours = size, Filters(3, 3)
        self.down, self.across = (
            nn.ModuleList(Filters(size // step, size) for step in COARSENESS) for _ in range(2)
        )

    def forward(self, images: Tensor) -> Tensor:
        planes = (self.colours() @ images.flatten(2)).view(images.shape).split(CHANNELS, dim=1)
        parts = zip(planes, self.down, self.across, strict=True)
        return torch.cat(
            [(down() @ (own @ across().T)).flatten(1) for own, down, across in parts], 1
        )


class LinearDecoder(nn.Module):
    """The encoder's own filters, transposed.

    A decoder with weights of its own drifts together with its encoder. It then draws stripes on
    old codes, by which the embedder learns to know an absent person.
    """

    def __init__(self, encoder: LinearEncoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, codes: Tensor) -> Tensor:
        own, count, size = self.encoder, len(codes), self.encoder.size
        parts = zip(
            codes.split(part_lengths(size), 1), COARSENESS, own.down, own.across, strict=True
        )
        planes = [
            down().T @ part.reshape(count, -1, size // step, size // step) @ across()
            for part, step, down, across in parts
        ]
        return (own.colours().T @ torch.cat(planes, 1).flatten(2)).view(count, 3, size, size)


def flat_autoencoder(size: int) -> nn.Sequential:
    """The replay paper's sizes: five 5 x 5 convolutions each way, from 64 to 1,024 channels."""
    stages, side = list(pairwise([3, 64, 128, 256, 512, 1024])), size // 32
    encoder = nn.Sequential()
    for shallow, deep in stages:
        encoder.extend(nn.Sequential(nn.Conv2d(shallow, deep, 5, 2, 2), nn.LeakyReLU(0.2)))
    encoder.extend(
        nn.Sequential(nn.Flatten(), nn.Dropout(0.4), nn.Linear(1024 * side**2, FLAT_CODE))
    )
    decoder = nn.Sequential(
        nn.Linear(FLAT_CODE, 1024 * side**2), nn.Unflatten(1, (1024, side, side))
    )
    for shallow, deep in reversed(stages):
        upward = nn.ConvTranspose2d(deep, shallow, 5, 2, 2, output_padding=1)
        decoder.extend(nn.Sequential(nn.LeakyReLU(0.2), upward))
    return nn.Sequential(encoder, decoder)
