"""Generative replay: people are kept as prototypes among the autoencoder's codes."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from models.arrays import Vectors
from models.experience import Night, Setup
from models.learning import Learning
from models.memory.prototypes import Prototypes, as_tensors, cluster, from_tensors
from models.replay.autoencoder import Autoencoder
from models.replay.codecs import autoencoder_networks, code_length
from models.settings import BrainSettings

FAINTEST = 1e-3  # the count below which a prototype fades no further
SPARE = 0.25  # of a person's places, so that their codes need not be clustered every night


class Replay(Learning):
    name = "replay"

    def __init__(self, brain: BrainSettings, setup: Setup) -> None:
        super().__init__(brain, setup)
        self.settings, seed = brain.replay, setup.weights_seed + 1
        self.autoencoder = Autoencoder(brain.autoencoder, setup.size, seed, setup.hardware)
        self.people: dict[int, Prototypes] = {}

    def describe(self) -> str:
        return "frames that an autoencoder generated from stored codes (replay)"

    def learn(self, today: dict[int, Tensor], night: Night, rng: np.random.Generator) -> None:
        self.autoencoder.learn(torch.cat(list(today.values())), night, rng)

    def keep(self, today: dict[int, Tensor], rng: np.random.Generator) -> None:
        for person, frames in today.items():
            members, spare = Prototypes.of(self.autoencoder.encode(frames)), 0.0
            if person in self.people and (room := self.settings.span - len(frames)) > 0:
                # Old codes came from an older encoder, so they fade as new ones arrive.
                old = self.people[person]
                faded = (old.counts * min(1, room / old.counts.sum())).clip(FAINTEST)
                members, spare = Prototypes.join([members, old._replace(counts=faded)]), SPARE
            self.people[person] = cluster(members, self.settings, spare)

    def forget(self, person: int) -> None:
        del self.people[person]

    def knows(self) -> list[int]:
        return list(self.people)

    def recall(self, people: np.ndarray, rng: np.random.Generator) -> Tensor:
        wanted = zip(*np.unique(people, return_counts=True), strict=True)
        return self.autoencoder.decode(np.vstack([self.codes(*each, rng) for each in wanted]))

    def codes(self, person: int, count: int, rng: np.random.Generator) -> Vectors:
        """Codes around the person's prototypes, each chosen in proportion to its count."""
        stored = self.people[person]
        reach = stored.counts.cumsum(dtype=float)
        centres, sigmas, _ = stored.where(np.searchsorted(reach, rng.random(count) * reach[-1]))
        spread = self.settings.noise * sigmas[:, None] / centres.shape[1] ** 0.5
        return centres + spread * rng.standard_normal(centres.shape, np.float32)

    @property
    def nbytes(self) -> int:
        weights = sum(weight.nbytes for weight in self.autoencoder.network.parameters())
        return weights + sum(person.nbytes for person in self.people.values())

    def state_dict(self) -> dict[str, Any]:
        return {"autoencoder": self.autoencoder.state_dict(), "people": as_tensors(self.people)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.autoencoder.load_state_dict(state["autoencoder"])
        self.people = from_tensors(state["people"])


def replay_bytes(settings: BrainSettings, size: int) -> tuple[int, int]:
    """What replay would take for the autoencoder's weights, and for each prototype."""
    with torch.device("meta"):
        weights = autoencoder_networks(settings.autoencoder, size).parameters()
    return sum(w.nbytes for w in weights), 4 * (code_length(settings.autoencoder, size) + 2)
