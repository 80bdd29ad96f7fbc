"""How a user adds a backbone, and what each backbone costs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from models.registry import register

Builder = Callable[[int], Any]  # from the side of an image to a torch network


class Cost(NamedTuple):
    """Rough figures, for saying whether a study fits and how long it will take."""

    time: float  # of an update, against the compact network's
    worker_bytes: float  # that a worker needs anyway
    frames_worth: int  # of bytes, for each frame of a batch
    saved_bytes: float  # in brain.pt
    least_side: int  # of an image, in pixels


COSTS = {
    "compact": Cost(1, 1.1e9, 60, 1e6, 8),
    "resnet18": Cost(10, 1.1e9, 400, 50e6, 0),
    "vgg16": Cost(60, 4.5e9, 500, 540e6, 32),
}
UNKNOWN = Cost(1, 1.1e9, 400, 0, 0)


def cost_of(backbone: str) -> Cost:
    return COSTS.get(backbone, UNKNOWN)


def backbone(build: Builder) -> Builder:
    """Make a function's name a backbone. Given the side of an image, it returns a new network.

    The network takes images [n, 3, side, side] from 0 to 1, and its flattened output is the
    embedding.
    """
    register("backbone", build.__name__, build)
    return build
