"""The two baselines that keep real frames: all of them, or as many bytes as replay takes."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from models.experience import Setup
from models.fingerprints import fingerprints
from models.learning import Learning
from models.replay.generative import replay_bytes
from models.settings import BrainSettings


class AllFrames(Learning):
    """Every distinct frame ever seen, for batch learning."""

    name, keeps_all = "batch", True

    def __init__(self, brain: BrainSettings, setup: Setup) -> None:
        super().__init__(brain, setup)
        self.frames: dict[int, Tensor] = {}  # each with spare room at its end
        self.prints: dict[int, dict[int, None]] = {}  # ordered as the frames are

    def describe(self) -> str:
        return "stored frames from all earlier days (batch)"

    def keep(self, today: dict[int, Tensor], rng: np.random.Generator) -> None:
        for person, frames in today.items():
            prints = self.prints.setdefault(person, {})
            seen = {mark: i for i, mark in enumerate(fingerprints(frames.cpu().numpy()))}
            new = {mark: i for mark, i in seen.items() if mark not in prints}
            start, stop = len(prints), len(prints) + len(new)
            stored = self.frames.get(person, frames[:0])
            if not start and len(new) == len(frames):
                # Not a copy, because a large diet is mapped from a file and may not fit in memory.
                self.frames[person], self.prints[person] = frames, dict.fromkeys(new)
                continue
            if stop > len(stored):
                # Growing by half keeps the cost of copying in proportion to the frames seen.
                stored, old = frames.new_empty((stop + start // 2, *frames.shape[1:])), stored
                stored[:start] = old[:start]
            stored[start:stop] = frames[list(new.values())]
            self.frames[person] = stored
            prints.update(dict.fromkeys(new))

    def forget(self, person: int) -> None:
        del self.frames[person], self.prints[person]

    def knows(self) -> list[int]:
        return list(self.frames)

    def recall(self, people: np.ndarray, rng: np.random.Generator) -> Tensor:
        picks = rng.integers([len(self.prints[person]) for person in people])
        return torch.stack([self.frames[p][i] for p, i in zip(people, picks, strict=True)])

    @property
    def nbytes(self) -> int:
        return sum(self.frames[p][: len(prints)].nbytes for p, prints in self.prints.items())

    def state_dict(self) -> dict[str, Any]:
        # By way of NumPy, which leaves out the spare room without making a copy.
        filled = {
            p: self.frames[p][: len(prints)].cpu().numpy() for p, prints in self.prints.items()
        }
        return {"frames": {p: torch.from_numpy(frames) for p, frames in filled.items()}}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.frames = {p: f.to(self.device) for p, f in state["frames"].items()}
        self.prints = {
            p: dict.fromkeys(fingerprints(f.cpu().numpy())) for p, f in self.frames.items()
        }


class RehearsalBuffer(AllFrames):
    """An even sample of each person's frames, for rehearsal.

    A person gets the bytes of their replay prototypes and a share of the autoencoder's weights.
    """

    name, keeps_all = "rehearsal", False

    def __init__(self, brain: BrainSettings, setup: Setup) -> None:
        super().__init__(brain, setup)
        self.weights, self.prototype = replay_bytes(brain, setup.size)
        self.prototypes = brain.replay.prototypes
        self.seen: dict[int, int] = {}

    def describe(self) -> str:
        return "a small store of earlier frames (rehearsal)"

    def keep(self, today: dict[int, Tensor], rng: np.random.Generator) -> None:
        super().keep(today, rng)
        for person, frames in today.items():
            self.seen[person] = self.seen.get(person, 0) + len(frames)
        for person, frames in self.frames.items():
            budget = self.weights / len(self.seen)
            budget += self.prototype * min(self.seen[person], self.prototypes)
            room, prints = max(1, int(budget // frames[0].nbytes)), list(self.prints[person])
            if len(prints) > room:
                # Fingerprints are as good as random, so the lowest are an even sample of all.
                kept = np.argsort(prints)[:room].tolist()
                self.frames[person] = frames[kept]
                self.prints[person] = dict.fromkeys(prints[i] for i in kept)

    def forget(self, person: int) -> None:
        super().forget(person)
        del self.seen[person]

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"seen": dict(self.seen)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        super().load_state_dict(state)
        self.seen = dict(state["seen"])
