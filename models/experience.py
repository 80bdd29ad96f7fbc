"""What a brain is given: its circumstances at birth, each track that it sees, and each night."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple, Protocol

from models.arrays import Frames


class Setup(NamedTuple):
    size: int  # the side of a frame, in pixels
    seed: int  # for all that sleep draws
    weights_seed: int  # for the starting weights
    hardware: Any  # a models.hardware.Hardware, which needs torch


class Track(NamedTuple):
    """One person's frames in one encounter."""

    frames: Frames  # in the order seen
    minutes: float = 0  # with the face in view
    person: str | None = None  # None unless the brain is told


class SleepCheckpoint(Protocol):
    """Keeps a brain's place in a long night, such as the one night of a large diet."""

    def find(self) -> dict[str, Any] | None:
        """The state that was saved in the middle of this same night, if any."""

    def offer(self, done: float, state: Callable[[], dict[str, Any]]) -> None:
        """Called between updates with the share that is done. It may save the state."""


class Night(NamedTuple):
    plasticity: float = 1  # the share of the learning rate that is left at this age
    frozen: Collection[str] = ()  # parts that must not change
    checkpoint: SleepCheckpoint | None = None
