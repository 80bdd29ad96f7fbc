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
    is_held: bool = True  # in memory until the next sleep, which it is unless memory is frozen

    def part(self, start: float, end: float) -> Track:
        """What is seen between two shares of its time."""
        first, last = (round(share * len(self.frames)) for share in (start, end))
        return self._replace(frames=self.frames[first:last], minutes=(end - start) * self.minutes)


class SleepCheckpoint(Protocol):
    """Keeps a brain's place in a long night, such as the one night of a large diet."""

    def find(self) -> dict[str, Any] | None:
        """The state that was saved in the middle of this same night, if any."""

    def offer(self, done: float, state: Callable[[], dict[str, Any]]) -> None:
        """Called between updates with the share that is done. It may save the state."""


class Night(NamedTuple):
    """One sleep: the night's, or a nap."""

    plasticity: float = 1  # the share of the learning rate that is left at this age
    frozen: Collection[str] = ()  # parts that must not change
    checkpoint: SleepCheckpoint | None = None
    effort: float = 1  # a factor on how much is learnt
    replay: float | None = None  # the share of that which is recalled, if the scenario says
    share: float = 1  # of the day, that has passed since the last sleep
    is_nap: bool = False
    minutes: float = 0  # of face time that is yet to be learnt from; the brain fills this in

    @property
    def recalls(self) -> bool:
        return bool(self.effort) and self.replay != 0


def whole_updates(due: float) -> tuple[int, float]:
    """Those to make now, and the fraction to carry over. Three thirds make one."""
    updates = int(due + 1e-9)
    return updates, due - updates
