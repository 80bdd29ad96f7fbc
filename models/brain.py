"""The brain of Abudarham and Yovel's model. It looks by day, and learns in sleep."""

import math
from collections import defaultdict
from collections.abc import Collection
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from models.albums import Album, Scrapbook
from models.arrays import Frames, Vectors
from models.autoencoder import Autoencoder
from models.bookmark import Bookmark
from models.draw import Draw
from models.embedder import Embedder
from models.hardware import Hardware, pick
from models.memory import Index, Memory, is_within
from models.past import Past
from models.replay import Replay, replay_bytes
from models.settings import BrainSettings

REUNION_FRAMES = 8  # a person a night, so that the main carer does not set the threshold alone


class Brain:
    def __init__(
        self, settings: BrainSettings, size: int, seed: int, hardware: Hardware, weights: int
    ) -> None:
        """`weights` seeds the starting weights, and `seed` all that sleep draws."""
        self.settings, self.seed, self.weights, self.hardware = settings, seed, weights, hardware
        self.embedder = Embedder(settings.embedder, size, weights, hardware)
        self.memory = Memory(settings.memory)
        self.past = make_past(settings, size, weights + 1, hardware)
        self.people: list[str] = []  # in the order met; a person's number is their place here
        self.numbers: dict[str, int] = {}
        self.exposure: list[int] = []  # frames seen of each
        self.refreshed: list[int] = []  # the night on which each one's prototypes were made
        self.nights = 0
        self.today: dict[str, list[Frames]] = defaultdict(list)

    def see(self, person: str | None, frames: Frames) -> None:
        if len(frames):
            self.today[str(person)].append(frames)

    def sleep(
        self, plasticity: float = 1, frozen: Collection[str] = (), bookmark: Bookmark | None = None
    ) -> None:
        """Learn from the day with the parts that are not `frozen`, and let go of its frames.

        After a day without faces no mode learns, so that all make the same number of updates.
        """
        seen, self.today = self.today, defaultdict(list)
        self.nights += 1
        if not seen:
            return
        night = np.random.default_rng([self.seed, self.nights])
        drawing, varying, keeping, storing = night.spawn(4)
        embedder, today = self.embedder, self.welcome(seen)
        embedder.plasticity, embedder.early_frozen = plasticity, "early_layers" in frozen
        with self.hardware.seeded(int(keeping.integers(2**63))):
            self.check_memory(today, storing, is_frozen="memory" in frozen)
            if isinstance(self.past, Replay) and "autoencoder" not in frozen:
                self.past.autoencoder.learn(torch.cat(list(today.values())), keeping)
            if self.past and "memory" not in frozen:
                self.past.keep(today, keeping)
            if "embedder" not in frozen:
                draw = self.prepare(today, drawing)
                if "memory" in frozen:
                    draw.include_unkept_day()
                effort = embedder.effort(draw.epoch)
                with embedder.among(draw.narrow(math.prod(effort))):
                    embedder.learn(draw, effort, varying, bookmark)
            if "memory" not in frozen:
                self.remember(today, storing)

    def welcome(self, seen: dict[str, list[Frames]]) -> dict[int, Tensor]:
        """The day's frames by each person's number, which newcomers get now."""
        today = {}
        for name, runs in seen.items():
            if name not in self.numbers:
                self.numbers[name] = len(self.people)
                self.people.append(name)
                self.exposure.append(0)
                self.refreshed.append(0)
            person = self.numbers[name]
            today[person] = self.hardware.view(np.concatenate(runs) if runs[1:] else runs[0])
            self.exposure[person] += len(today[person])
        return today

    def check_memory(
        self, today: dict[int, Tensor], rng: np.random.Generator, is_frozen: bool
    ) -> None:
        """The day's frames are still unlearnt, so they show how familiar a known face feels."""
        if is_frozen:
            return
        known = {
            p: some(f, REUNION_FRAMES, rng) for p, f in today.items() if p in self.memory.people
        }
        if known:
            people = np.repeat(list(known), [len(frames) for frames in known.values()])
            self.memory.meet_again(people, self.embedder.embed(torch.cat(list(known.values()))))

    def prepare(self, today: dict[int, Tensor], rng: np.random.Generator) -> Draw:
        """Give newcomers their classes, also those who came while the embedder was frozen."""
        if newcomers := range(len(self.embedder.centres), len(self.people)):
            self.embedder.add_people([today.get(person) for person in newcomers])
        return Draw(self.settings, today, self.past, self.exposure, self.hardware, rng)

    def remember(self, today: dict[int, Tensor], rng: np.random.Generator) -> None:
        """Remake prototypes with the embedder as it now is, for everyone who can be pictured."""
        settings = self.settings.memory
        frames = {p: [some(seen, settings.frames, rng)] for p, seen in today.items()}
        if self.past and settings.refresh:
            stalest = np.argsort(self.refreshed, kind="stable").tolist()
            kept = set(self.past.knows()) - set(today)
            absent = islice((p for p in stalest if p in kept), settings.refresh)
            people = sorted([*today, *absent])
            recalled = self.past.recall(np.repeat(people, settings.frames), rng)
            for person, part in zip(people, recalled.split(settings.frames), strict=True):
                frames.setdefault(person, []).append(part)
        pictured = [torch.cat(parts) for parts in frames.values()]
        ends = np.cumsum([len(part) for part in pictured])
        embeddings = np.split(self.embedder.embed(torch.cat(pictured)), ends[:-1])
        for person, own in zip(frames, embeddings, strict=True):
            self.memory.store(person, own)
            self.refreshed[person] = self.nights

    def embed(self, frames: Frames) -> Vectors:
        return self.embedder.embed(frames)

    def index(self) -> Index:
        """Memory with a column for everyone met, even if it was frozen when they came."""
        return self.memory.index(range(len(self.people)))

    def recognise(self, frames: Frames) -> list[str | None]:
        """Who each frame shows, or None where the face is unfamiliar."""
        if not self.people:
            return [None] * len(frames)
        distances = self.index().distances(self.embed(frames))
        familiar = is_within(distances.min(axis=1), self.memory.threshold)
        nearest = zip(distances.argmin(axis=1), familiar, strict=True)
        return [self.people[person] if known else None for person, known in nearest]

    @property
    def replay(self) -> Replay:
        if not isinstance(self.past, Replay):
            raise ValueError(f"a {self.settings.learning} brain has no autoencoder")
        return self.past

    def recall(self, people: np.ndarray, rng: np.random.Generator) -> Tensor:
        return self.replay.recall(people, rng)

    def can_imagine(self, person: str) -> bool:
        return isinstance(self.past, Replay) and self.numbers[person] in self.past.people

    def imagine(self, person: str, count: int, rng: np.random.Generator) -> Frames:
        """Frames of a known person, as sleep would replay them."""
        return self.recall(np.full(count, self.numbers[person]), rng).cpu().numpy()

    def reconstruct(self, frames: Frames) -> Frames:
        autoencoder = self.replay.autoencoder
        return autoencoder.decode(autoencoder.encode(self.hardware.tensor(frames))).cpu().numpy()

    @property
    def nbytes(self) -> int:
        """What is kept overnight, apart from the embedder."""
        return self.memory.nbytes + (self.past.nbytes if self.past else 0)

    def state_dict(self) -> dict[str, Any]:
        """Everything that lasts from one day to the next, as plain tensors and numbers."""
        return {
            "embedder": self.embedder.state_dict(),
            "memory": self.memory.state_dict(),
            "past": self.past.state_dict() if self.past else {},
            "people": list(self.people),
            "exposure": list(self.exposure),
            "refreshed": list(self.refreshed),
            "nights": self.nights,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.embedder.load_state_dict(state["embedder"])
        self.memory.load_state_dict(state["memory"])
        if self.past:
            self.past.load_state_dict(state["past"])
        self.people, self.exposure = list(state["people"]), list(state["exposure"])
        self.numbers = {name: number for number, name in enumerate(self.people)}
        self.refreshed, self.nights = list(state["refreshed"]), state["nights"]


def make_past(settings: BrainSettings, size: int, seed: int, hardware: Hardware) -> Past | None:
    match settings.learning:
        case "replay":
            return Replay(settings.replay, Autoencoder(settings.autoencoder, size, seed, hardware))
        case "rehearsal":
            return Scrapbook(hardware, *replay_bytes(settings, size), settings.replay.prototypes)
        case "batch":
            return Album(hardware)
        case "naive":
            return None


def some(frames: Tensor, most: int, rng: np.random.Generator) -> Tensor:
    return pick(frames, rng.permutation(len(frames))[:most])
