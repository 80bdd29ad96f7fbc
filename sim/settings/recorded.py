"""Read a recorded schedule: who was in view when, as a lab codes it in a spreadsheet."""

import re
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from sim.errors import UserError
from sim.settings.tables import number, table
from sim.settings.units import MOST_DAYS, checked_name

COLUMNS = ("person", "minutes"), ("day", "date")  # all of the first, and either of the others
MINUTES_A_DAY = 24 * 60
ORDERS = ("day first", "month first")
NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")


class Sighting(NamedTuple):
    day: int
    person: str
    minutes: float
    line: int


def has_dates(path: Path) -> bool:
    return "day" not in next(table(path, *COLUMNS))[1]


def read_schedule(path: Path, birth: date | None) -> list[Sighting]:
    rows = list(table(path, *COLUMNS))
    if not rows:
        raise UserError(f"{path}: there are no rows under the header.")
    sightings, problems = [], []
    orders = date_orders([row["date"] for _, row in rows if "day" not in row])
    for line, row in rows:
        try:
            day = number(row, "day") if "day" in row else days_old(row["date"], birth, orders)
            if day != int(day) or day > MOST_DAYS:
                raise ValueError(f"the day must be a whole number from 0 to {MOST_DAYS}")
            minutes = number(row, "minutes")
            if minutes > MINUTES_A_DAY:
                raise ValueError(f"{minutes:g} minutes is longer than a day")
            sightings.append(Sighting(int(day), checked_name(row["person"]), minutes, line))
        except ValueError as error:
            problems.append(f"{path}, line {line}: {error}.")
    if problems:
        raise UserError("\n".join(problems[:10]))
    return sightings


def readings(text: str) -> dict[str, date]:
    """The date that `text` is in each order of day and month that makes one."""
    found: dict[str, date] = {}
    match = re.fullmatch(r"(\d+)[-/.] ?(\d+)[-/.] ?(\d+)([ T]\d+:\d\d.*)?", text)
    if not match:
        for form in NAMED_MONTHS:
            with suppress(ValueError):
                day = datetime.strptime(re.sub(r"[-/., ]+", " ", text), form).date()
                return dict.fromkeys(ORDERS, day)
        return found
    a, b, c = map(int, match.groups()[:3])
    year = c + 2000 if len(match[3]) == 2 else c
    day_first, month_first = (
        ((a, b, c),) * 2 if len(match[1]) == 4 else ((year, b, a), (year, a, b))
    )
    for order, parts in zip(ORDERS, (day_first, month_first), strict=True):
        with suppress(ValueError, OverflowError):
            found[order] = date(*parts)
    return found


def date_orders(texts: list[str]) -> set[str]:
    """The orders in which all of a file's dates can be read. One 13th of a month settles it."""
    orders = set(ORDERS)
    for text in set(texts):
        orders &= set(readings(text)) or orders
    return orders


def days_old(text: str, birth: date | None, orders: set[str]) -> int:
    dates = {day for order, day in readings(text).items() if order in orders}
    if not dates:
        raise ValueError(f"{text!r} is not a date like the others. Write it as 2026-03-31")
    if len(dates) > 1:
        raise ValueError(f"{text!r} could be {min(dates)} or {max(dates)}. Write it in that form")
    if birth is None:
        raise ValueError("dates need the date of birth. Add `birth: 2026-03-31` under `schedule`")
    if (day := dates.pop()) < birth:
        raise ValueError(f"{day} is before the birth on {birth}")
    return (day - birth).days
