"""When routines fall. Day 0 is birth, and a Monday."""

import math
from collections import Counter

from sim.settings.growth import waking_hours
from sim.settings.life import LifeSettings
from sim.settings.routines import Routine
from sim.settings.units import WEEKDAYS
from sim.streams import Stream


def may_fall_on(routine: Routine, day: int) -> bool:
    running = routine.start <= day and (routine.until is None or day < routine.until)
    running = running and (routine.cycle is None or routine.cycle.is_on(day - routine.start))
    return running and WEEKDAYS[day % 7] in (routine.days or WEEKDAYS)


def falls_on(routine: Routine, day: int, stream: Stream) -> bool:
    if not may_fall_on(routine, day):
        return False
    if routine.per_week is None:
        return True
    rng, days = stream.rng("week", day // 7), routine.days or WEEKDAYS
    order, times = rng.permutation(len(days)), int(routine.per_week + rng.random())
    return days.index(WEEKDAYS[day % 7]) in order[:times]


def most_occasions(routine: Routine, days: int) -> int:
    weeks = Counter(day // 7 for day in range(days) if may_fall_on(routine, day))
    return sum(min(count, math.ceil(routine.per_week or 7)) for count in weeks.values())


def busiest_day(scenario: LifeSettings) -> tuple[int, float, float]:
    """The day on which routines can most exceed waking: the day, their hours, and waking's."""
    routines = scenario.routines.values()
    # Waking only grows, so the worst day comes soon after the start of some routine.
    soon = 365 if any(routine.cycle for routine in routines) else 7
    days = sorted({d for r in routines for d in range(r.start, min(r.start + soon, scenario.days))})
    loads = [
        (d, sum(r.hours for r in routines if may_fall_on(r, d)), waking_hours(d)) for d in days
    ]
    return max(loads, key=lambda load: load[1] - load[2], default=(0, 0, 0))
