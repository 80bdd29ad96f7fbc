"""Check settings against their schema, and word each mistake for the person who made it."""

import re
from copy import deepcopy
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sim.errors import UserError, suggest
from sim.scenario.checks import Finding, late_mistakes, mistakes, unknown_people
from sim.scenario.keys import settings_at
from sim.scenario.reading import Document, Key
from sim.scenario.schema import Scenario

STAND_INS = {"hours": 1, "at": 0}  # for required settings, while the rest is being checked
ROUNDS = 4


def validate[Model: BaseModel](document: Document, model: type[Model], under: Key = ()) -> Model:
    try:
        return model.model_validate(document.part(under).data if under else document.data)
    except ValidationError as failure:
        problems = (document.problem(*explain(document, e, under)) for e in failure.errors())
        raise UserError("\n".join(dict.fromkeys(problems))) from None


def whole_scenario(document: Document) -> Scenario:
    """Raises UserError with every mistake that can be found, of whatever kind."""
    try:
        scenario = validate(document, Scenario)
        problems = [document.problem(*found) for found in mistakes(scenario)]
    except UserError as error:
        problems = [str(error), *(document.problem(*found) for found in further(document.data))]
    if problems:
        raise UserError("\n".join(problems))
    return scenario


def further(data: dict[str, Any]) -> list[Finding]:
    """The unknown people and late events in whatever is left once the faulty settings are out."""
    left, dropped = deepcopy(data), set[str]()
    for _ in range(ROUNDS):
        try:
            scenario = Scenario.model_validate(left)
            # Without its people or its length, everybody would be unknown and anything late.
            knows_people = not dropped & {"people", "protocol", "schedule"} and scenario.cast
            found = list(unknown_people(scenario)) if knows_people else []
            is_timed = not dropped & {"duration", "protocol", "schedule"}
            return [*found, *(late_mistakes(scenario) if is_timed else ())]
        except ValidationError as failure:
            dropped.update(take_out(left, error) for error in failure.errors())
        except UserError:
            break
    return []


def take_out(data: dict[str, Any], error: ErrorDetails) -> str:
    """Remove the setting at fault. Returns its section, if the loss could mislead other checks."""
    holder: Any = data
    path: list[Any] = []
    for step in error["loc"]:
        inner = holder[path[-1]] if path else data
        if not isinstance(inner, dict) or step not in inner:
            break
        holder, path = inner, [*path, step]
    if not path:
        return ""
    entry, wanted = holder[path[-1]], error["loc"][-1]
    if isinstance(entry, dict) and error["type"] == "missing" and wanted in STAND_INS:
        entry[wanted] = STAND_INS[str(wanted)]
    elif path[:-1] == ["people"]:
        holder[path[-1]] = {}
    elif path[:-1] == ["events"] and isinstance(entry, dict) and "freeze" not in entry:
        entry["freeze"] = "memory"  # so that it still does something
    elif (
        len(path) == len(error["loc"]) or error["type"] == "missing" or not isinstance(entry, dict)
    ):
        del holder[path[-1]]
    is_harmless = path[0] == "people" and len(path) > 1 and path[-1] not in ("count", "stay")
    return "" if is_harmless else str(path[0])


def explain(document: Document, error: ErrorDetails, under: Key) -> Finding:
    key = under + tuple(step for step in error["loc"] if step != "[key]")
    kind, given = error["type"], error["input"]
    if kind == "extra_forbidden":
        return (
            key,
            f"there is no such key. {suggest(key[-1], settings_at(document.data, key[:-1]))}",
        )
    if kind == "missing":
        return key, f"this is missing. Add `{key[-1]}:` and a value"
    if given == {} and kind != "value_error":
        return key, "this needs a value"
    if kind == "literal_error":
        choices = re.findall(r"'(.*?)'", error["ctx"]["expected"])
        return key, f"{given!r} is not allowed. {suggest(given, choices)}"
    if kind in ("dict_type", "model_type"):
        example = next(iter(settings_at(document.data, key)), "name")
        return key, f"this needs keys with values, as in {{{example}: ...}}, and not {given!r}"
    if kind == "value_error":
        return key, str(error["ctx"]["error"])
    return key, f"{error['msg'].replace('Input', 'this', 1)}, not {given!r}"
