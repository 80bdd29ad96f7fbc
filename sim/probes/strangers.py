"""What the probes of strangers share: who those strangers are."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from models.settings import Settings
from sim.faces.source import Lineup
from sim.probes.base import Probe
from sim.settings.features import Ancestry, Sex
from sim.settings.kinds import Kind
from sim.settings.units import AnyCase, Years
lazy from sim.probes.lab.lab import Lab

Age = Annotated[Years, Field(ge=0, le=110)]


class Strangers(Settings):
    ancestry: Annotated[Ancestry, AnyCase] | None = None
    """The strangers' group; `faces.ancestry` if not given."""
    sex: Annotated[Sex, AnyCase] | None = None
    """Both if not given."""
    ages: tuple[Age, Age] | None = None
    """The youngest and the oldest, as [4, 10]; adults if not given."""

    @model_validator(mode="after")
    def has_ages_in_order(self) -> Self:
        if self.ages and self.ages[0] > self.ages[1]:
            raise ValueError("`ages` must give the youngest first")
        return self

    @property
    def kind(self) -> Kind:
        return Kind(self.ancestry, self.sex, self.ages)


class OfStrangers(Strangers, Probe):
    people: int = Field(60, ge=2, le=300)
    """Strangers."""
    frames: int = Field(8, ge=2, le=20)
    """Frames of each, from different sittings."""

    @property
    def kinds(self) -> list[Kind]:
        return [self.kind]

    def lineup(self, lab: Lab, meeting: int = 0) -> Lineup:
        return lab.strangers(self.people, self.frames, self.kind, meeting)
