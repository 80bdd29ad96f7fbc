"""The layers of the embedder. All take images [n, 3, size, size]."""

from collections.abc import Iterator
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn import functional
lazy from torchvision.models import resnet18, vgg16

from models.arrays import LUMA
from models.registry import users_own
from models.settings import EmbedderSettings

BODY = 1  # the backbone's place in the embedder, after the layers that prepare an image


class Crop(nn.Module):
    """A square of each image: anywhere while learning, and otherwise the middle."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side

    def forward(self, images: Tensor) -> Tensor:
        side, spare = self.side, images.shape[-1] - self.side
        if not spare:
            return images
        corners = torch.full((len(images), 2), spare // 2)
        if self.training:
            corners.random_(spare + 1)
        places = zip(images, corners.tolist(), strict=True)
        return torch.stack([image[:, y : y + side, x : x + side] for image, (y, x) in places])


class Grey(nn.Module):
    def forward(self, images: Tensor) -> Tensor:
        return LUMA[0] * images[:, :1] + LUMA[1] * images[:, 1:2] + LUMA[2] * images[:, 2:]


class Retina(nn.Module):
    """Takes away each image's own brightness and contrast."""

    def forward(self, images: Tensor) -> Tensor:
        pixels = images.permute(0, 2, 3, 1)  # the order in which they lie in memory
        return functional.layer_norm(pixels, pixels.shape[1:], eps=1e-4).permute(0, 3, 1, 2)


class LocalContrast(nn.Module):
    """Takes away most of the brightness and contrast of each pixel's neighbourhood."""

    def forward(self, images: Tensor) -> Tensor:
        def around(maps: Tensor) -> Tensor:
            coarse = functional.adaptive_avg_pool2d(maps, 16)
            coarse = functional.avg_pool2d(coarse, 3, 1, 1, count_include_pad=False)
            return functional.interpolate(coarse, images.shape[2:], mode="bilinear")

        images = images - 0.8 * around(images)
        return images * (around(images.square().mean(dim=1, keepdim=True)) + 0.03).rsqrt()


class Centre(nn.Module):
    """The visual-diet paper's normalisation, with a mean and an SD of 0.5."""

    def forward(self, images: Tensor) -> Tensor:
        return 2 * images - 1


def block(inputs: int, outputs: int, kernel: int, stride: int) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]


def embedder_network(settings: EmbedderSettings, size: int) -> tuple[nn.Sequential, int]:
    """The network, and how many numbers its embedding has."""
    side = round(settings.crop * size)
    own = users_own("backbone", settings.backbone)
    body = own(side) if own else built_in(settings, side)
    front = nn.Sequential(Crop(side), Grey() if settings.grey else nn.Identity())
    if settings.backbone == "vgg16":
        front.append(Centre())
    elif not own:
        front.append(Retina())
    if settings.local_contrast:
        front.append(LocalContrast())
    network = nn.Sequential(front, body, nn.Flatten())
    with torch.no_grad():
        dimensions = network.eval()(torch.zeros(1, 3, size, size)).shape[1]
    if settings.backbone in ("compact", "resnet18"):
        network.append(nn.BatchNorm1d(dimensions))
    return network, dimensions


def built_in(settings: EmbedderSettings, size: int) -> nn.Module:
    colours, width = 1 if settings.grey else 3, settings.width
    if settings.backbone == "compact":
        # The embedding stays a map of the face. A dense last layer shrinks it to one direction
        # for each known person, and then tells strangers apart hardly better than pixels do.
        return nn.Sequential(
            *block(colours, width // 2, 4, 2),
            *block(width // 2, width, 3, 2),
            *block(width, width, 3, 1),
            *block(width, 2 * width, 3, 2),
            *chain(*(block(2 * width, 2 * width, 3, 1) for _ in range(settings.depth - 4))),
            nn.Conv2d(2 * width, settings.patch_numbers(size), 1, bias=False),
        )
    if settings.backbone == "resnet18":
        resnet = resnet18(num_classes=settings.dimensions)
        resnet.conv1 = nn.Conv2d(colours, 64, 7, 2, 3, bias=False)
        return resnet
    vgg = vgg16()
    del vgg.classifier[-1]  # what is left ends at fc7
    if settings.grey:
        vgg.features[0] = nn.Conv2d(1, 64, 3, 1, 1)
    return vgg


def early_layers(network: nn.Module, count: int) -> Iterator[nn.Module]:
    """The first so many layers with a matrix of weights, and any with a state among them."""
    for layer in network.modules() if count else ():
        state = [*layer.parameters(recurse=False), *layer.buffers(recurse=False)]
        count -= any(tensor.ndim > 1 for tensor in state)
        if count < 0:
            return
        if state and not any(layer.children()):
            yield layer


def named_layers(network: nn.Module) -> dict[str, nn.Module]:
    """A network's steps in order, as conv2d_1, relu_1 and so on. A residual block is one step."""

    def steps(module: nn.Module) -> Iterator[nn.Module]:
        for child in module.children():
            yield from steps(child) if isinstance(child, nn.Sequential) else [child]

    found: dict[str, nn.Module] = {}
    for layer in list(steps(network)) or [network]:
        kind = type(layer).__name__.lower()
        found[f"{kind}_{1 + sum(type(other) is type(layer) for other in found.values())}"] = layer
    return found
