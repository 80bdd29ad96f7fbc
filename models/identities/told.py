"""A brain that is told who each face is."""

from collections import defaultdict
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from models.experience import Night, Track
from models.hardware import pick
from models.identities import Identities
from models.networks.embedder import Embedder
from models.networks.sampler import BatchSampler, Day, Recall

KNOWN_FRAMES = 8  # a person a night, so that the main carer does not set the threshold alone


class ToldIdentities(Identities):
    """It numbers people in the order met, and keeps their prototypes in the recognition memory."""

    def __post_init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.exposure: list[int] = []  # frames seen of each
        self.refreshed: list[int] = []  # the sleep in which each one's prototypes were made

    @property
    def people(self) -> list[str]:
        return list(self.numbers)

    @property
    def past(self) -> Recall:
        """What can be recalled, by the numbers of people."""
        return self.learning

    def register_people(self, tracks: list[Track]) -> Day:
        """The day's frames by each person's number, which newcomers get now."""
        runs = defaultdict(list)
        for track in tracks:
            if str(track.person) not in self.numbers:
                self.numbers[str(track.person)] = len(self.numbers)
                self.exposure.append(0)
                self.refreshed.append(0)
            person = self.numbers[str(track.person)]
            runs[person].append(track.frames)
            self.exposure[person] += len(track.frames)
        joined = {p: np.concatenate(own) if own[1:] else own[0] for p, own in runs.items()}
        frames = {person: self.hardware.view(own) for person, own in joined.items()}
        return Day(frames, {person: list(map(len, own)) for person, own in runs.items()})

    def check_memory(self, day: Day, rng: np.random.Generator, is_frozen: bool) -> None:
        """The day's frames are still unlearnt, so they show how familiar a known face feels."""
        in_memory = [] if is_frozen else [p for p in day.frames if p in self.memory.people]
        if known := [some(day.frames[person], KNOWN_FRAMES, rng) for person in in_memory]:
            people = np.repeat(in_memory, list(map(len, known)))
            self.memory.note_known_faces(people, self.embed(torch.cat(known)))

    def sampler(self, day: Day, embedder: Embedder, rng: np.random.Generator) -> BatchSampler:
        """Give newcomers their classes, also those who came while the embedder was frozen."""
        if newcomers := range(len(embedder.centres), len(self.numbers)):
            embedder.add_people([day.frames.get(person) for person in newcomers])
        return BatchSampler(self.settings, day, self.learning, self.exposure, self.hardware, rng)

    def remember(self, day: Day, night: Night, number: int, rng: np.random.Generator) -> None:
        """Remake prototypes with the embedder as it now is, for everyone who can be pictured."""
        if "memory" in night.frozen:
            return
        settings, kept = self.settings.memory, set(self.learning.knows())
        frames = {p: [some(seen, settings.frames, rng)] for p, seen in day.frames.items()}
        if kept and settings.refresh and night.recalls:
            stalest = np.argsort(self.refreshed, kind="stable").tolist()
            absent = islice((p for p in stalest if p in kept and p not in frames), settings.refresh)
            people = sorted([*kept.intersection(frames), *absent])
            recalled = self.learning.recall(np.repeat(people, settings.frames), rng)
            for person, part in zip(people, recalled.split(settings.frames), strict=True):
                frames.setdefault(person, []).append(part)
        pictured = [torch.cat(parts) for parts in frames.values()]
        ends = np.cumsum([len(part) for part in pictured])
        embeddings = np.split(self.embed(torch.cat(pictured)), ends[:-1])
        for person, own in zip(frames, embeddings, strict=True):
            self.memory.store(person, own)
            self.refreshed[person] = number

    def state_dict(self) -> dict[str, Any]:
        return {"people": self.people, "exposure": [*self.exposure], "refreshed": [*self.refreshed]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.numbers = {name: number for number, name in enumerate(state["people"])}
        self.exposure, self.refreshed = list(state["exposure"]), list(state["refreshed"])


def some(frames: Tensor, most: int, rng: np.random.Generator) -> Tensor:
    return pick(frames, rng.permutation(len(frames))[:most])
