"""Each observer's memory of the people who were met. The floors' are built from a gallery."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.preprocessing import normalize

from models.arrays import Frames, Vectors
from models.interface import Brain
from models.memory.recognition import Index, Memory, is_within
from sim.probes.lab.cache import Cache
from sim.probes.lab.observers import Observers
from sim.probes.lab.stimuli import Stimuli
from sim.world.gaze import familiarity


class Memories:
    """Its tables have a column for each person met, and then for any others in the brain."""

    def __init__(self, brain: Brain, stimuli: Stimuli, observers: Observers, cache: Cache) -> None:
        self.brain, self.stimuli, self.observers, self.cache = brain, stimuli, observers, cache
        self.infant, self.settings = stimuli.world.infant, stimuli.world.scenario.brain

    def new(self, people: Iterable[Vectors]) -> Index:
        """A memory with the scenario's settings, and these embeddings of each person."""
        memory = Memory(self.settings.memory)
        for number, embeddings in enumerate(people):
            memory.store(number, embeddings)
        return memory.index()

    def matches(self) -> list[int]:
        """For each column, that person's number in the brain, or -1.

        An untaught brain's people are matched one to one, on the gallery and never on a test.
        """
        return self.cache.once("matches", self.match, "")

    def match(self) -> list[int]:
        met, people = self.stimuli.met, self.brain.people
        if self.settings.labels == "identity":  # it has never seen whoever gave no frame
            numbers = {name: number for number, name in enumerate(people)}
            return [numbers.get(person, -1) for person in met]
        found = np.full(len(met), -1)
        if (formed := len(people)) and met:
            seen = (
                self.brain.distances(self.observers.embed(self.stimuli.gallery(p), "")) for p in met
            )
            votes = [np.bincount(d.argmin(axis=1), minlength=formed) / len(d) for d in seen]
            rows, columns = linear_sum_assignment(votes, maximize=True)
            found[rows] = columns
        return [*found.tolist(), *sorted(set(range(formed)) - set(found))]

    def from_gallery(self, observer: str) -> Index:
        galleries = (
            self.observers.embed(self.stimuli.gallery(p), observer) for p in self.stimuli.met
        )
        return self.cache.once(
            ("memory", self.gallery_version), lambda: self.new(galleries), observer
        )

    @property
    def gallery_version(self) -> int:
        """It changes whenever the gallery does."""
        stimuli = self.stimuli
        return self.cache.once(
            "gallery version", lambda: hash(tuple(map(stimuli.appearances, stimuli.met))), ""
        )

    def exposure(self, observer: str) -> np.ndarray:
        """The frames seen of each column."""
        if not observer:
            return np.array([*self.brain.exposure, 0])[self.matches()]
        return np.array([self.infant.frames_seen[person] for person in self.stimuli.met])

    def distances(
        self,
        frames: Frames,
        observer: str,
        rebuilt: bool = False,
        in_sigmas: bool = True,
        together: np.ndarray | None = None,
    ) -> Vectors:
        """[frames, columns]. With `rebuilt`, the infant too has a memory from the gallery.

        Frames with one number in `together` are judged by their mean embedding, and have one row.
        """
        groups = None if together is None else tuple(together.tolist())

        def measure() -> Vectors:
            embeddings = self.observers.embed(frames, observer)
            if together is not None:
                embeddings = normalize((np.unique(together)[:, None] == together) @ embeddings)
            if observer or rebuilt:
                return self.from_gallery(observer).distances(embeddings, in_sigmas)
            own = self.brain.distances(embeddings, in_sigmas)
            return np.pad(own, ((0, 0), (0, 1)), constant_values=np.inf).take(
                self.matches(), axis=1
            )

        def shared() -> Vectors:
            shown = [frames, *map(self.stimuli.gallery, self.stimuli.met)]
            key = list(map(self.observers.fingerprint, shown)), self.settings.memory, in_sigmas
            return self.observers.with_others((key, groups), measure, observer)

        key = "distances", rebuilt, in_sigmas, groups, self.gallery_version
        return self.cache.about(frames, key, shared if observer else measure, observer)

    def lasting(self, embeddings: Vectors, observer: str, gain: float) -> np.ndarray:
        """Each face's familiarity before a visit. The floors come to it having seen nobody."""
        if observer:
            return np.ones(len(embeddings))
        return familiarity(self.brain.distances(embeddings, False), self.brain.exposure, gain)

    def likeness(self, frames: Frames, observer: str) -> np.ndarray:
        """[frames, frames]: the cosine, plus 2 if memory gives both one name and less 2 if two."""
        embeddings = self.observers.embed(frames, observer)
        if not (tested := self.stimuli.tested):
            return embeddings @ embeddings.T
        distances, threshold = self.distances(frames, observer), self.brain.threshold
        if observer:  # a floor has met nobody twice, so test frames set its threshold
            columns = {person: column for column, person in enumerate(self.stimuli.met)}
            known = {p: self.distances(self.stimuli.test(p, None), observer) for p in tested}
            own = np.hstack([each[:, columns[person]] for person, each in known.items()])
            threshold = float(np.quantile(own, self.settings.memory.hit_rate))
        names, named = distances.argmin(axis=1), is_within(distances.min(axis=1), threshold)
        agreement = np.where(names[:, None] == names, 2, -2) * np.outer(named, named)
        return embeddings @ embeddings.T + agreement
