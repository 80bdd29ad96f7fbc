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
        self.replay: float | None = None  # the share of all frames to recall, in place of that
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
            if self.replay is None:
                self.at_hand = self.rng.choice(self.at_hand, frames, p=self.shares)
            else:
                self.at_hand = self.by_source(frames)[0]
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

    def by_person(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Whom each frame shows, in order, and whether it is the day's. Who is drawn first."""
        people = np.sort(self.rng.choice(self.at_hand, count, p=self.shares))
        fresh = self.is_present[people] & (self.rng.random(count) >= self.recalled)
        return people, fresh | ~self.is_kept[people]

    def by_source(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The same, where the share that is recalled is fixed, and people are drawn within it."""
        has_past, has_day = (own[self.at_hand].any() for own in (self.is_kept, self.is_present))
        recalled = self.rng.binomial(count, has_past * (self.replay or 0) if has_day else 1)
        people, fresh = np.empty(count, int), np.arange(count) >= recalled
        for places, has_frames in ((fresh, self.is_present), (~fresh, self.is_kept)):
            if places.any():
                among = has_frames[self.at_hand]
                shares = (
                    None if self.shares is None else self.shares[among] / self.shares[among].sum()
                )
                people[places] = self.rng.choice(self.at_hand[among], places.sum(), p=shares)
        order = people.argsort(kind="stable")
        return people[order], fresh[order]

    def __call__(self, count: int, in_pairs: bool) -> tuple[Tensor, Tensor]:
        """So many uint8 frames, and the class of each.

        In pairs, the second half follows the first in time. A recalled frame is its own partner.
        """
        rng, today, count = self.rng, self.today, count // 2 if in_pairs else count
        people, fresh = self.by_person(count) if self.replay is None else self.by_source(count)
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
