"""The frames that probes show: of the people of the life, and of strangers."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from heapq import nlargest
from itertools import pairwise

import numpy as np

from models.arrays import Frames
from sim.faces.source import FaceSource, Lineup
from sim.faces.track import TEST_VIEW
from sim.probes.lab.cache import Cache
from sim.probes.lab.showing import Showing
from sim.settings.kinds import ANYONE, Kind
from sim.settings.looks import Look, Viewing
from sim.world.model import World
from sim.world.sight import blurred

# Frames a person: for a memory that the lab builds, and for tests where a probe does not say.
GALLERY, TESTS = 64, 100
CROWD = 32  # more people than this share the frames that so many would have


class Stimuli:
    def __init__(self, world: World, faces: FaceSource, cache: Cache, showing: Showing) -> None:
        self.world, self.faces, self.cache, self.showing = world, faces, cache, showing

    @property
    def met(self) -> list[str]:
        """Everyone whom the infant has really met, in that order."""
        return list(self.world.infant.face_minutes)

    @property
    def tested(self) -> list[str]:
        """Those of them who have test frames. In recordings, somebody may appear only once."""
        return [person for person in self.met if self.faces.has_sittings(person, 1)]

    def share(self, frames: int) -> int:
        return max(4, frames * CROWD // max(CROWD, len(self.world.people)))

    def test(self, person: str, count: int | None) -> Frames:
        """Frames of somebody as they look today, apart from what the probe changes."""
        look, view = self.showing.look.over(self.world.people[person].look), self.showing.view
        how = person, count or self.share(TESTS), look, view
        return self.cache.once(("test", *how), lambda: blurred(self.faces.test(*how), view.blur))

    def encounters(self, person: str, count: int, length: int) -> Lineup:
        """Test encounters with somebody, each a sitting of so many frames in order."""
        look, view = self.showing.look.over(self.world.people[person].look), self.showing.view
        how = person, min(count, self.share(count)), length, look, view

        def film() -> Lineup:
            lineup = self.faces.test_encounters(*how)
            return replace(lineup, frames=blurred(lineup.frames, view.blur))

        return self.cache.once(("encounters", *how), film)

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

        return self.cache.once(("gallery", person, appearances), lambda: np.vstack([*photograph()]))

    def strangers(self, people: int, frames: int, kind: Kind = ANYONE, meeting: int = 0) -> Lineup:
        return self.lined_up(self.faces.strangers, people, frames, kind, meeting)

    def lined_up(self, source: Callable[..., Lineup], *which: Hashable) -> Lineup:
        def line_up() -> Lineup:
            lineup = source(*which, self.showing.look, self.showing.view)
            return replace(lineup, frames=blurred(lineup.frames, self.showing.view.blur))

        return self.cache.once(
            (source.__name__, *which, self.showing.look, self.showing.view), line_up
        )

    def familiar_and_not(self, people: int, frames: int, kind: Kind) -> dict[str, Lineup]:
        """Strangers and, once two are met, known people, who differ in nothing else.

        Everyone has as many frames, each from a held-out sitting of its own.
        """
        frames = self.faces.held_out_sittings(frames, kind)
        found = {"unfamiliar": self.lined_up(self.faces.held_out_strangers, people, frames, kind)}
        known = [p for p in self.met if self.faces.has_sittings(p, frames)][:people]
        if len(known) > 1:
            tests, who = [self.test(p, frames) for p in known], np.arange(len(known)).repeat(frames)
            found["familiar"] = self.cache.once(
                ("familiar", *map(id, tests)),
                lambda: Lineup(np.vstack(tests), who, np.arange(len(who)), tuple(known)),
            )
        return found

    def inverted(self, lineup: Lineup) -> Lineup:
        turned = lineup.frames[:, ::-1, ::-1]
        return self.cache.about(lineup, "inverted", lambda: replace(lineup, frames=turned))
