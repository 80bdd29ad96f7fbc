"""A scenario's settings by their meaning: however they were spelt, and whichever are defaults."""

from collections.abc import Container
from typing import Any

from pydantic import BaseModel

from sim.scenario.reading import Key
from sim.scenario.schema import Scenario
from sim.settings.units import WEEKDAYS

# How a study is shown, checked or shared out. None changes what a run does.
NOT_THE_RUN: set[Key] = {
    *(("title",), ("question",), ("figure",), ("cut_short",), ("routines_overlap",)),
    *(("repeats",), ("fewer_repeats",), ("slurm",)),
    ("brain", "preset"),  # what it stands for is among the other settings
}
ORDERED: set[Key] = {("people",), ("routines",), ("events",)}  # other maps mean the same in any


def meaning(scenario: Scenario, without: Container[Key] = ()) -> dict[str, Any]:
    """Only what differs from the defaults, so that a new setting leaves every study as it was."""
    routines = {
        name: routine.model_copy(update={"days": None}) if routine.days == [*WEEKDAYS] else routine
        for name, routine in scenario.routines.items()
    }
    probes = {
        name: probe.model_copy(update={"at": sorted(set(probe.at))})
        for name, probe in scenario.probes.items()
    }
    spelt_one_way = {"duration": scenario.days, "fixed": sorted(set(scenario.fixed))}
    spelt_one_way |= {"routines": routines, "probes": probes}
    spelt_one_way["save_brains"] = sorted(set(scenario.save_brains))
    return changes(scenario.model_copy(update=spelt_one_way), (), without)


def changes(value: Any, key: Key = (), without: Container[Key] = ()) -> Any:
    """A setting as plain values, with the defaults left out of every part."""
    if isinstance(value, BaseModel):
        found = {}
        for name, field in sorted(type(value).model_fields.items()):
            inner = (*key, field.alias or name)
            if inner not in without and inner not in NOT_THE_RUN:
                own = changes(getattr(value, name), inner, without)
                # A probe's class has its own type as the default.
                if own != changes(field.default, inner) or (name == "type" and own):
                    found[inner[-1]] = own
        return found
    if isinstance(value, dict):
        names = [name for name in value if (*key, name) not in without]
        entries = [[name, changes(value[name], (*key, name), without)] for name in names]
        return entries if key in ORDERED else sorted(entries, key=lambda entry: str(entry[0]))
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return [changes(item) for item in value] if isinstance(value, list | tuple) else value
