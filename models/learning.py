"""What a way of learning can do about earlier days, and how a user adds one."""

from typing import ClassVar

import numpy as np
lazy from torch import Tensor, nn

from models.experience import Night
from models.parts import Part


class Learning(Part):
    """It may keep something of each day to recall in sleep, or adjust each update, or both.

    Frames are uint8, and come by number: that of a person or, in an untaught brain, of a track.
    """

    kind = "learning"
    adjusts_updates: ClassVar[bool] = False  # whether `adjust` is called
    keeps_all: ClassVar[bool] = False  # so that the day's frames are drawn from it too

    def learn(self, today: dict[int, Tensor], night: Night, rng: np.random.Generator) -> None:
        """Train any network of its own on the day's frames, unless `autoencoder` is frozen."""

    def keep(self, today: dict[int, Tensor], rng: np.random.Generator) -> None:
        """Store what it retains of them, unless `memory` is frozen."""

    def knows(self) -> list[int]:
        """The numbers that it can recall."""
        return []

    def recall(self, people: np.ndarray, rng: np.random.Generator) -> Tensor:
        """One uint8 frame for each of some known numbers, which are sorted."""
        raise NotImplementedError

    def forget(self, person: int) -> None:
        """Drop all that it keeps under a number."""

    def adjust(self, network: nn.Module) -> None:
        """Change the embedder's gradients, between the backward pass and the step."""

    def end_night(self, network: nn.Module) -> None:
        """Called after the embedder's last update of a night."""

    @property
    def nbytes(self) -> int:
        """What it keeps overnight."""
        return 0


class Naive(Learning):
    name = "naive"

    def describe(self) -> str:
        return "nothing from earlier days (naive)"
