"""Which keys the schema has at each place, so that a wrong one can be answered with them."""

from typing import Any, get_args, get_origin

from pydantic import BaseModel

from sim.probes import PROBES, Probe
from sim.scenario.reading import Key
from sim.scenario.sampling import Source
from sim.scenario.schema import Scenario
from sim.settings.events import EVENTS, Event

STUDY_KEYS = (
    "extends",
    "sample",
    "arms",
    "sweep",
)  # they shape the study, and no single run has them


def model_in(annotation: Any) -> type[BaseModel] | None:
    if get_origin(annotation) is None:
        is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
        return annotation if is_model else None
    return next(filter(None, map(model_in, get_args(annotation))), None)


def fields_of(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field for name, field in model.model_fields.items()}


def settings_at(data: dict[str, Any], key: Key) -> list[str]:
    """The settings that belong under `key`; none where users choose the names."""
    model: type[BaseModel] | None = Scenario
    steps = list(key)
    if steps[:1] == ["sample"] and steps[1:]:
        model, steps = Source, steps[2:]
    while steps and model:
        field = fields_of(model).get(str(steps.pop(0)))
        model = model_in(field.annotation) if field else None
        if field and get_origin(field.annotation) is dict:
            if not steps:
                return []
            name = steps.pop(0)
            if model in (Probe, Event):
                written = data[str(key[0])].get(name)
                kind = written.get("type", name) if isinstance(written, dict) else name
                model = (PROBES if model is Probe else EVENTS).get(str(kind), model)
    return [*(fields_of(model) if model else ()), *(() if key else STUDY_KEYS)]
