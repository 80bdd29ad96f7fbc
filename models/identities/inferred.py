"""A brain that nobody tells who is who. It knows only that one track shows one person."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.experience import Night, Track
from models.hardware import pick
from models.identities import Identities
from models.identities.grouping import ESTABLISHED, Person, regroup, tracks_to_forget
from models.memory.prototypes import Prototypes, as_tensors, from_tensors
from models.networks.augment import swap_surrounds
from models.networks.embedder import Embedder
from models.networks.sampler import BatchSampler, Day, Recall

FRESH_FRAMES, RECALLED_FRAMES = 8, 4  # embedded of each track
REFRESH = 40  # tracks a night, the stalest first


class ByPerson:
    """A past that is kept track by track, read person by person."""

    def __init__(self, past: Recall, people: list[Person]) -> None:
        stored = set(past.knows())  # a frozen memory has none of the day's tracks
        self.past, self.people = past, [[t for t in own if t in stored] for own in people]
        self.keeps_all = past.keeps_all

    def knows(self) -> list[int]:
        return [number for number, tracks in enumerate(self.people) if tracks]

    def recall(self, people: np.ndarray, rng: np.random.Generator) -> Tensor:
        tracks = np.array([self.people[p][rng.integers(len(self.people[p]))] for p in people])
        order = tracks.argsort(kind="stable")
        return pick(self.past.recall(tracks[order], rng), order.argsort())


class InferredIdentities(Identities):
    """It remembers tracks where a taught brain remembers people, so that they can be regrouped."""

    def __post_init__(self) -> None:
        self.groups: list[Person] = []  # as remembered
        self.tonight: list[Person] = []  # the same with the day's tracks
        self.frames: dict[int, int] = {}  # for each track, those of the tracks that it stands for
        self.prototypes: dict[int, Prototypes] = {}  # one for each track, the stalest first
        self.tracks = 0  # seen so far

    @property
    def people(self) -> list[str]:
        return [f"somebody {number + 1}" for number in range(len(self.groups))]

    @property
    def exposure(self) -> list[int]:
        return self.frames_of(self.groups)

    @property
    def past(self) -> Recall:
        return ByPerson(self.learning, self.groups)

    def register_people(self, tracks: list[Track]) -> Day:
        first, self.tracks = self.tracks, self.tracks + len(tracks)
        frames = {n: self.hardware.view(track.frames) for n, track in enumerate(tracks, first)}
        return Day(frames, {number: [len(own)] for number, own in frames.items()})

    def picture(self, tracks: list[int], frames: Tensor) -> np.ndarray:
        """Embed as many frames of each track, half of them mirrored, and keep their prototype."""
        frames[::2] = frames[::2].flip(2)
        each = len(frames) // len(tracks)
        embeddings = self.embed(frames).reshape(len(tracks), each, -1)
        for track, own in zip(tracks, embeddings, strict=True):
            self.prototypes.pop(track, None)
            self.prototypes[track] = Prototypes.mean_of(own)
        return embeddings

    def check_memory(self, day: Day, rng: np.random.Generator, is_frozen: bool) -> None:
        """Decide who is who, before anything has learnt the day's tracks."""
        today = day.frames
        samples = [pick(f, rng.integers(len(f), size=FRESH_FRAMES)) for f in today.values()]
        embeddings = np.vstack(list(self.picture(list(today), torch.cat(samples))))
        if self.groups and not is_frozen:  # each track is taken to be whomever it is nearest to
            distances = self.memory.index().distances(embeddings)
            taken_for = distances.reshape(len(today), FRESH_FRAMES, -1).mean(axis=1).argmin(axis=1)
            self.memory.note_known_faces(taken_for.repeat(FRESH_FRAMES), embeddings)
        self.frames |= {track: len(frames) for track, frames in today.items()}
        directions = {track: own.directions[0] for track, own in self.prototypes.items()}
        self.tonight = regroup(directions, self.settings.grouping, int(rng.integers(2**32)))

    def sampler(self, day: Day, embedder: Embedder, rng: np.random.Generator) -> BatchSampler:
        """Classes start each night where their people lie. Tracks stand in until two form."""
        people = self.tonight if self.tonight[1:] else [[track] for track in self.frames]
        parts = ([day.frames[track] for track in own if track in day.frames] for own in people)
        runs = {number: own for number, own in enumerate(parts) if own}
        present = Day(
            {number: torch.cat(own) for number, own in runs.items()},
            {number: list(map(len, own)) for number, own in runs.items()},
        )
        centres = np.array([self.prototypes_of(own).directions.mean(axis=0) for own in people])
        classes = self.hardware.tensor(centres - centres.mean(axis=0))
        embedder.set_centres(functional.normalize(classes))
        past, exposure = ByPerson(self.learning, people), self.frames_of(people)
        sampler = BatchSampler(self.settings, present, past, exposure, self.hardware, rng)
        sampler.vary = swap_surrounds if self.settings.grouping.swap_surrounds else None
        if self.settings.sampling == "equal":  # but a few stray tracks are not yet somebody
            sizes = np.array([min(len(people[number]), ESTABLISHED) for number in sampler.at_hand])
            sampler.shares = sizes / sizes.sum()
        return sampler

    def remember(self, day: Day, night: Night, number: int, rng: np.random.Generator) -> None:
        if "memory" in night.frozen:  # the day's tracks served that night's learning alone
            for track in day.frames:
                del self.frames[track], self.prototypes[track]
            return
        for person in self.tonight:
            directions, most = self.prototypes_of(person).directions, self.settings.grouping.tracks
            for track in tracks_to_forget(person, directions, most, self.tracks):
                person.remove(track)
                frames = self.frames.pop(track)
                if person:
                    self.frames[person[-1]] += frames
                del self.prototypes[track]
                self.learning.forget(track)
        self.groups, kept = list(filter(None, self.tonight)), set(self.learning.knows())
        stale = sorted([track for track in self.prototypes if track in kept][:REFRESH])
        if stale and night.recalls:
            self.picture(stale, self.learning.recall(np.repeat(stale, RECALLED_FRAMES), rng))
        self.memory.people = dict(enumerate(map(self.prototypes_of, self.groups)))

    def frames_of(self, people: list[Person]) -> list[int]:
        return [sum(self.frames[track] for track in person) for person in people]

    def prototypes_of(self, person: Person) -> Prototypes:
        return Prototypes.join(self.prototypes[track] for track in person)

    def state_dict(self) -> dict[str, Any]:
        own = {"groups": self.groups, "frames": self.frames, "tracks": self.tracks}
        return own | {"people": self.people, "prototypes": as_tensors(self.prototypes)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.groups, self.frames, self.tracks = state["groups"], state["frames"], state["tracks"]
        self.prototypes = from_tensors(state["prototypes"])
