"""The schema of what brings people before the infant, and of the camera that sees them."""

from itertools import accumulate
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from models.settings import Settings
from sim.settings.looks import Look, Viewing
from sim.settings.units import Curve, Days, Hours, Name, Names, Share, Weekdays, as_list

Spells = Annotated[
    list[Annotated[Days, Field(ge=1)]], BeforeValidator(as_list), Field(min_length=1)
]


class Cycle(Settings):
    on: Spells
    """How long the routine runs, counted from its `from`. A list gives several spells in turn."""
    off: Spells
    """How long it pauses after each."""

    @model_validator(mode="after")
    def alternates(self) -> Self:
        if len(self.on) != len(self.off):
            raise ValueError("`on` and `off` need as many spells as each other")
        return self

    def is_on(self, day: int) -> bool:
        ends = list(accumulate(n for pair in zip(self.on, self.off, strict=True) for n in pair))
        return sum(day % ends[-1] >= end for end in ends) % 2 == 0


class Routine(Settings):
    who: Names = Field(min_length=1)
    """People or groups. They come together and share the face time."""
    pick: int | None = Field(None, ge=1)
    """How many of them come, drawn anew each day from those who are not away; all if not given."""
    hours: Hours = Field(gt=0, le=24)
    """Waking hours that they spend with the infant each time."""
    days: Weekdays | None = None
    """`daily`, `weekdays`, `weekends` or a list of days. Daily if there is no `per_week`."""
    per_week: float | None = Field(None, gt=0, le=7)
    """How many days a week, drawn anew each week from `days`; 0.5 is every other week or so."""
    cycle: Cycle | None = None
    start: Days = Field(0, alias="from")
    """The first day."""
    until: Days | None = None
    """The first day without it."""
    place: Name = "home"
    """A label for encounters.csv. It does not change how the room looks."""
    face_share: Share | None = Field(None, gt=0, le=1)
    """The share of its hours with a face in view, as 0.02 or 2%. The camera's if not given."""
    look: Look = Look()
    view: Viewing = Viewing()

    @model_validator(mode="after")
    def can_happen(self) -> Self:
        if self.until is not None and self.until <= self.start:
            raise ValueError("`until` must be later than `from`")
        if self.days and self.per_week and self.per_week > len(self.days):
            raise ValueError(f"`per_week` cannot be more than the {len(self.days)} `days` given")
        return self


class Camera(Settings):
    frames_per_minute: float = Field(0.5, gt=0, le=60)
    """Frames for each minute that a face is in view."""
    face_time: Curve = [(30, 15), (335, 5)]
    """Minutes with a face in view in each waking hour of company."""
    distance: Curve = [(30, 0.45), (335, 0.9)]
    """The typical distance of a face, in metres."""
    turn: Curve = [(30, 14), (335, 24)]
    """The SD of a face's turn away from the infant, in degrees."""
    run_length: Curve = [(91, 6), (335, 3)]
    """The mean number of frames in one unbroken look at a face."""
