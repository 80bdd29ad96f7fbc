"""The lab in which probes run: fixed stimuli, and three observers to show them to."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from heapq import nlargest
from itertools import pairwise
from typing import Any, Protocol, TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.preprocessing import normalize

from models.arrays import Frames, Vectors
from models.brain import Brain
from models.embedder import Embedder
from models.memory import Index, Memory, is_within
from sim.faces.source import FaceSource, Lineup
from sim.faces.track import TEST_VIEW, View
from sim.probes.lab.pairs import Verdict, pair_trials, verdict
from sim.probes.lab.rows import Row, Trials
from sim.settings.kinds import ANYONE, Kind
from sim.settings.looks import AS_BORN, AS_USUAL, Look, Viewing
from sim.world.model import World
from sim.world.sight import CLEAR, Sight, blurred

T = TypeVar("T")
Observer = Callable[[Frames], Vectors]

# Frames a person: for a memory that the lab builds, and for tests where a probe does not say.
GALLERY, TESTS = 64, 100
CROWD = 32  # more people than this share the frames that so many would have
PICTURE_DISTANCE = 0.5  # metres to a life-size picture, where a probe does not say
STIMULI = "stimuli"  # in place of an observer, for what is the same to all of them


def pixels(frames: Frames) -> Vectors:
    """Raw pixels as unit vectors, so that their cosine is the images' correlation."""
    flat = frames.reshape(len(frames), -1).astype(np.float32)
    flat -= flat.mean(axis=1, keepdims=True)
    return normalize(flat, copy=False)


class Test(Protocol):
    """What the lab needs of a probe."""

    @property
    def vision(self) -> float | str: ...
    @property
    def look(self) -> Look: ...
    @property
    def view(self) -> Viewing: ...
    def measure(self, lab: "Lab") -> Iterable[Row]: ...


class Lab:
    """The observer named "" is the infant's brain. The other two are its floors."""

    def __init__(
        self, world: World, brain: Brain, faces: FaceSource, reference: Observer | None = None
    ) -> None:
        self.world, self.brain, self.faces = world, brain, faces
        size = world.scenario.faces.size
        newborn = Embedder(brain.settings.embedder, size, brain.weights, brain.hardware)
        self.observers: dict[str, Observer] = {"": brain.embed, "pixels": pixels}
        self.observers["untrained"] = newborn.embed
        self.references = {"reference": reference} if reference else {}
        # How the running probe shows faces. All observers look through the same eyes.
        self.sight, self.look, self.viewing = CLEAR, AS_BORN, AS_USUAL
        self.for_life: dict[Hashable, Any] = {}
        self.for_today: dict[Hashable, Any] = {}
        self.kept: dict[int, object] = {}  # the stimuli among those, by their `id`
        self.day = world.day

    def run(self, probe: Test) -> list[Row]:
        named = {"present": self.world.infant.sight, "clear": CLEAR}
        self.sight = named[probe.vision] if isinstance(probe.vision, str) else Sight(probe.vision)
        self.look, self.viewing = probe.look, probe.view
        try:
            return list(probe.measure(self))
        finally:
            self.sight, self.look, self.viewing = self.world.infant.sight, AS_BORN, AS_USUAL

    @property
    def met(self) -> list[str]:
        """Everyone whom the infant has really met, in that order."""
        return list(self.world.infant.face_minutes)

    @property
    def distance(self) -> float:
        return self.viewing.distance or PICTURE_DISTANCE

    @property
    def view(self) -> View:
        return replace(TEST_VIEW, **self.viewing.given)

    def once(self, key: Hashable, make: Callable[[], T], observer: str = STIMULI) -> T:
        """Work something out only once: a life if neither brain nor sight affect it, else a day."""
        if self.day != self.world.day:
            self.day, self.for_today = self.world.day, {}
        is_blurred = observer != STIMULI and self.sight != CLEAR
        store = self.for_life if observer and not is_blurred else self.for_today
        key = (observer, key, is_blurred and (self.sight, self.distance))
        if key not in store:
            store[key] = make()
            if observer == STIMULI:
                self.keep(store[key])
        return store[key]

    def about(
        self, stimuli: object, key: Hashable, make: Callable[[], T], observer: str = STIMULI
    ) -> T:
        """As `once`, for what follows from some stimuli.

        Only the lab's own can be known by their `id`, as they last for life and cannot be changed.
        """
        if id(stimuli) not in self.kept:
            return make()
        return self.once((id(stimuli), key), make, observer)

    def keep(self, stimuli: object) -> None:
        if isinstance(stimuli, Lineup):
            self.keep(stimuli.frames)
        if isinstance(stimuli, np.ndarray):
            stimuli.flags.writeable = False
        self.kept[id(stimuli)] = stimuli

    def share(self, frames: int) -> int:
        return max(4, frames * CROWD // max(CROWD, len(self.world.people)))

    def test(self, person: str, count: int | None) -> Frames:
        """Frames of somebody as they look today, apart from what the probe changes."""
        look, view = self.look.over(self.world.people[person].look), self.view
        how = person, count or self.share(TESTS), look, view
        return self.once(("test", *how), lambda: blurred(self.faces.test(*how), view.blur))

    def appearances(self, person: str) -> tuple[tuple[Look, Viewing], ...]:
        """The looks and views that they were met in; the commonest, if there are too many."""
        minutes = self.world.infant.appearances[person]
        commonest = set(nlargest(self.share(GALLERY), minutes, minutes.__getitem__))
        return tuple(how for how in minutes if how in commonest)

    def gallery(self, person: str) -> Frames:
        """Frames of somebody, shared equally among the looks and views that the infant met."""
        total, appearances = self.share(GALLERY), self.appearances(person)

        def photograph() -> Iterator[Frames]:
            ends = np.linspace(0, total, len(appearances) + 1, dtype=int).tolist()
            for (look, viewing), (first, end) in zip(appearances, pairwise(ends), strict=True):
                view = replace(TEST_VIEW, **viewing.given)
                yield blurred(self.faces.gallery(person, end - first, look, view, first), view.blur)

        return self.once(("gallery", person, appearances), lambda: np.vstack([*photograph()]))

    def strangers(self, people: int, frames: int, kind: Kind = ANYONE, meeting: int = 0) -> Lineup:
        return self.lined_up(self.faces.strangers, people, frames, kind, meeting)

    def lined_up(self, source: Callable[..., Lineup], *which: Hashable) -> Lineup:
        def line_up() -> Lineup:
            lineup = source(*which, self.look, self.view)
            return replace(lineup, frames=blurred(lineup.frames, self.view.blur))

        return self.once((source.__name__, *which, self.look, self.view), line_up)

    def familiar_and_not(self, people: int, frames: int, kind: Kind) -> dict[str, Lineup]:
        """Strangers and, once two are met, known people, who differ in nothing else.

        Everyone has as many frames, each from a held-out sitting of its own.
        """
        frames = self.faces.held_out_sittings(frames, kind)
        found = {"unfamiliar": self.lined_up(self.faces.held_out_strangers, people, frames, kind)}
        known = [p for p in self.met if self.faces.has_sittings(p, frames)][:people]
        if len(known) > 1:
            tests, who = [self.test(p, frames) for p in known], np.arange(len(known)).repeat(frames)
            found["familiar"] = self.once(
                ("familiar", *map(id, tests)),
                lambda: Lineup(np.vstack(tests), who, np.arange(len(who)), tuple(known)),
            )
        return found

    def inverted(self, lineup: Lineup) -> Lineup:
        turned = lineup.frames[:, ::-1, ::-1]
        return self.about(lineup, "inverted", lambda: replace(lineup, frames=turned))

    def seen(self, frames: Frames) -> Frames:
        return self.sight.see(frames, self.distance)

    def embed(self, frames: Frames, observer: str) -> Vectors:
        """An observer's embeddings of frames, as the running probe shows them."""
        seen = self.about(frames, "seen", partial(self.seen, frames), "")
        if observer == "pixels":
            return pixels(seen)  # quick to make, and large to keep
        return self.about(frames, "embed", lambda: self.observers[observer](seen), observer)

    def verify(self, lineup: Lineup, observer: str) -> Verdict:
        """Same or different, by the embeddings alone."""

        def judge() -> Verdict:
            embeddings = self.embed(lineup.frames, observer)
            return verdict(embeddings @ embeddings.T, lineup)

        return self.about(lineup, "verify", judge, observer)

    def memory_of(self, people: Iterable[Vectors]) -> Index:
        """A new memory of the infant's kind, with these embeddings of each person."""
        memory = Memory(self.brain.settings.memory)
        for number, embeddings in enumerate(people):
            memory.store(number, embeddings)
        return memory.index()

    def matches(self) -> list[int]:
        """For each person met, their number in the brain, or -1. The brain's others follow.

        An untaught brain's people are matched one to one, on the gallery and never on a test.
        """
        brain, met = self.brain, self.met

        def match() -> list[int]:
            found, index = np.full(len(met), -1), brain.index()
            if formed := len(brain.people):
                seen = (index.distances(self.embed(self.gallery(p), "")) for p in met)
                votes = [np.bincount(d.argmin(axis=1), minlength=formed) / len(d) for d in seen]
                people, numbers = linear_sum_assignment(votes, maximize=True)
                found[people] = numbers
            return [*found.tolist(), *sorted(set(range(formed)) - set(found))]

        if brain.settings.labels == "identity":  # it has never seen whoever gave no frame
            return [brain.numbers.get(person, -1) for person in met]
        return self.once("matches", match, "")

    def memory(self, observer: str, rebuilt: bool = False) -> Index:
        """A column for each person met. The floors never lived the life, so use the gallery."""

        def remember() -> Index:
            if not observer and not rebuilt:
                return self.brain.memory.index(self.matches())
            return self.memory_of(self.embed(self.gallery(p), observer) for p in self.met)

        return self.once(("memory", rebuilt, self.acquaintance), remember, observer)

    @property
    def acquaintance(self) -> int:
        """It changes whenever a memory built from the gallery would."""
        return self.once("acquaintance", lambda: hash(tuple(map(self.appearances, self.met))), "")

    def exposure(self, observer: str) -> np.ndarray:
        """The frames seen of each column of `memory`."""
        if not observer:
            return np.array([*self.brain.exposure, 0])[self.matches()]
        return np.array(list(self.world.infant.frames_seen.values()))

    def distances(self, frames: Frames, observer: str, rebuilt: bool = False) -> Vectors:
        """[frames, columns of `memory`]."""
        return self.about(
            frames,
            ("distances", rebuilt, self.acquaintance),
            lambda: self.memory(observer, rebuilt).distances(self.embed(frames, observer)),
            observer,
        )

    def pairs(self, lineup: Lineup, observer: str) -> Trials:
        """The single trials behind a verdict."""
        embeddings = self.embed(lineup.frames, observer)
        return pair_trials(embeddings @ embeddings.T, lineup)

    def likeness(self, frames: Frames, observer: str) -> np.ndarray:
        """[frames, frames]: the cosine, plus 2 if memory gives both one name and less 2 if two."""
        embeddings, memory = self.embed(frames, observer), self.brain.memory
        if not self.met:
            return embeddings @ embeddings.T
        distances, threshold = self.distances(frames, observer), memory.threshold
        if observer:  # a floor has had no reunions, so test frames stand in for them
            known = [self.distances(self.test(p, None), observer) for p in self.met]
            own = np.hstack([each[:, person] for person, each in enumerate(known)])
            threshold = float(np.quantile(own, memory.settings.hit_rate))
        names, named = distances.argmin(axis=1), is_within(distances.min(axis=1), threshold)
        agreement = np.where(names[:, None] == names, 2, -2) * np.outer(named, named)
        return embeddings @ embeddings.T + agreement
