"""What makes two studies the same one. The version of the model is recorded apart from it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from models.fingerprints import digest
from models.registry import REGISTRY, Kind, is_users, names, users_own
from models.settings import BrainSettings
from sim.plugins import contents
from sim.results.migrations import DEFAULTS_OF_FORMAT_1, GAIN_OF_FORMAT_1
from sim.scenario.expansion import Study
from sim.scenario.meaning import meaning
from sim.scenario.schema import Scenario
from sim.world.gaze import GAIN


def identity(study: Study, inputs: list[str]) -> str:
    """The same for the same settings, code and contents of input files, wherever those lie."""
    return digest([settings_of(study), own_code(study), inputs])


def settings_of(study: Study, meant: Callable[[Scenario], Any] = meaning) -> str:
    runs = [[variant.arm, variant.swept, meant(variant.scenario)] for variant in study.variants]
    return digest(
        json.dumps(
            [runs, sorted(study.sample.plain().items())],
            default=lambda value: "" if isinstance(value, Path) else str(value),
        )
    )


def meaning_in_format_1(scenario: Scenario) -> dict[str, Any]:
    """Here a default of that time counts as the present one, as a file that omits it now gets."""
    parts = {}
    for name, defaults in DEFAULTS_OF_FORMAT_1.items():
        own, present = getattr(scenario.brain, name), getattr(BrainSettings(), name)
        unset = (key for key, value in defaults.items() if getattr(own, key) == value)
        parts[name] = own.model_copy(update={key: getattr(present, key) for key in unset})
    probes = {
        name: probe.model_copy(update={"gain": GAIN})
        for name, probe in scenario.probes.items()
        if getattr(probe, "gain", None) == GAIN_OF_FORMAT_1
    }
    changed = {"brain": scenario.brain.model_copy(update=parts), "probes": scenario.probes | probes}
    return meaning(scenario.model_copy(update=changed))


def own_code(study: Study) -> list[str]:
    """That of the user's own parts, so that an edited probe never returns the old one's results."""
    named: set[tuple[Kind, str | None]] = set()
    for scenario in (variant.scenario for variant in study.variants):
        brain = scenario.brain
        named |= {("backbone", brain.embedder.backbone), ("loss", brain.embedder.loss)}
        named |= {("learning", brain.learning), ("brain", brain.type)}
        named |= {("person", person.agent) for person in scenario.people.values()}
    # A sample may draw a part that no variant has as it is written.
    drawn = json.dumps(study.sample.plain(), default=str)
    named |= {
        (kind, name) for kind in REGISTRY for name in names(kind) if json.dumps(name) in drawn
    }
    parts = {users_own(kind, name) for kind, name in named}
    for scenario in (variant.scenario for variant in study.variants):  # these carry their classes
        parts.update(map(type, [*scenario.probes.values(), *scenario.events.values()]))
    return sorted(digest(contents(part)) for part in parts if part and is_users(part))
