"""What the world and the probes ask of a source of faces."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from models.arrays import Frames
from sim.faces.track import Track, View
from sim.settings.kinds import Kind
from sim.settings.looks import Look
from sim.shared_work import SharedWork
from sim.streams import Stream


@dataclass(frozen=True)
class Lineup:
    """Frames of several people. Two frames of one sitting share room, light and clothes."""

    frames: Frames
    people: NDArray[np.int64]
    sittings: NDArray[np.int64]
    names: tuple[str, ...] = ()  # none for strangers

    @property
    def first_sittings(self) -> NDArray[np.bool_]:
        """Whether each frame is from its person's first sitting."""
        return np.isin(self.sittings, self.sittings[np.unique(self.people, return_index=True)[1]])

    @property
    def shown(self) -> NDArray[np.str_]:
        """Who each frame shows, in words."""
        names = self.names or [f"stranger {n + 1}" for n in range(self.people.max() + 1)]
        return np.array(names)[self.people]

    def sets(self, people: int) -> list[NDArray[np.bool_]]:
        """Which frames belong to each so many people in turn. Any who are left over have no set."""
        return [self.people // people == n for n in range((self.people.max() + 1) // people)]

    def where(self, chosen: NDArray[np.bool_]) -> Lineup:
        return Lineup(self.frames[chosen], self.people[chosen], self.sittings[chosen], self.names)


class Pool(NamedTuple):
    """Where the diets of one repeat share their frames, and the most that any of them needs."""

    folder: Path
    people: int
    frames: int


class FaceSource(Protocol):
    real_names: list[str]  # of any real people whose faces the infant sees
    shared_work: SharedWork  # where arms share its frames, which is nowhere for photos

    def seen(self, person: str, track: Track, occasion: Stream, look: Look) -> Frames:
        """The frames of one encounter. People at the same `occasion` share its room and light."""

    def recorded(self, track: str) -> Frames:
        """The frames of one of a head camera's tracks, which only photos have."""

    def pool(self, person: str, count: int) -> Frames:
        """The fixed frames that a protocol shows again and again."""

    def test(self, person: str, count: int, look: Look, view: View) -> Frames:
        """Up to `count` frames from sittings that no brain ever sees, taken from each in turn."""

    def test_encounters(
        self, person: str, count: int, length: int, look: Look, view: View
    ) -> Lineup:
        """Up to `count` of those sittings, with up to `length` frames of each in their order."""

    def gallery(self, person: str, count: int, look: Look, view: View, first: int) -> Frames:
        """Up to `count` frames, from number `first` on, to build a memory from. None is a test."""

    def has_sittings(self, person: str, count: int) -> bool:
        """Whether so many of their test frames can each be from another sitting."""

    def held_out_sittings(self, most: int, kind: Kind) -> int:
        """How many sittings each of the people and strangers who have several can be tested on."""

    def held_out_strangers(
        self, people: int, frames: int, kind: Kind, look: Look, view: View
    ) -> Lineup:
        """Strangers in frames that are chosen as `test` chooses them, each from another sitting."""

    def strangers(
        self, people: int, frames: int, kind: Kind, meeting: int, look: Look, view: View
    ) -> Lineup:
        """Up to so many frames each of up to so many people whom the infant never meets.

        With `meeting`, each person's start with up to so many more, all from one sitting.
        """

    def portrait(self, person: str) -> Frames:
        """One picture [height, width, RGB] for figures."""

    def describe(self, person: str) -> dict[str, object]:
        """The person's columns in people.csv."""
