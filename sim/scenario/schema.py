"""The schema of a whole scenario, once its arms and sweep have been applied."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializeAsAny,
    field_validator,
    model_validator,
)

from models.settings import BrainSettings, Settings
from sim.errors import suggest
from sim.faces.appearance import Appearance
from sim.faces.features import FEATURE_SETS, FEATURES, Ancestry
from sim.faces.kinds import Kind
from sim.probes import Probe, make_probe
from sim.scenario.events import Event, make_event
from sim.scenario.growth import Plasticity, Vision
from sim.scenario.life import Camera, Routine, Schedule
from sim.scenario.people import Ancestries, Person, Tie
from sim.scenario.protocol import Protocol
from sim.scenario.units import MOST_PEOPLE, AnyCase, Days, Name, as_list, whole_days
from sim.streams import Stream

YEAR = 365
KIN = ("parent_of", "child_of", "sibling_of")

Chance = Literal["faces", "schedule", "weights"]


def feature_or_set(name: str) -> str:
    if name not in (valid := ("all", *FEATURE_SETS, *FEATURES)):
        raise ValueError(f"'{name}' is not a feature. {suggest(name, valid)}")
    return name


Spread = Annotated[
    dict[Annotated[str, AfterValidator(feature_or_set)], Annotated[float, Field(ge=0, le=3)]],
    BeforeValidator(lambda value: value if isinstance(value, dict) else {"all": value}),
]


class Faces(Settings):
    size: int = Field(48, ge=16, le=256, multiple_of=8)
    """The side of a frame, in pixels."""
    ancestry: Ancestries = ["european"]
    """That of rendered strangers, and of people who are given none. A list draws one each."""
    spread: Spread = {}
    """Factors on how much rendered people differ: for `all`, `critical`, `non_critical` or a
    feature. They multiply. A bare number is for all."""
    photos: Path | None = None
    """A folder with a folder of photos for each person, in place of rendered faces."""
    labels: Path | None = None
    """A CSV of the people in `photos`, with the columns person and any of group, sex and age."""
    groups: dict[Ancestry, Name] = {}
    """The group in `labels` that stands for each ancestry, where the names differ."""
    test_share: float = Field(0.3, gt=0, lt=1)
    """The share of a person's photos held out for tests, unless they are already split."""
    show_photos: bool = False
    """Whether figures may show faces from photos, seen or replayed."""

    @property
    def may_be_shown(self) -> bool:
        return self.show_photos or not self.photos

    def varied(self, person: Appearance) -> Appearance:
        """The person as the renderer draws them, with `spread` applied."""
        features = dict(person.features)
        for name, factor in self.spread.items():
            for feature in FEATURES if name == "all" else FEATURE_SETS.get(name, (name,)):
                features[feature] *= factor
        return replace(person, features=features)


class BrainChoice(BrainSettings):
    preset: Literal["default", "paper", "vgg16"] = "default"
    """The replay paper's sizes and rules, or the visual-diet paper's. Settings beside it win."""
    plasticity: Plasticity | None = None


class Reference(Settings):
    scenario: Path | str | None = None
    """A bundled name or a .yaml file, whose one run is trained first, and kept for next time."""
    set: Annotated[list[str], BeforeValidator(as_list)] = []
    """Overrides of that scenario, each as KEY=VALUE."""
    weights: Path | None = None
    """In place of `scenario`: a run's brain.pt, a study's folder, or a torch state dict."""
    backbone: str | None = None
    """What a state dict is for: `vgg16`, or a backbone of your own."""
    size: int | None = Field(None, ge=16, le=512)
    """The side of the images that a state dict was trained on."""

    @model_validator(mode="after")
    def is_whole(self) -> Self:
        if not (self.scenario or self.weights):
            raise ValueError("a reference needs a `scenario` or `weights`")
        if (self.backbone or self.size) and not (self.backbone and self.size and self.weights):
            raise ValueError("a state dict needs all of `weights`, `backbone` and `size`")
        return self


class FewerRepeats(Settings):
    above: int = Field(ge=0)
    """Lives with more people than this"""
    repeats: int = Field(1, ge=1)
    """are repeated this many times at most."""


class MainFigure(Settings):
    panels: Annotated[list[str], BeforeValidator(as_list)] = Field(min_length=1, max_length=6)
    """A probe's name for each, or PROBE/CONDITION."""
    across: str = "age"
    """What runs along the x-axis: `age`, or the last day's results by `arm` or by a key that is
    swept or sampled."""


class Slurm(Settings):
    partition: str | None = None
    """The cluster's default if not given."""
    account: str | None = None
    """Whom to charge, where the cluster asks."""
    minutes: int = Field(60, ge=1)
    """A job's time limit. A run that reaches it is queued again from its checkpoint."""
    cpus: int | None = Field(None, ge=1)
    """A job's processors; `threads` if not given."""
    gpus: int = Field(0, ge=0)
    """A job's GPUs."""
    memory: float | None = Field(None, gt=0)
    """A job's memory in GB; estimated if not given."""


class Scenario(Settings):
    title: str = ""
    """The heading of the report; the file's name if not given."""
    question: str = ""
    """What the scenario asks, in a sentence."""
    duration: Annotated[Days, Field(ge=1)] | None = None
    """How long the life is: a year if not given, or all of a `schedule` or `protocol`."""
    cut_short: bool = False
    """Allows events and probes after the end. Overriding `duration` turns it on."""
    seed: int = Field(0, ge=0)
    """With the repeat's number, it fixes everything that is random."""
    repeats: int = Field(1, ge=1)
    """Lives for each arm, each with new faces, days and starting weights."""
    fewer_repeats: FewerRepeats | None = None
    fixed: Annotated[list[Annotated[Chance, AnyCase]], BeforeValidator(as_list)] = []
    """What every repeat takes from the first: faces and tests, days, or starting weights."""
    threads: int = Field(1, ge=1, le=256)
    """Processor threads for each run. They change the last digits of results."""
    precision: Literal["float32", "bfloat16"] | None = None
    """That of the networks. If not given, bfloat16 where the hardware has it, as it is faster."""
    people: dict[Name, Person] = {}
    ties: list[Tie] = []
    """[name, name, strength]: the chance that either brings the other to an encounter."""
    routines: dict[Name, Routine] = {}
    routines_overlap: bool = False
    """Says that routines are meant to add up to more than the waking day, so that needs no note."""
    events: dict[Name, Annotated[SerializeAsAny[Event], BeforeValidator(make_event)]] = {}
    schedule: Schedule | None = None
    protocol: Protocol | None = None
    camera: Camera = Camera()
    faces: Faces = Faces()
    vision: Vision = Vision()
    brain: BrainChoice = BrainChoice()
    probes: dict[Name, Annotated[SerializeAsAny[Probe], BeforeValidator(make_probe)]] = {}
    reference: Reference | None = None
    figure: MainFigure | None = None
    slurm: Slurm = Slurm()

    @field_validator("probes", mode="before")
    @classmethod
    def type_defaults_to_name(cls, probes: Any) -> Any:
        if not isinstance(probes, dict):
            return probes
        return {n: {"type": n} | p if isinstance(p, dict) else p for n, p in probes.items()}

    @cached_property
    def cast(self) -> dict[str, Person]:
        """Everyone in the life, also where a protocol or a schedule supplies the names."""
        if self.protocol:
            return dict.fromkeys(self.protocol.names, Person())
        if self.schedule and not self.people:
            return dict.fromkeys(sorted({s.person for s in self.schedule.sightings}), Person())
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
        return Stream((self.seed, 0 if part in self.fixed else repeat))

    @property
    def brain_in_use(self) -> BrainChoice:
        """The brain's settings with the values that take effect, for the record."""
        brain = self.brain.in_use()
        if (embedder := brain.embedder).backbone == "compact":
            side = round(embedder.crop * self.faces.size)
            numbers = embedder.patch_numbers(side) * math.ceil(side // 2 / 4) ** 2
            embedder = embedder.model_copy(update={"dimensions": numbers})
        return brain.model_copy(update={"embedder": embedder})

    @property
    def is_diet(self) -> bool:
        return self.protocol is not None and self.protocol.is_diet

    def repeats_within(self, repeats: int) -> int:
        """How many of a study's repeats this life takes part in."""
        fewer = self.fewer_repeats
        return min(repeats, fewer.repeats) if fewer and len(self.cast) > fewer.above else repeats

    @cached_property
    def step_ends(self) -> list[int]:
        return list(accumulate(map(len, self.protocol.steps))) if self.protocol else []

    @cached_property
    def days(self) -> int:
        if self.protocol:
            return min(self.step_ends[-1], self.duration or self.step_ends[-1])
        if self.schedule and not self.duration:
            return 1 + max(sighting.day for sighting in self.schedule.sightings)
        return self.duration or YEAR

    def probe_days(self, probe: Probe) -> set[int]:
        days = {*probe.at, self.days}
        if probe.every == "step":
            days.update(self.step_ends)
        elif probe.every:
            times = range(1, int(self.days / probe.every) + 2)
            days.update(whole_days(time * probe.every) for time in times)
        return {day for day in days if day <= self.days}

    def plain(self) -> dict[str, Any]:
        """Every setting, as a scenario file would spell it."""
        return self.model_dump(by_alias=True, exclude_none=True)
