"""The infant, and the people around it."""

from collections import Counter
from dataclasses import replace
from typing import Any, Protocol, Self

import networkx as nx
import numpy as np
from mesa.discrete_space import FixedAgent, Network

from models.arrays import Frames
from models.experience import Night, Track
from models.registry import register
from sim.faces.appearance import Appearance
from sim.faces.source import FaceSource
from sim.settings.life import LifeSettings
from sim.settings.looks import AS_BORN, AS_USUAL, Look, Viewing
from sim.settings.people import ALWAYS
from sim.streams import Stream
from sim.world.camera import Encounter, HeadCamera
from sim.world.lent_brain import LentBrain
from sim.world.sight import Sight, sight_at

INFANT = 0  # its node in the network; a person's node is their name


class WorldState(Protocol):
    """What agents and their days read of the World."""

    scenario: LifeSettings
    day: int
    schedule_stream: Stream
    network: nx.Graph
    grid: Network
    camera: HeadCamera
    people: dict[str, "Person"]
    posts: dict[str, list[list["Person"]]]  # for each routine, who may hold each of its posts
    encounters: list[Encounter]


class Person(FixedAgent):
    """A subclass may override `step`, which runs each morning, `attends` and `brings`."""

    model: WorldState

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        register("person", cls.__name__, cls)

    def __init__(self, model: WorldState, name: str, appearance: Appearance) -> None:
        super().__init__(model)
        self.name, self.appearance = name, appearance
        self.cell = model.grid[name]
        self.kept_away_by: set[str] = set()  # the names of events
        self.look, self.view = AS_BORN, AS_USUAL  # how events have changed them
        self.term = ALWAYS  # the days on which they hold their post in a group
        self.first_day = 0  # of their first routine

    @property
    def here(self) -> bool:
        return not self.kept_away_by and self.model.day in self.term

    def attends(self, routine: str) -> bool:
        """Whether they turn up for one of their routines that falls today."""
        return True

    def come(self) -> Self:
        if self.model.scenario.cast[self.name].stay == "once":
            self.term = range(0)
        return self

    def brings(self, occasion: Stream) -> list["Person"]:
        """Whom they bring along this time, each by the strength of their tie."""
        world = self.model
        tied = [
            (world.people[n], tie) for n, tie in world.network[self.name].items() if n != INFANT
        ]
        return [
            other
            for other, tie in tied
            if other.here
            and other.first_day <= world.day
            and occasion.rng("brings", self.name, other.name).random() < tie["strength"]
        ]


class Infant(FixedAgent):
    """It lives the same days with or without a brain. A run lends it one, and faces to see."""

    model: WorldState

    def __init__(self, model: WorldState) -> None:
        super().__init__(model)
        self.cell = model.grid[INFANT]
        self.brain: LentBrain | None = None
        self.answers: list[Any] = []  # all that it has told a user's people and events
        self.faces: FaceSource | None = None
        self.face_minutes: dict[str, float] = {}  # so far, for each person in the order met
        self.frames_seen = Counter[str]()
        # Each person's face minutes so far in each look and view, in the order first met.
        self.appearances: dict[str, dict[tuple[Look, Viewing], float]] = {}
        self.frozen: set[str] = set()  # parts of its brain

    @property
    def sight(self) -> Sight:
        """Between two days, as probes find it. The coming day's events have yet to apply."""
        return sight_at(self.model.scenario, self.model.day, events_until=self.model.day - 1)

    def meet(self, encounter: Encounter) -> None:
        name, is_told = encounter.person, self.model.scenario.brain.labels == "identity"
        encounter = encounter.as_shown_by(self.faces) if self.faces else encounter
        if name in self.model.people:
            self.note_meeting(encounter)
        elif is_told:  # a brain that needs names can do nothing with a track that has none
            encounter = replace(encounter, frames=0)
        self.model.encounters.append(encounter)
        self.frames_seen[name] += encounter.frames
        if self.brain and self.brain.is_present and encounter.frames:
            told = name if is_told else None
            self.brain.see(Track(self.frames_of(encounter), encounter.face_minutes, told))

    def note_meeting(self, encounter: Encounter) -> None:
        name = encounter.person
        if name not in self.face_minutes:
            self.model.grid.add_connection(self.cell, self.model.grid[name])
        self.face_minutes[name] = self.face_minutes.get(name, 0) + encounter.face_minutes
        minutes, how = self.appearances.setdefault(name, {}), (encounter.look, encounter.viewing)
        minutes[how] = minutes.get(how, 0) + encounter.face_minutes

    def frames_of(self, encounter: Encounter) -> Frames:
        if self.faces is None:
            raise ValueError("the infant has been given no faces to see")
        if not encounter.frames:
            size = self.model.scenario.faces.size
            return np.empty((0, size, size, 3), np.uint8)
        return sight_at(self.model.scenario, encounter.day).see(*encounter.filmed(self.faces))

    def sleep(self) -> None:
        if self.brain and self.brain.is_present:
            declining = self.model.scenario.brain.plasticity
            self.brain.sleep(Night(declining.at(self.model.day) if declining else 1, self.frozen))
