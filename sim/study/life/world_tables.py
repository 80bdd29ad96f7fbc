"""The rows that a world leaves in each table, with or without a brain."""

from collections.abc import Iterator
from typing import Any

from sim.faces.source import FaceSource
from sim.settings.life import LifeSettings
from sim.world.agents import INFANT
from sim.world.model import World

# What each of an event's actions is called, and its undoing.
CHANGES = {
    "leaves": ("leaves", "returns"),
    "arrives": ("arrives", "leaves"),
    "returns": ("returns", "leaves"),
    "changes": ("changes look", "changes back"),
    "freeze": ("freezes", "unfreezes"),
    "unfreeze": ("unfreezes", "freezes"),
    "deprivation": ("is lost", "returns"),
    "attention": ("changes", "changes back"),
    "sleep": ("changes", "changes back"),
    "type": ("starts", "ends"),
}
SUBJECTS = {"deprivation": "sight", "attention": "attention", "sleep": "sleep"}

Table = list[dict[str, Any]]


def world_tables(world: World, faces: FaceSource) -> dict[str, Table]:
    scenario, recorded = world.scenario, world.scenario.design.hours_recorded
    return {
        "encounters": [
            {
                "day": met.day,
                "person": met.person,
                "place": met.place,
                "minutes": met.minutes,
                "offered_minutes": met.offered_minutes,
                "face_minutes": met.face_minutes,
                "distance": None if scenario.faces.photos else met.view.distance,
                "frames": met.frames,
                "expression": None if scenario.faces.photos else met.view.expression,
                "tie": met.tie,
            }
            | ({"hours_recorded": recorded[met.day]} if recorded else {})
            for met in world.encounters
        ],
        "people": list(people(world, faces)),
        "ties": [
            {"person": a, "other": b, "strength": strength}
            for a, b, strength in world.network.edges(scenario.cast, data="strength")
            if b != INFANT
        ],
        "events": list(events(scenario)),
    }


def people(world: World, faces: FaceSource) -> Iterator[dict[str, Any]]:
    design, frames = world.scenario.design, world.infant.frames_seen
    first: dict[str, int] = {}
    for met in world.encounters:
        first.setdefault(met.person, met.day)
    for number, (name, person) in enumerate(world.scenario.cast.items()):
        row: dict[str, Any] = {"person": name, "first_met": first.get(name), "frames": frames[name]}
        row |= design.role(number)
        yield row | {"sex": person.sex, "age": person.age} | faces.describe(name)


def events(scenario: LifeSettings) -> Iterator[dict[str, Any]]:
    """`person` is who or what each change happens to: somebody, a part of the brain, sight,
    attention, sleep, or an event of the user's own."""
    for name, event in scenario.events.items():
        for action, words in CHANGES.items():
            subjects = getattr(event, action) or []
            if subjects and not isinstance(subjects, list):
                subjects = [SUBJECTS.get(action, name)]
            if action == "changes" and event.responsiveness is not None:
                words = ("changes", "changes back")
            days = [event.at, *([event.at + event.length] if event.length else [])]
            for day, change in zip(days, words, strict=False):
                for subject in scenario.members(subjects) if day < scenario.days else ():
                    yield {"day": day, "event": name, "person": subject, "change": change}
