"""What makes two studies the same one. The version of the model is recorded apart from it."""

import json
from pathlib import Path

from models.backbones import OWN
from models.fingerprints import digest
from sim.plugins import contents
from sim.probes import PROBES
from sim.scenario.expansion import Study
from sim.scenario.meaning import meaning
from sim.settings.events import EVENTS
from sim.settings.people import AGENTS


def identity(study: Study, inputs: list[str]) -> str:
    """The same for the same settings, code and contents of input files, wherever those lie."""
    return digest([settings_of(study), own_code(study), inputs])


def settings_of(study: Study) -> str:
    runs = [[variant.arm, variant.swept, meaning(variant.scenario)] for variant in study.variants]
    return digest(
        json.dumps(
            [runs, sorted(study.sample.plain().items())],
            default=lambda value: "" if isinstance(value, Path) else str(value),
        )
    )


def own_code(study: Study) -> list[str]:
    """That of the user's own parts, so that an edited probe never returns the old one's results."""
    parts: set[object] = set()
    for scenario in (variant.scenario for variant in study.variants):
        parts.update(map(type, [*scenario.probes.values(), *scenario.events.values()]))
        parts.update(AGENTS.get(person.agent or "") for person in scenario.people.values())
        parts.add(OWN.get(scenario.brain.embedder.backbone))
    # A sample may draw a part that no variant has as it is written.
    drawn = json.dumps(study.sample.plain(), default=str)
    for registry in (PROBES, EVENTS, AGENTS, OWN):
        parts.update(part for name, part in registry.items() if json.dumps(name) in drawn)
    own = (part for part in parts if part and not part.__module__.startswith("sim."))
    return sorted(digest(contents(part)) for part in own)
