"""The schema of one life: all that the world, its faces and its brain are made from."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    SerializeAsAny,
    ValidationInfo,
    field_validator,
    model_validator,
)

from models.settings import BrainSettings, Settings, with_parts
from sim.settings.behaviour import Attention, Sleep
from sim.settings.designs import Design, Recorded, RecordedTracks, Routines, Scripted
from sim.settings.events import Event, make_event
from sim.settings.faces import Faces
from sim.settings.growth import Plasticity, Vision
from sim.settings.kinds import Kind
from sim.settings.people import Person, Tie
from sim.settings.protocol import Protocol
from sim.settings.recorded.schedule import Schedule
from sim.settings.routines import Camera, Routine
from sim.settings.units import MOST_PEOPLE, AnyCase, Days, Name, as_list
from sim.streams import Stream

KIN = ("parent_of", "child_of", "sibling_of")

PROTOCOL_UPDATES = 8

Chance = Literal["faces", "schedule", "weights"]


class BrainChoice(BrainSettings):
    preset: Literal["default", "paper", "vgg16"] = "default"
    """The replay paper's sizes and rules, or the visual-diet paper's. Settings beside it win."""
    plasticity: Plasticity | None = None


class LifeSettings(Settings):
    duration: Annotated[Days, Field(ge=1)] | None = None
    """How long the life is: a year if not given, or all of a `schedule` or `protocol`."""
    seed: int = Field(0, ge=0)
    """With the repeat's number, it fixes everything that is random."""
    fixed: Annotated[list[Annotated[Chance, AnyCase]], BeforeValidator(as_list)] = []
    """What every repeat takes from the first: faces and tests, days, or starting weights."""
    cross_sectional: bool = False
    """Whether lives of another `duration` are other infants, and not the same at another age."""
    people: dict[Name, Person] = {}
    ties: list[Tie] = []
    """[name, name, strength]: the chance that either brings the other to an encounter."""
    routines: dict[Name, Routine] = {}
    events: dict[Name, Annotated[SerializeAsAny[Event], BeforeValidator(make_event)]] = {}
    schedule: Schedule | None = None
    protocol: Protocol | None = None
    camera: Camera = Camera()
    faces: Faces = Faces()
    vision: Vision = Vision()
    attention: Attention = Attention()
    sleep: Sleep = Sleep()
    brain: Annotated[SerializeAsAny[BrainChoice], with_parts(BrainChoice, "learning", "brain")] = (
        BrainChoice()
    )

    @field_validator("brain")
    @classmethod
    def has_fixed_updates_in_a_protocol(cls, brain: BrainChoice, others: ValidationInfo) -> Any:
        """Its frames are a fixed pool, and stand for no face time."""
        if not others.data.get("protocol") or brain.embedder.updates is not None:
            return brain
        embedder = brain.embedder.model_copy(update={"updates": PROTOCOL_UPDATES})
        return brain.model_copy(update={"embedder": embedder})

    def values_of(self, section: Literal["attention", "sleep"], key: str) -> list[Any]:
        """The scenario's own value of such a setting, and those that events give it."""
        changes = (getattr(event, section) for event in self.events.values())
        values = (getattr(own, key, None) for own in (getattr(self, section), *changes))
        return [value for value in values if value is not None]

    @property
    def brain_steers_gaze(self) -> bool:
        """Whether the infant's brain has a say in its days, so that arms live different ones."""
        return bool(self.routines) and set(self.values_of("attention", "prefers")) != {"none"}

    @cached_property
    def cast(self) -> dict[str, Person]:
        """Everyone in the life, also where a protocol or a schedule supplies the names."""
        if self.design.guests and not self.people:
            return dict.fromkeys(self.design.guests, Person())
        cast: dict[str, Person] = {}
        for name, person in self.people.items():
            kin = {key: self.members(getattr(person, key)) for key in KIN}
            cast |= dict.fromkeys(self.members([name]), person.model_copy(update=kin))
        return cast

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """What each person's folder must be labelled as: only what the scenario says of them."""
        return {
            name: Kind(person.ancestry[0] if person.ancestry else None, person.sex)
            for name, person in self.cast.items()
        }

    def members(self, names: Iterable[str]) -> list[str]:
        """The people whom some names stand for, with each group's name replaced by its members."""
        found = []
        for name in names:
            group = self.people.get(name)
            size = group.size(self.days) if group and group.count else 0
            found += [f"{name} {number + 1}" for number in range(size)] or [name]
        return list(dict.fromkeys(found))

    def posts(self, names: Iterable[str]) -> list[tuple[str, ...]]:
        """The same people, with those who replace each other together."""
        found = []
        for name in names:
            members, group = self.members([name]), self.people.get(name)
            count = group.count if group and group.count else 1
            found += [tuple(members[post::count]) for post in range(count)]
        return list(dict.fromkeys(found))

    @model_validator(mode="after")
    def has_not_too_many_people(self) -> Self:
        days = self.days if any(group.stay for group in self.people.values()) else 1
        if (count := sum(group.size(days) for group in self.people.values())) > MOST_PEOPLE:
            raise ValueError(f"{count:,} people is over the limit of {MOST_PEOPLE:,}")
        return self

    def stream(self, repeat: int, part: Chance | None = None) -> Stream:
        if part in self.fixed:
            return Stream((self.seed, 0))
        return Stream((self.seed, repeat, *[f"{self.days} days"] * self.cross_sectional))

    @property
    def brain_in_use(self) -> BrainChoice:
        """The brain's settings with the values that take effect, for the record."""
        brain = self.brain.in_use()
        if (embedder := brain.embedder).backbone == "compact":
            side = round(embedder.crop * self.faces.size)
            numbers = embedder.patch_numbers(side) * math.ceil(side // 2 / 4) ** 2
            embedder = embedder.model_copy(update={"dimensions": numbers})
        return brain.model_copy(update={"embedder": embedder})

    @cached_property
    def design(self) -> Design:
        if self.protocol:
            return Scripted(self.protocol)
        if not (schedule := self.schedule):
            return Routines([*self.routines.values()])
        if self.faces.has_tracks and schedule.roles >= {"track", "recording"}:
            return RecordedTracks(schedule, self.faces.test_share, Stream((self.seed, "split")))
        return Recorded(schedule)

    @cached_property
    def days(self) -> int:
        return self.design.days(self.duration)
