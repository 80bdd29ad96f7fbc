"""Read each infant's sightings from a schedule's table, and check that they can all be true."""

from collections import defaultdict
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from natsort import natsort_keygen

from sim.errors import UserError
from sim.files import read_bytes
from sim.settings.recorded.columns import Coding, coded_rows
from sim.settings.tables.cells import MOST_BYTES
from sim.settings.tables.dates import date_in, date_orders, time_of_day
from sim.settings.tables.numbers import minutes_in, number, unit_in
from sim.settings.tables.table import Row, is_missing
from sim.settings.units import MOST_DAYS, checked_name, spelling

MINUTES_A_DAY = 24 * 60
ROUNDING = 1 / 60  # minutes by which two times may differ and still be the same
UNNAMED = "(unnamed)"  # whoever a track shows, until somebody names it
NO_FACE = "no face"  # the name of a track that is to be left out
NO_NAME = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "-", ".", "?")


class Sighting(NamedTuple):
    day: int
    person: str
    minutes: float
    line: int = 0
    recording: str = ""
    time: int = 0  # of day at which the recording began, in seconds
    onset: float | None = None  # minutes into the recording
    length: float | None = None  # of the recording, in minutes
    track: str = ""  # its folder of crops
    size: float | None = None  # the face's height, as a share of the picture's
    frontal: float | None = None  # the share of its frames
    seconds: float = 0  # as it was recorded, before any scaling

    @property
    def content(self) -> tuple[object, ...]:
        """All that its row gives, wherever in the table that stands."""
        return (
            self.day,
            self.person,
            self.minutes,
            *filter(None, self._replace(line=0, seconds=0)[3:]),
        )


class Coded(NamedTuple):
    infants: dict[str, list[Sighting]]  # under "" if the table does not say whose they are
    roles: frozenset[str]  # of its columns
    uses_unit: bool  # whether `schedule.unit` decided any time


class Reader:
    def __init__(self, coding: Coding) -> None:
        self.coding, (self.table, self.roles) = coding, coded_rows(coding)
        self.births: dict[str, date] = {}  # each infant's, as its first row has it
        self.uses_unit = False
        self.units = {role: unit_in(self.table.header[own]) for role, own in self.roles.items()}
        self.units["minutes"] = self.units.get("minutes") or "minutes"
        self.orders = {
            role: date_orders(self.table.cells(self.roles[role]), earliest)
            for role, earliest in (("date", coding.birth), ("birth", None))
            if role in self.roles
        }

    def text(self, row: Row, role: str) -> str:
        return row[self.roles[role]] if role in self.roles else ""

    def amount(self, row: Row, role: str) -> float | None:
        if role not in self.roles or (role != "day" and is_missing(self.text(row, role))):
            return None
        return number(self.table.plain(row, self.roles[role]), role)

    def time(self, row: Row, role: str) -> float:
        text = self.table.plain(row, self.roles[role])
        own, given = self.units[role], self.coding.unit
        if own and given and own != given and role != "minutes":
            raise ValueError(f"the header of `{role}` says {own}, and `schedule.unit` says {given}")
        self.uses_unit = self.uses_unit or bool(given and not own and text.count(":") < 2)
        return minutes_in(text, role, own or given)

    def day(self, row: Row, infant: str) -> int:
        day = self.amount(row, "day") if self.coding.day is None else self.coding.day
        if day is not None and (day != int(day) or day > MOST_DAYS):
            raise ValueError(f"the day must be a whole number from 0 to {MOST_DAYS}")
        if "date" not in self.roles:
            return int(day or 0)
        today = date_in(self.text(row, "date"), self.orders["date"])
        births = {self.coding.birth, self.births.get(infant)}
        if self.text(row, "birth"):
            births.add(date_in(self.text(row, "birth"), self.orders["birth"]))
        if day is not None:
            births.add(today - timedelta(min(day, today.toordinal() - 1)))
        if not (known := sorted(filter(None, births))):
            raise ValueError(
                "dates need the date of birth. Add `birth: 2026-03-31` under `schedule`"
            )
        if known[1:]:
            advice = "Mend it, or name the column that is right, as in `columns: {date: date}`"
            raise ValueError(
                f"the days and dates put the birth both on {known[0]} and on {known[1]}. {advice}"
            )
        if today < (birth := self.births.setdefault(infant, known[0])):
            raise ValueError(f"{today} is before the birth on {birth}")
        if (today - birth).days > MOST_DAYS:
            raise ValueError(f"{today} is over {MOST_DAYS // 365} years after the birth")
        return (today - birth).days

    def face_time(self, row: Row) -> tuple[float, float | None]:
        """Its minutes, and its onset if it has one."""
        times: dict[str, float] = {
            role: self.time(row, role) for role in ("minutes", "duration") if role in self.roles
        }
        onset = None
        if self.roles.keys() >= {"onset", "offset"}:
            onset = self.time(row, "onset")
            times["offset"] = round(self.time(row, "offset") - onset, 9)
            if times["offset"] < 0:
                raise ValueError("the offset comes before the onset")
        minutes = [*times.values()][-1]
        # A column of minutes is often rounded, to as many decimals as it has.
        decimals = len(self.text(row, "minutes").replace(",", ".").partition(".")[2])
        slack = ROUNDING + 0.5 * 10**-decimals * (":" not in self.text(row, "minutes"))
        for role, own in times.items():
            if abs(own - minutes) > (slack if role == "minutes" else ROUNDING):
                raise ValueError(
                    f"`{role}` gives {own:g} minutes, and `{[*times][-1]}` gives {minutes:g}. Mend "
                    "it, or name the column that is right, as in `columns: {minutes: minutes}`"
                )
        if minutes > MINUTES_A_DAY:
            raise ValueError(f"{minutes:g} minutes is longer than a day")
        return minutes, onset

    def sighting(self, line: int, row: Row, infant: str) -> Sighting:
        day, (minutes, onset) = self.day(row, infant), self.face_time(row)
        person, track = self.text(row, "person"), self.text(row, "track")
        if track and (person in NO_NAME or person.lower() == "unknown"):
            person = UNNAMED
        elif person in NO_NAME:
            raise ValueError(f"{person!r} is no name. Say who this was, or remove the row")
        if spelling(person) == NO_FACE:
            person, minutes = NO_FACE, 0
        length = self.time(row, "length") if self.text(row, "length") else None
        when = self.text(row, "recording"), time_of_day(self.text(row, "date")), onset, length
        how = self.amount(row, "size"), self.amount(row, "frontal"), 60 * minutes
        return Sighting(day, checked_name(person), minutes, line, *when, track, *how)

    def read(self) -> Coded:
        infants: dict[str, list[Sighting]] = defaultdict(list)
        for line, row in self.table.rows.items():
            with self.table.at(line):
                if is_missing(infant := self.text(row, "infant")) and "infant" in self.roles:
                    raise ValueError("this row names no infant")
                infant = infant and checked_name(infant)
                infants[infant].append(self.sighting(line, row, infant))
        self.table.check()
        spelt: dict[str, str] = {}
        for name, sightings in infants.items():
            if spelt.setdefault(spelling(name), name) != name:
                both = f"'{spelt[spelling(name)]}' and '{name}'"
                raise UserError(f"{self.table.path}: the infants {both} differ only in spelling.")
            sightings[:] = in_order(sightings)
            self.check_together(sightings)
        self.table.check()
        return Coded(dict(infants), frozenset(self.roles), self.uses_unit)

    def check_together(self, sightings: list[Sighting]) -> None:
        minutes: dict[int, float] = defaultdict(float)
        last: dict[object, Sighting] = {}
        for own in sightings:
            with self.table.at(own.line):
                minutes[own.day] += own.minutes
                if minutes[own.day] > MINUTES_A_DAY >= minutes[own.day] - own.minutes:
                    raise ValueError(
                        f"day {own.day} has over {MINUTES_A_DAY:,} minutes in all. If the rows are "
                        "of several infants, say whose each is in a column `infant`"
                    )
                first = last.setdefault((own.day, own.recording, own.time), own)
                if first.length != own.length:
                    raise ValueError(
                        f"line {first.line} gives this recording another `length`. If they are "
                        "two, name each in a column `recording`"
                    )
                if own.onset is None or own.track or not own.minutes:
                    continue
                before = last.get(key := (own.day, own.recording, own.time, own.person))
                last[key] = own
                if before and (before.onset or 0) + before.minutes > own.onset + ROUNDING / 10:
                    raise ValueError(
                        f"this look at {own.person} overlaps that on line {before.line}. If they "
                        "are of two recordings or infants, add a column `recording` or `infant`"
                    )


def in_order(sightings: list[Sighting]) -> list[Sighting]:
    """That of time where onsets give it. The order of the rows never matters."""
    if sightings[0].onset is None:
        return sorted(sightings, key=lambda own: own[:4])
    natural = lru_cache(natsort_keygen())
    return sorted(sightings, key=lambda s: (s.day, s.time, natural(s.recording), s.onset, s[1:3]))


def read_schedule(coding: Coding) -> Coded:
    """A cohort's table is read once, and not once for each infant."""
    settings = coding.model_dump_json(include={*Coding.model_fields})
    return read_once(settings, hash(read_bytes(coding.file, MOST_BYTES)))


@lru_cache(maxsize=4)
def read_once(settings: str, contents: int) -> Coded:
    return Reader(Coding.model_validate_json(settings)).read()
