"""The people around the infant."""

from typing import Any, Protocol, Self

import networkx as nx
from mesa.discrete_space import FixedAgent, Network

from models.registry import register
from sim.faces.appearance import Appearance
from sim.settings.life import LifeSettings
from sim.settings.looks import AS_BORN, AS_USUAL
from sim.settings.people import ALWAYS
from sim.settings.units import ByAge, at_age
from sim.streams import Stream
from sim.world.camera import Encounter, HeadCamera
from sim.world.responses import NEUTRAL, tie_after

INFANT = 0  # its node in the network; a person's node is their name


class WorldState(Protocol):
    """What agents and their days read of the World."""

    scenario: LifeSettings
    day: int
    schedule_stream: Stream
    network: nx.Graph
    grid: Network
    camera: HeadCamera
    people: dict[str, Person]
    posts: dict[str, list[list[Person]]]  # for each routine, who may hold each of its posts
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
        self.responsiveness: ByAge = model.scenario.cast[name].responsiveness
        self.tie = NEUTRAL  # to the infant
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

    def answer(self, looked_at: float) -> None:
        """At the end of a day together."""
        self.tie = tie_after(self.tie, at_age(self.responsiveness, self.model.day), looked_at)
        self.model.network.edges[INFANT, self.name]["strength"] = self.tie

    def brings(self, occasion: Stream) -> list[Person]:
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
