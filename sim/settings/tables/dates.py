"""Dates, in whichever order a table has their parts."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

ORDERS = {"day first": "%d %m %Y", "month first": "%m %d %Y", "year first": "%Y %m %d"}
NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d")
TIME = re.compile(
    r"[ T,]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)?(?: ?(?:Z|UTC|[-+][\d:]+))?$",
    re.IGNORECASE,
)
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b", re.IGNORECASE)


def readings(text: str) -> dict[str, date]:
    """The date that `text` is in each order that makes one."""
    return readings_of_day(TIME.sub("", text))


@lru_cache(maxsize=4096)
def readings_of_day(text: str) -> dict[str, date]:
    plain = " ".join(re.split(r"[-/.,\s]+", WEEKDAY.sub("", text))).strip()
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", plain)
    for form in (ORDERS["year first"], *NAMED_MONTHS, *map(short, NAMED_MONTHS[:-1])):
        with suppress(ValueError):
            return dict.fromkeys(ORDERS, datetime.strptime(plain, form).date())
    found = {}
    for order, long in ORDERS.items():
        for form in (long, short(long)):
            with suppress(ValueError):
                found[order] = datetime.strptime(plain, form).date()
    return found


def short(form: str) -> str:
    return form.replace("%Y", "%y")


def time_of_day(text: str) -> int:
    """In seconds, or 0 if a date has none."""
    if not (found := TIME.search(text)):
        return 0
    hours, minutes, seconds = (int(part or 0) for part in found.groups()[:3])
    hours = hours % 12 + 12 * (found[4].lower() == "p") if found[4] else hours
    return 3600 * hours + 60 * minutes + seconds


def date_orders(texts: Iterable[str], earliest: date | None = None) -> set[str]:
    """The orders in which all of a column's dates can be read. One 13th of a month settles it."""
    orders, found = set(ORDERS), [readings(text) for text in dict.fromkeys(texts)]
    for own in found:
        orders &= set(own) or orders
    if earliest:
        early = {order for own in found for order in own if own[order] < earliest}
        orders = orders - early or orders
    return orders


def date_in(text: str, orders: set[str]) -> date:
    dates = {day for order, day in readings(text).items() if order in orders}
    if not dates:
        raise ValueError(f"{text!r} is not a whole date like the others. Write it as 2026-03-31")
    if len(dates) > 1:
        choices = " or ".join(map(str, sorted(dates)))
        raise ValueError(f"{text!r} could be {choices}. Write it in that form")
    return dates.pop()
