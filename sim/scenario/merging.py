"""Lay one set of settings over another: maps merge, lists replace and null deletes."""

import os
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from sim.errors import UserError, suggest
from sim.scenario.keys import settings_at
from sim.scenario.presets import PRESETS
from sim.scenario.reading import Document, Key
from sim.scenario.schema import Scenario
from sim.settings.units import as_written


def split(name: str) -> Key:
    """A dotted key as its parts. A swept or sampled key stays whole, as a name in its section."""
    first, *rest = name.split(".")
    if first in ("sweep", "sample") and rest and rest[0] in Scenario.model_fields:
        return first, ".".join(rest)
    return first, *rest


def merge(base: Document, *layers: Document) -> Document:
    """Apply `layers` in order, after any preset that one of them names."""
    merged = Document(deepcopy(base.data), {(): layers[0].origin(())} | base.origins)
    merged.duplicates = [twice for each in (base, *layers) for twice in each.duplicates]
    changes = [
        (layer, *leaf)
        for layer in layers
        for name in layer.data
        for leaf in leaves(layer, split(name), (name,))
    ]
    for layer, key, value, source in changes:
        if key == ("brain", "preset") and str(value or "default") in PRESETS:
            for name, setting in PRESETS[value or "default"].items():
                put(merged, split(name), setting)
                merged.origins[split(name)] = layer.origin(source)
    for layer, key, value, source in changes:
        origin = layer.origin(source)
        if value is None and not is_deferred(key) and (wrong := unknown_key(merged, key)):
            raise UserError(f"{origin}: {'.'.join(map(str, key))}: {wrong}")
        if key == ("duration",) and base.data:
            merged.data["cut_short"] = True
        if put(merged, key, anchored(key, value, origin.folder)):
            merged.origins[key] = origin
        for depth in range(1, len(key)):
            merged.origins.setdefault(key[:depth], origin)
        if isinstance(value, list):
            # Each item has its own line. Those of a longer list before it are never looked up.
            merged.origins |= {key + k: layer.origin(source + k) for k in items_of(value)}
    return merged


def leaves(layer: Document, key: Key, source: Key) -> Iterator[tuple[Key, Any, Key]]:
    """Each single change under `source`: the key that it sets, its value and where it stands."""
    value = layer.data
    for step in source:
        value = value[step]
    yield key, {} if isinstance(value, dict) else value, source
    if isinstance(value, dict):
        for name in value:
            yield from leaves(layer, (*key, name), (*source, name))


def items_of(value: Any) -> Iterator[Key]:
    for index, item in enumerate(value if isinstance(value, list) else ()):
        yield (index,)
        yield from ((index, *inner) for inner in items_of(item))


def is_deferred(key: Key) -> bool:
    """Whether a key lies inside an arm's or a sweep's own overrides, which apply later."""
    return (key[0] == "arms" and len(key) > 2) or (key[0] == "sweep" and len(key) > 3)


def put(document: Document, key: Key, value: Any) -> bool:
    """Returns whether the value was set. An empty map leaves a map that is there as it is."""
    deletes, holder = value is None and not is_deferred(key), document.data
    for step in key[:-1]:
        if not isinstance(holder.get(step), dict):
            if deletes:
                return False
            holder[step] = {}
        holder = holder[step]
    if deletes:
        holder.pop(key[-1], None)
    if deletes or (value == {} and isinstance(holder.get(key[-1]), dict)):
        return False
    holder[key[-1]] = deepcopy(value)
    return True


def unknown_key(document: Document, key: Key) -> str:
    """Why `key` cannot be deleted, if so. A misspelt deletion must not pass as doing nothing."""
    holder = document.data
    for depth, step in enumerate(key):
        valid = [*holder, *settings_at(document.data, key[:depth])]
        if step not in valid:
            return f"there is no '{step}' to delete. {suggest(step, dict.fromkeys(valid))}"
        holder = holder[step] if isinstance(holder.get(step), dict) else {}
    return ""


def anchored(key: Key, value: Any, folder: Path) -> Any:
    """Paths made absolute, from the folder of whatever named them."""
    match [part for step in key for part in str(step).split(".")]:
        case ["sample", *setting, "choice"]:
            return anchored(tuple(setting), value, folder)
        case [*_, "reference", "scenario"] if str(value).endswith((".yaml", ".yml")):
            return anchored(("reference", "weights"), value, folder)
        case (
            [*_, "faces", "photos" | "labels"]
            | [*_, "schedule", "file"]
            | ["sample", *_, "file"]
            | [*_, "reference", "weights"]
            | [*_, "probes", _, "path" | "pairs"]
            | [*_, "probes", _, "stimuli" | "against", "path"]
        ):
            if isinstance(value, list):
                return [anchored(key, item, folder) for item in value]
            if isinstance(value, str | int | float):
                return Path(os.path.abspath(folder / os.path.expanduser(str(as_written(value)))))
    return value
