"""Write docs/settings.md and the editors' JSON Schema: python tools/write_reference.py"""

import json
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from models.registry import BUNDLED, is_users
from models.settings import NameOf
from sim.probes import PROBES, Probe
from sim.scenario.keys import PARTS, fields_of, model_in
from sim.scenario.sampling import Source
from sim.scenario.schema import Scenario
from sim.settings.looks import Look, Viewing
from sim.settings.units import Unit

ROOT = Path(__file__).parent.parent
INTRODUCTION = """\
# Settings

Every key of a scenario. [Scenarios](scenarios.md) explains how they fit together, and has
`extends`, `arms` and `sweep`. A *time* is written as `10 days`, `2 weeks`, `6 months` or `1 year`;
a bare number, as in the defaults here, is days. A *curve* is one number, or [age, value] pairs.

`python tools/write_reference.py` makes this page from the schema.
"""
SHARED: dict[Any, str] = {Look: "look", Viewing: "view"}  # they stand once, at the end
TYPES = {bool: "true or false", int: "whole number", float: "number", str: "text"}
TYPES |= {Path: "path", date: "date"}
BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
STUDY_KEYS = {
    "extends": "A scenario file or a bundled name, whose settings this file changes.",
    "arms": "Named sets of overrides, such as naive: {brain.learning: naive}.",
    "sweep": "A dotted key and its values, or a label and named sets of overrides.",
}


def parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for part in get_args(annotation):
        yield from parts(part)


def choices(field: FieldInfo) -> list[str]:
    if get_origin(field.annotation) is dict:
        return []
    for rule in field.metadata:
        if isinstance(check := getattr(rule, "func", None), NameOf):
            return list(BUNDLED.get(check.kind, ()))
    return [c for p in parts(field.annotation) if get_origin(p) is Literal for c in get_args(p)]


def takes(field: FieldInfo) -> str:
    """A setting's unit or type and its bounds, or else its choices."""
    within = [*field.metadata, *parts(field.annotation)]
    kinds = [part.name for part in within if isinstance(part, Unit)]
    kinds += [TYPES[part] for part in within if isinstance(part, type) and part in TYPES]
    bounds = [
        f"{sign} {getattr(rule, key):,g}"
        for rule in field.metadata
        for key, sign in BOUNDS.items()
        if hasattr(rule, key)
    ]
    words = [" ".join([kind, " and ".join(bounds)]).strip() for kind in kinds[:1]]
    shape = {list: "one or a list: ", tuple: "two: "}
    start = next((shape[get_origin(p)] for p in within if get_origin(p) in shape), "")
    if get_origin(field.annotation) is dict:
        return "names with values"
    start *= not any(kind.startswith("curve") for kind in kinds)
    if start.startswith("one") and any(get_origin(part) is tuple for part in within):
        return "a list of lists"
    return start + ", ".join([*words, *(f"`{choice}`" for choice in choices(field))])


def default(field: FieldInfo) -> str:
    if field.is_required() or field.default in (None, "", [], {}):
        return "required" * field.is_required()
    return "`" + json.dumps(field.default).replace('"', "") + "`"


def meaning(field: FieldInfo) -> str:
    return re.sub(r"\s+", " ", field.description or "")


def is_common(name: str, field: FieldInfo) -> bool:
    """Whether every probe has this setting, with the same default."""
    common = Probe.model_fields
    return name in common and (name == "type" or field.default == common[name].default)


def sections(model: type[BaseModel], above: str) -> Iterator[str]:
    rows, inner = [], []
    for name, field in fields_of(model).items():
        if model is not Probe and issubclass(model, Probe) and is_common(name, field):
            continue
        if (nested := model_in(field.annotation)) in SHARED:
            rows.append(f"| `{name}` | [{SHARED[nested]}](#{SHARED[nested]}) | | |\n")
        elif nested:
            is_named = get_origin(field.annotation) is dict
            start = f"{above}: " if above.startswith("A probe") else above
            inner.append((nested, start + name + (".NAME." if is_named else ".")))
        else:
            usual = default(field) * (name != "type")
            rows.append(f"| `{name}` | {takes(field)} | {usual} | {meaning(field)} |\n")
    yield f"\n## {above.rstrip('.') or 'Top level'}\n\n"
    yield "| Key | Takes | Default | Meaning |\n|---|---|---|---|\n"
    yield from rows
    for nested, key in inner:
        yield from sections(nested, key)
        for kind, probe in built_in_probes().items() if nested is Probe else ():
            yield from sections(probe, f"A probe of type {kind}")


def built_in_probes() -> dict[str, type[Probe]]:
    return {kind: p for kind, p in sorted(PROBES.items()) if not is_users(p)}


def reference() -> str:
    models = {Scenario: "", Source: "sample.KEY.", **SHARED}
    return INTRODUCTION + "".join(line for pair in models.items() for line in sections(*pair))


def json_schema() -> str:
    """It completes keys and choices, and marks unknown keys. Values are for `check` to judge,
    because people may type them in more ways than a schema can say."""
    definitions: dict[str, Any] = {}

    def refer(model: type[BaseModel]) -> dict[str, Any]:
        if model.__name__ not in definitions:
            keys = {name: setting(field) for name, field in fields_of(model).items()}
            # A user's own loss or brain may have a section here, under a name of its own.
            others = {"type": "object"} if issubclass(model, tuple(PARTS)) else False
            definitions[model.__name__] = {"properties": keys, "additionalProperties": others}
        return {"$ref": f"#/definitions/{model.__name__}"}

    def setting(field: FieldInfo) -> dict[str, Any]:
        nested = model_in(field.annotation)
        if nested is Probe:
            return probes()
        if nested and get_origin(field.annotation) is dict:
            # A `type` is the user's own, and has keys of its own.
            return {"additionalProperties": {"if": {"required": ["type"]}, "else": refer(nested)}}
        if nested:
            return refer(nested)
        facts = [
            meaning(field),
            f"Takes: {takes(field)}.",
            default(field) and f"Default: {default(field)}.",
        ]
        values = [True, False] if bool in parts(field.annotation) else choices(field)
        about = {"description": " ".join(filter(None, facts))}
        return about | ({"anyOf": [{"enum": values}, {}]} if values else {})

    def probes() -> dict[str, Any]:
        kinds = {kind: refer(probe) for kind, probe in built_in_probes().items()}
        by_type = [
            {"if": {"required": ["type"], "properties": {"type": {"const": kind}}}, "then": probe}
            for kind, probe in kinds.items()
        ]
        named = {"properties": {"type": {"anyOf": [{"enum": [*kinds]}, {}]}}, "allOf": by_type}
        definitions["AnyProbe"] = named
        any_probe = {"$ref": "#/definitions/AnyProbe"}
        return {
            "properties": {
                kind: {"if": {"required": ["type"]}, "then": any_probe, "else": probe}
                for kind, probe in kinds.items()
            },
            "additionalProperties": any_probe,
        }

    refer(Scenario)
    top = definitions["Scenario"] | {"patternProperties": {r"\.|^x-": {}}}
    definitions["Scenario"] = top
    top["properties"] |= {key: {"description": words} for key, words in STUDY_KEYS.items()}
    top["properties"]["arms"]["additionalProperties"] = refer(Scenario)
    top["properties"]["sample"] = {"additionalProperties": refer(Source)}
    header = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A First Faces scenario",
    }
    whole = header | {"allOf": [refer(Scenario)], "definitions": definitions}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"


FILES = {"docs/settings.md": reference, "scenarios/scenario.schema.json": json_schema}

if __name__ == "__main__":
    for file, text in FILES.items():
        (ROOT / file).write_text(text(), encoding="utf-8")
