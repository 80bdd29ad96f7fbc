"""The schema of what changes in the infant as it grows: sleep, plasticity and sight."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from models.settings import Settings
from sim.settings.units import AnyCase, Curve, Days, Unit, as_list, at_age, curve_of

Part = Literal["embedder", "early_layers", "autoencoder", "memory"]
Parts = Annotated[list[Annotated[Part, AnyCase]], BeforeValidator(as_list)]

SLEEP = [(30, 13.9), (182, 13.2), (365, 12.7)]  # hours a day at each age


def waking_hours(day: float) -> float:
    return 24 - at_age(SLEEP, day)


class Plasticity(Settings):
    half_life: Annotated[Days, Field(ge=1)]
    """The time in which the embedder's learning rate falls half of the way to its floor."""
    floor: float = Field(0.05, ge=0, le=1)
    """The share of the learning rate that lasts for life."""

    def at(self, day: int) -> float:
        return self.floor + (1 - self.floor) * 0.5 ** (day / self.half_life)


class Vision(Settings):
    acuity: Annotated[
        Literal["clear", "growing"] | Curve, curve_of("clear", "growing"), Unit("curve")
    ] = "clear"
    """No blur, an infant's typical growth, or a curve of your own in cycles per degree."""
    colour: Annotated[
        Literal["full", "growing"] | Curve, curve_of("full", "growing"), Unit("curve")
    ] = "full"
    """The share of saturation that is seen: all, a rise over 4 months, or a curve of your own."""


class Deprivation(Settings):
    acuity: float = Field(0.05, gt=0, le=30)
    """Cycles per degree while it lasts. The default leaves light and colour, and no pattern."""
    recovery: Days = 0
    """The time that sight then takes to rise from a newborn's to that of its age; 0 is at once."""
