"""What follows from the way that a life's days are filled, for all who plan or record a life."""

from collections import defaultdict
from itertools import accumulate

from sim.errors import UserError, suggest
from sim.settings.faces import TRACK_RATE
from sim.settings.holding_out import clips_to_hold_out
from sim.settings.protocol import Protocol
from sim.settings.recorded.schedule import Schedule
from sim.settings.recorded.sightings import NO_FACE, UNNAMED, Sighting
from sim.settings.routines import Routine
from sim.streams import Stream

YEAR = 365


class Design:
    name = ""
    is_scripted = False  # whether each person's frames are fixed, and shown again and again
    is_one_day = False  # whether everyone is met at once, so that there is no development
    shares_frames = False  # whether runs can take those from one pool
    guests: list[str] = []  # the people whom it supplies, where a scenario names none
    step_ends: list[int] = []
    sightings: list[Sighting] = []  # those of a table that are lived, in their order
    hours_recorded: dict[int, float] = {}  # on each day, where only so much of it is lived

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
    nobody: tuple[str, ...] = (NO_FACE, UNNAMED)  # rows with these names are not lived

    def __init__(self, schedule: Schedule) -> None:
        rows = self.to_live(schedule.sightings)
        self.sightings = [own for own in schedule.scaled(rows) if own.person not in self.nobody]
        self.hours_recorded = {} if schedule.scale else schedule.hours_recorded(rows)
        self.guests = sorted({own.person for own in schedule.sightings} - {NO_FACE, UNNAMED})
        self.last_day = rows[-1].day

    def to_live(self, rows: list[Sighting]) -> list[Sighting]:
        return rows

    def days(self, duration: int | None) -> int:
        return duration or 1 + self.last_day

    def frames(self, days: int, a_minute: float) -> float:
        return sum(sighting.minutes for sighting in self.sightings) * a_minute


class RecordedTracks(Recorded):
    """The very tracks that `prepare` found. Whole recordings are held out, and never lived."""

    name, nobody = "tracks", (NO_FACE,)

    def __init__(self, schedule: Schedule, test_share: float, stream: Stream) -> None:
        self.tracks = [own for own in schedule.sightings if own.minutes]
        # A camera cuts one sitting into several files, so a day's recordings stay together.
        is_by_day = not schedule.test and self.tracks and self.tracks[0].day != self.tracks[-1].day
        self.sittings = {
            own.recording: f"day {own.day}" if is_by_day else own.recording
            for own in schedule.sightings
        }
        for name in set(schedule.test) - self.sittings.keys():
            problem = f"there is no recording '{name}'"
            raise UserError(f"{schedule.file}: {problem}. {suggest(name, self.sittings)}")
        people: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for own in (own for own in self.tracks if own.person != UNNAMED):
            people[own.person][self.sittings[own.recording]] += own.minutes
        among = {sitting for own in people.values() for sitting in own}
        held = schedule.test or clips_to_hold_out(people.values(), among, test_share, stream)
        self.held_out = {name for name, sitting in self.sittings.items() if sitting in held}
        if all(own.recording in self.held_out for own in self.tracks):
            raise UserError(f"{schedule.file}: no track is left to live, apart from any tests.")
        super().__init__(schedule)

    def to_live(self, rows: list[Sighting]) -> list[Sighting]:
        return [own for own in rows if own.recording not in self.held_out]

    def frames(self, days: int, a_minute: float) -> float:
        return 60 * TRACK_RATE * sum(own.minutes for own in self.tracks)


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
