"""The Mesa model. One step is one day."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

import mesa
import networkx as nx
from mesa.discrete_space import Network

from models.fingerprints import digest
from models.registry import REGISTRY
from sim.faces.casting import cast_people
from sim.settings.growth import waking_hours
from sim.settings.life import LifeSettings
from sim.settings.looks import AS_BORN, AS_USUAL
from sim.world.agents import INFANT, Person
from sim.world.camera import Encounter, HeadCamera
from sim.world.days import diary_of
from sim.world.infant import Infant
from sim.world.lent_brain import HistoryDiffers, LentBrain
from sim.world.responses import looking_by_person
from sim.world.ties import ties_of


class World(mesa.Model):
    """An infant among people. By default its brain has no say in the days."""

    # A plain attribute, in place of Mesa's property for scenarios of its own kind.
    scenario: LifeSettings = None  # type: ignore[assignment]
    waking_hours = staticmethod(waking_hours)

    def __init__(
        self, scenario: LifeSettings, repeat: int = 0, person: type[Person] = Person
    ) -> None:
        self.run_stream = scenario.stream(repeat)
        self.schedule_stream, self.face_stream = (
            scenario.stream(repeat, part) for part in ("schedule", "faces")
        )
        super().__init__(rng=self.schedule_stream.at("mesa").seed)
        self.scenario, self.repeat, self.day = scenario, repeat, 0
        self.network = nx.Graph()
        self.network.add_node(INFANT)
        self.network.update(ties_of(scenario, self.schedule_stream))
        # By default Mesa places the nodes by springs, in time that grows with their square.
        self.grid = Network(self.network, random=self.random, layout=None)
        self.infant = Infant(self)
        cast = cast_people(scenario, self.face_stream)
        self.people: dict[str, Person] = {
            name: REGISTRY["person"].get(scenario.cast[name].agent or "", person)(
                self, name, appearance
            )
            for name, appearance in cast.items()
        }
        for name, group in scenario.people.items():
            for number, member in enumerate(self.named([name])):
                member.term = group.term(number)
        self.posts = {
            name: [self.named(post) for post in scenario.posts(routine.who)]
            for name, routine in scenario.routines.items()
        }
        for routine in sorted(scenario.routines.values(), key=lambda routine: -routine.start):
            for host in self.named(routine.who):
                host.first_day = routine.start
        self.camera = HeadCamera(scenario.camera, self.schedule_stream.at("frames"))
        self.diary = diary_of(self)
        self.encounters: list[Encounter] = []
        self.await_arrivals()

    def step(self) -> None:
        self.move_people()
        self.apply_lasting_events()
        for event in self.scenario.events.values():
            if event.holds_on(self.day):
                event.each_day(self)
            elif event.holds_on(self.day - 1):
                event.end(self)
        for person in self.people.values():
            person.step()
        earlier = len(self.encounters)
        self.infant.spend_day(list(self.diary(self)))
        answerable = (met for met in self.encounters[earlier:] if met.tie is not None)
        for name, looked_at in looking_by_person(answerable).items():
            self.people[name].answer(looked_at)
        self.day += 1
        self.running = self.day < self.scenario.days

    def state_dict(self) -> dict[str, Any]:
        """Its state follows from its seed, its day and what the brain has answered, if asked.

        So a user's people and events may keep whatever they like, and none of it has to be saved.
        """
        return {"day": self.day, "answers": list(self.infant.answers), "history": self.history}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Take a younger world through the same days, with the same answers and no brain."""
        answers = self.infant.answers
        self.infant.brain = LentBrain(None, answers, state["answers"][len(answers) :])
        while self.day < state["day"]:
            self.step()
        self.infant.brain = None
        if self.history != state["history"]:
            raise HistoryDiffers

    @property
    def history(self) -> str:
        """A fingerprint of the encounters so far."""
        return digest(
            [(met.day, met.person, met.frames, met.look.given) for met in self.encounters]
        )

    @property
    def latest(self) -> list[Encounter]:
        """The encounters of the day that was last lived."""
        return self.encounters[bisect_left(self.encounters, self.day - 1, key=lambda m: m.day) :]

    def named(self, names: Iterable[str]) -> list[Person]:
        """The people whom some names, or groups' names, stand for."""
        return [self.people[name] for name in self.scenario.members(names)]

    def await_arrivals(self) -> None:
        """Whoever arrives before they ever leave is not there at birth."""
        has_left: set[Person] = set()
        for name, event in sorted(self.scenario.events.items(), key=lambda named: named[1].at):
            for person in set(self.named(event.arrives)) - has_left:
                person.kept_away_by.add(name)
            has_left.update(self.named(event.leaves))

    def move_people(self) -> None:
        events = self.scenario.events.items()
        for name, event in events:
            if event.length and event.at + event.length == self.day:
                for person in self.named(event.leaves):
                    person.kept_away_by.discard(name)
                for person in self.named(event.arrives + event.returns):
                    person.kept_away_by.add(name)
        for name, event in events:
            if event.at == self.day:
                for person in self.named(event.leaves):
                    person.kept_away_by.add(name)
                for person in self.named(event.arrives + event.returns):
                    person.kept_away_by.clear()

    def apply_lasting_events(self) -> None:
        """The infant and people are as the events that hold today leave them, the latest last."""
        scenario, infant = self.scenario, self.infant
        events = sorted(scenario.events.values(), key=lambda event: event.at)
        infant.frozen, infant.attention, infant.sleeping = set(), scenario.attention, scenario.sleep
        for event in events:
            for person in self.named(event.changes):
                if event.changes_looks:
                    person.look, person.view = AS_BORN, AS_USUAL
                if event.responsiveness is not None:
                    person.responsiveness = scenario.cast[person.name].responsiveness
        for event in (event for event in events if event.holds_on(self.day)):
            for person in self.named(event.changes):
                person.look, person.view = (
                    event.look.over(person.look),
                    event.view.over(person.view),
                )
                if event.responsiveness is not None:
                    person.responsiveness = event.responsiveness
            infant.frozen = infant.frozen.union(event.freeze).difference(event.unfreeze)
            if event.attention:
                infant.attention = event.attention.over(infant.attention)
            if event.sleep:
                infant.sleeping = event.sleep.over(infant.sleeping)
