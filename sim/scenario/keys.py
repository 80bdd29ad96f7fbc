"""Which keys the schema has at each place, so that a wrong one can be answered with them."""

from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from models.registry import REGISTRY, Kind
from models.settings import BrainSettings, EmbedderSettings, sections_of
from sim.probes import Probe
from sim.scenario.reading import Key
from sim.scenario.sampling import Source
from sim.scenario.schema import Scenario
from sim.settings.events import Event

STUDY_KEYS = (
    "extends",
    "sample",
    "arms",
    "sweep",
)  # they shape the study, and no single run has them
PARTS: dict[type, list[Kind]] = {BrainSettings: ["learning", "brain"], EmbedderSettings: ["loss"]}


def model_in(annotation: Any) -> type[BaseModel] | None:
    if get_origin(annotation) is None:
        is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
        return annotation if is_model else None
    return next(filter(None, map(model_in, get_args(annotation))), None)


def fields_of(model: type[BaseModel]) -> dict[str, Any]:
    """With a section for each registered part that belongs in it."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    kinds = [kind for holder, own in PARTS.items() if issubclass(model, holder) for kind in own]
    return fields | {n: FieldInfo(annotation=own) for n, (_, own) in sections_of(*kinds).items()}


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
                model = REGISTRY["probe" if model is Probe else "event"].get(str(kind), model)
    return [*(fields_of(model) if model else ()), *(() if key else STUDY_KEYS)]
