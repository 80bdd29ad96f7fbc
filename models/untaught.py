"""A brain that nobody tells who is who. It knows only that one track shows one person."""

from collections.abc import Collection
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.arrays import Frames
from models.augment import swap_surrounds
from models.bookmark import Bookmark
from models.brain import Brain
from models.draw import Draw
from models.grouping import ESTABLISHED, Person, regroup, spare
from models.hardware import Hardware, pick
from models.past import Past
from models.prototypes import Prototypes, as_tensors, from_tensors
from models.settings import BrainSettings

FRESH_FRAMES, RECALLED_FRAMES = 8, 4  # embedded of each track
REFRESH = 40  # tracks a night, the stalest first


class ByPerson:
    """A past that is kept track by track, read person by person."""

    def __init__(self, past: Past, people: list[Person]) -> None:
        stored = set(past.knows())  # a frozen memory has none of the day's tracks
        self.past, self.people = past, [[t for t in own if t in stored] for own in people]

    def knows(self) -> list[int]:
        return [number for number, tracks in enumerate(self.people) if tracks]

    def recall(self, people: np.ndarray, rng: np.random.Generator) -> Tensor:
        tracks = np.array([self.people[p][rng.integers(len(self.people[p]))] for p in people])
        order = tracks.argsort(kind="stable")
        return pick(self.past.recall(tracks[order], rng), order.argsort())


class UntaughtBrain(Brain):
    """Its past holds tracks where a taught brain's holds people, so that they can be regrouped."""

    def __init__(
        self, settings: BrainSettings, size: int, seed: int, hardware: Hardware, weights: int
    ) -> None:
        super().__init__(settings.in_use(), size, seed, hardware, weights)
        self.groups: list[Person] = []
        self.frames: dict[int, int] = {}  # for each track, those of the tracks that it stands for
        self.prototypes: dict[int, Prototypes] = {}  # one for each track, the stalest first
        self.tracks = 0  # seen so far

    def see(self, person: str | None, frames: Frames) -> None:
        super().see(str(len(self.today)), frames)

    def sleep(
        self, plasticity: float = 1, frozen: Collection[str] = (), bookmark: Bookmark | None = None
    ) -> None:
        """With a frozen memory, the day's tracks are grouped for that night's learning alone."""
        before = self.groups, dict(self.frames), dict(self.prototypes)
        super().sleep(plasticity, frozen, bookmark)
        if "memory" in frozen:
            self.groups, self.frames, self.prototypes = before

    def welcome(self, seen: dict[str, list[Frames]]) -> dict[int, Tensor]:
        first, self.tracks = self.tracks, self.tracks + len(seen)
        return {n: self.hardware.view(frames) for n, (frames,) in enumerate(seen.values(), first)}

    def picture(self, tracks: list[int], frames: Tensor) -> np.ndarray:
        """Embed as many frames of each track, half of them mirrored, and keep their prototype."""
        frames[::2] = frames[::2].flip(2)
        each = len(frames) // len(tracks)
        embeddings = self.embedder.embed(frames).reshape(len(tracks), each, -1)
        for track, own in zip(tracks, embeddings, strict=True):
            self.prototypes.pop(track, None)
            self.prototypes[track] = Prototypes.mean_of(own)
        return embeddings

    def check_memory(
        self, today: dict[int, Tensor], rng: np.random.Generator, is_frozen: bool
    ) -> None:
        """Decide who is who, before anything has learnt the day's tracks."""
        samples = [pick(f, rng.integers(len(f), size=FRESH_FRAMES)) for f in today.values()]
        embeddings = self.picture(list(today), torch.cat(samples))
        if self.people and not is_frozen:  # each track is taken to be whomever it is nearest to
            distances = self.index().distances(np.vstack(list(embeddings)))
            taken_for = distances.reshape(len(today), FRESH_FRAMES, -1).mean(axis=1).argmin(axis=1)
            self.memory.meet_again(taken_for.repeat(FRESH_FRAMES), np.vstack(list(embeddings)))
        self.frames |= {track: len(frames) for track, frames in today.items()}
        directions = {track: own.directions[0] for track, own in self.prototypes.items()}
        self.groups = regroup(directions, self.settings.grouping, int(rng.integers(2**32)))

    def prepare(self, today: dict[int, Tensor], rng: np.random.Generator) -> Draw:
        """Classes start each night where their people lie. Tracks stand in until two form."""
        people = self.groups if self.groups[1:] else [[track] for track in self.frames]
        parts = ([today[track] for track in tracks if track in today] for tracks in people)
        present = {number: torch.cat(own) for number, own in enumerate(parts) if own}
        centres = np.array([self.prototypes_of(own).directions.mean(axis=0) for own in people])
        classes = self.hardware.tensor(centres - centres.mean(axis=0))
        self.embedder.set_centres(functional.normalize(classes))
        past = ByPerson(self.past, people) if self.past else None
        draw = Draw(self.settings, present, past, self.frames_of(people), self.hardware, rng)
        draw.vary = swap_surrounds if self.settings.grouping.swap_surrounds else None
        if self.settings.sampling == "equal":  # but a few stray tracks are not yet somebody
            sizes = np.array([min(len(people[number]), ESTABLISHED) for number in draw.at_hand])
            draw.shares = sizes / sizes.sum()
        return draw

    def remember(self, today: dict[int, Tensor], rng: np.random.Generator) -> None:
        for person in self.groups:
            directions, most = self.prototypes_of(person).directions, self.settings.grouping.tracks
            for track in spare(person, directions, most, self.tracks):
                person.remove(track)
                frames = self.frames.pop(track)
                if person:
                    self.frames[person[-1]] += frames
                del self.prototypes[track]
                if self.past:
                    self.past.forget(track)
        self.groups = list(filter(None, self.groups))
        self.exposure = self.frames_of(self.groups)
        if self.past:
            stale = sorted(list(self.prototypes)[:REFRESH])
            self.picture(stale, self.past.recall(np.repeat(stale, RECALLED_FRAMES), rng))
        self.people = [f"somebody {number + 1}" for number in range(len(self.groups))]
        self.numbers = {name: number for number, name in enumerate(self.people)}
        self.memory.people = dict(enumerate(map(self.prototypes_of, self.groups)))

    def frames_of(self, people: list[Person]) -> list[int]:
        return [sum(self.frames[track] for track in person) for person in people]

    def prototypes_of(self, person: Person) -> Prototypes:
        return Prototypes.join(self.prototypes[track] for track in person)

    def recall(self, people: np.ndarray, rng: np.random.Generator) -> Tensor:
        return ByPerson(self.replay, self.groups).recall(people, rng)

    def can_imagine(self, person: str) -> bool:
        return self.settings.learning == "replay"

    def state_dict(self) -> dict[str, Any]:
        own = {"groups": self.groups, "frames": self.frames, "tracks": self.tracks}
        return super().state_dict() | own | {"prototypes": as_tensors(self.prototypes)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        super().load_state_dict(state)
        self.groups, self.frames, self.tracks = state["groups"], state["frames"], state["tracks"]
        self.prototypes = from_tensors(state["prototypes"])


def make_brain(
    settings: BrainSettings, size: int, seed: int, hardware: Hardware, weights: int
) -> Brain:
    kind = Brain if settings.labels == "identity" else UntaughtBrain
    return kind(settings, size, seed, hardware, weights)
