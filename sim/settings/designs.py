"""What follows from the way that a life's days are filled, for all who plan or record a life."""

from itertools import accumulate

from sim.settings.protocol import Protocol
from sim.settings.routines import Routine, Schedule

YEAR = 365


class Design:
    name = ""
    is_scripted = False  # whether each person's frames are fixed, and shown again and again
    is_one_day = False  # whether everyone is met at once, so that there is no development
    shares_frames = False  # whether runs can take those from one pool
    guests: list[str] = []  # the people whom it supplies, where a scenario names none
    step_ends: list[int] = []

    def days(self, duration: int | None) -> int:
        return duration or YEAR

    def frames(self, days: int, a_minute: float) -> float:
        """Roughly how many distinct ones a life has."""
        raise NotImplementedError

    def role(self, person: int) -> dict[str, str]:
        """Their columns in people.csv."""
        return {}


class Routines(Design):
    name = "routines"

    def __init__(self, routines: list[Routine]) -> None:
        self.hours = sum(r.hours * (r.per_week or len(r.days or range(7))) / 7 for r in routines)

    def frames(self, days: int, a_minute: float) -> float:
        return 10 * min(11, self.hours) * days * a_minute


class Recorded(Design):
    name = "recorded"

    def __init__(self, schedule: Schedule) -> None:
        self.sightings = schedule.sightings
        self.guests = sorted({sighting.person for sighting in self.sightings})

    def days(self, duration: int | None) -> int:
        return duration or 1 + max(sighting.day for sighting in self.sightings)

    def frames(self, days: int, a_minute: float) -> float:
        return sum(sighting.minutes for sighting in self.sightings) * a_minute


class Scripted(Design):
    is_scripted = True

    def __init__(self, protocol: Protocol) -> None:
        self.protocol, self.guests = protocol, protocol.names
        self.is_one_day = self.shares_frames = protocol.is_diet
        self.name = "diet" if protocol.is_diet else "protocol"
        self.step_ends = list(accumulate(map(len, protocol.steps)))

    def days(self, duration: int | None) -> int:
        return min(self.step_ends[-1], duration or self.step_ends[-1])

    def frames(self, days: int, a_minute: float) -> float:
        return self.protocol.people * self.protocol.frames

    def role(self, person: int) -> dict[str, str]:
        role = "always present" if person < self.protocol.first else "visiting"
        return {"role": role} if self.protocol.design == "core" else {}
