"""What a life's infant and people did, in sentences for a report's methods."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from models.settings import Settings
from sim.errors import listing
from sim.settings.life import LifeSettings

WORDS = {
    "faces": "the share of the face time on offer that the infant took",
    "eyes": "the share of the infant's fixations that fell on the eyes and not the mouth",
    "prefers": "the infant's preference among the faces present",
    "naps": "the number of naps a day",
    "effort": "the factor on learning in sleep",
    "replay": "the share of training frames that were recalled",
}


def describe_behaviour(scenario: LifeSettings) -> str:
    """Whatever differs from an infant who takes all, never naps and is not answered."""
    said = list(from_birth(scenario))
    for event in scenario.events.values():
        changes = [*changed(event.attention), *changed(event.sleep)]
        for key, value in (
            ("responsiveness", event.responsiveness),
            ("expression", event.view.expression),
        ):
            changes += [] if value is None else [of_people(key, event.changes, value)]
        if changes and event.at < scenario.days:
            until = f" to {event.at + event.length - 1}" if event.length else ""
            said.append(f"from day {event.at}{until}, {listing(changes)}")
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in said)


def from_birth(scenario: LifeSettings) -> Iterator[str]:
    yield from changed(scenario.attention)
    yield from changed(scenario.sleep)
    alike = defaultdict(list)
    for name, person in scenario.people.items():
        if person.responsiveness and scenario.routines:
            alike[person.responsiveness].append(name)
    yield from (of_people("responsiveness", names, value) for value, names in alike.items())
    for name, routine in scenario.routines.items():
        if (value := routine.view.expression) is not None:
            yield f"in the routine '{name}', the factor on expression was {in_words(value)}"


def changed(section: Settings | None) -> Iterator[str]:
    if section is None:
        return
    for key, value in section:
        if value != type(section).model_fields[key].default:
            yield f"{WORDS[key]} was {in_words(value)}"


def of_people(key: str, names: list[str], value: Any) -> str:
    what = "factor on the expression" if key == "expression" else key
    return f"the {what} of {listing(names)} was {in_words(value)}"


def in_words(value: Any) -> str:
    if isinstance(value, tuple):
        return listing(f"{own:g} on day {day}" for day, own in value) + ", in straight lines"
    return f"'{value}'" if isinstance(value, str) else f"{value:g}"
