"""The schema of a recorded schedule, and one infant's part of it."""

from collections import defaultdict
from functools import cached_property

from pydantic import Field

from sim.errors import UserError, suggest
from sim.settings.growth import waking_hours
from sim.settings.recorded.columns import Coding
from sim.settings.recorded.sightings import Sighting, read_schedule
from sim.settings.units import Hours, Name, Names


class Schedule(Coding):
    infant: Name | None = None
    """Whose rows to take from a table of several infants. Otherwise each is one repeat."""
    scale: bool = False
    """Whether each day's minutes are scaled up from the time recorded to the waking day."""
    hours: Hours | None = Field(None, gt=0, le=24)
    """The time recorded on each day, if no column gives the `length` of each recording."""
    test: Names = []
    """With tracks from `prepare`, the recordings to test on. They are drawn if not given."""

    @cached_property
    def infants(self) -> list[str]:
        return sorted(read_schedule(self).infants)

    @cached_property
    def roles(self) -> frozenset[str]:
        return read_schedule(self).roles

    @cached_property
    def sightings(self) -> list[Sighting]:
        """Those of `infant` or, until one is drawn, of the first."""
        if self.infant and self.infant not in self.infants:
            advice = suggest(self.infant, self.infants) if any(self.infants) else ""
            raise UserError(
                f"{self.file}: no row has '{self.infant}' in a column `infant`. {advice}".strip()
            )
        if self.hours and "length" in self.roles:
            raise UserError(f"{self.file}: it gives each `length`. Remove `schedule.hours`.")
        return read_schedule(self).infants[self.infant or self.infants[0]]

    def hours_recorded(self, sightings: list[Sighting]) -> dict[int, float]:
        """On each day that has rows, if that is known."""
        lengths = {(own.day, own.recording, own.time): own.length for own in sightings}
        if not all(lengths.values()):
            return {day: self.hours for day, *_ in lengths if self.hours}
        hours: dict[int, float] = defaultdict(float)
        for (day, *_), length in lengths.items():
            hours[day] += (length or 0) / 60
        return dict(hours)

    def scaled(self, sightings: list[Sighting]) -> list[Sighting]:
        hours = self.hours_recorded(sightings)
        if self.scale and not hours:
            raise UserError(
                f"{self.file}: `scale` needs the time recorded. Give `schedule.hours`, or a "
                "`recording` and its `length` in every row."
            )
        minutes: dict[object, float] = defaultdict(float)
        for own in sightings if hours else ():
            minutes[own.day, own.person] += 0 if own.track else own.minutes
            if minutes[own.day, own.person] > 60.6 * hours[own.day]:
                raise UserError(
                    f"{self.file}, line {own.line}: on day {own.day}, {own.person} is in view for "
                    f"longer than the {hours[own.day]:.3g} hours that were recorded."
                )
        if not self.scale:
            return sightings
        factors = {day: waking_hours(day) / recorded for day, recorded in hours.items()}
        return [own._replace(minutes=own.minutes * factors[own.day]) for own in sightings]
