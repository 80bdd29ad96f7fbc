"""Fill one night's training batches from the day's frames and from the past."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from models.hardware import Hardware
from models.settings import BrainSettings

RIVALS = 128  # further classes in a night that cannot take in everyone


class Day(NamedTuple):
    """A day's frames, by the number of their person or track."""

    frames: dict[int, Tensor]
    lengths: dict[int, list[int]]  # of the tracks that each one's frames are, end to end


class Recall(Protocol):
    @property
    def keeps_all(self) -> bool: ...
    def knows(self) -> list[int]: ...
    def recall(self, people: np.ndarray, rng: np.random.Generator) -> Tensor: ...


class BatchSampler:
    def __init__(
        self,
        settings: BrainSettings,
        day: Day,
        past: Recall,
        exposure: list[int],
        hardware: Hardware,
        rng: np.random.Generator,
    ) -> None:
        (self.today, self.lengths), today = day, day.frames
        self.past, self.hardware, self.rng = past, hardware, rng
        self.classes = np.arange(len(exposure))
        self.is_present = np.isin(self.classes, list(today))
        self.is_kept = np.isin(self.classes, past.knows())
        self.at_hand = self.classes[self.is_present | self.is_kept]
        seen = np.array(exposure)[self.at_hand]
        self.shares = seen / seen.sum() if settings.sampling == "exposure" else None
        # Recalling people who are present keeps "recalled" from coming to mean "absent".
        self.recalled = 1 if past.keeps_all else settings.replay.present
        self.seen_of_present = sum(exposure[person] for person in today)
        self.epoch = len(self.at_hand) * sum(map(len, today.values())) // max(1, len(today))
        self.vary: Callable[[Tensor, np.random.Generator, Hardware], Tensor] | None = None

    def include_unkept_day(self) -> None:
        """Batch learning draws only from its store, which lacks the day's frames if frozen."""
        if self.past.keeps_all:
            self.recalled = 1 - sum(map(len, self.today.values())) / self.seen_of_present

    def narrow(self, frames: int) -> np.ndarray:
        """The people whose classes a night of so many frames needs.

        Where more people are known than it can draw, its people are drawn beforehand. Each is as
        likely as ever, and the cost of an update no longer grows with their number.
        """
        if len(self.classes) > frames + RIVALS:
            self.at_hand = self.rng.choice(self.at_hand, frames, p=self.shares)
            self.shares = None
            rivals = self.rng.choice(self.classes, RIVALS, replace=False)
            self.classes = np.union1d(self.at_hand, rivals)
        return self.classes

    @cached_property
    def neighbours(self) -> dict[int, np.ndarray]:
        """For each of the day's frames the next in its track; for the last, the one before it."""
        found = {}
        for person, lengths in self.lengths.items():
            ends, own = np.cumsum(lengths), np.arange(1, sum(lengths) + 1)
            own[ends - 1] = np.maximum(ends - lengths, ends - 2)
            found[person] = own
        return found

    def __call__(self, count: int, in_pairs: bool) -> tuple[Tensor, Tensor]:
        """So many uint8 frames, and the class of each. Who comes first, and then from where.

        In pairs, the second half follows the first in time. A recalled frame is its own partner.
        """
        rng, today, count = self.rng, self.today, count // 2 if in_pairs else count
        people = np.sort(rng.choice(self.at_hand, count, p=self.shares))
        fresh = self.is_present[people] & (rng.random(count) >= self.recalled)
        fresh |= ~self.is_kept[people]
        places = [(p, rng.integers(len(today[p]))) for p in people[fresh]]
        recalled = [] if fresh.all() else [self.past.recall(people[~fresh], rng)]
        frames = [*(today[p][row][None] for p, row in places), *recalled]
        if in_pairs:
            frames += [*(today[p][self.neighbours[p][row]][None] for p, row in places), *recalled]
        classes = np.searchsorted(self.classes, np.hstack([people[fresh], people[~fresh]]))
        batch = torch.cat(frames)
        if self.vary:
            batch = self.vary(batch, rng, self.hardware)
        return batch, self.hardware.tensor(np.tile(classes, 1 + in_pairs))
