"""What makes two studies the same one."""

import json
from pathlib import Path

from models.backbones import OWN
from models.fingerprints import digest
from sim.plugins import code_of
from sim.scenario.expansion import Study
from sim.scenario.people import AGENTS

NOT_THE_STUDY = ("repeats", "fewer_repeats", "slurm", "figure")


def identity(study: Study, inputs: list[str]) -> str:
    """The same for the same settings and the same contents of input files, wherever those lie."""
    runs = [
        [v.arm, v.swept, {k: s for k, s in v.scenario.plain().items() if k not in NOT_THE_STUDY}]
        for v in study.variants
    ]
    text = json.dumps(
        [runs, study.sample.plain(), own_code(study)],
        default=lambda value: "" if isinstance(value, Path) else str(value),
    )
    return digest([text, inputs])


def own_code(study: Study) -> list[object]:
    """That of the user's own parts, so that an edited probe never returns the old one's results."""
    parts: dict[object, None] = {}
    for scenario in (variant.scenario for variant in study.variants):
        parts |= dict.fromkeys(map(type, [*scenario.probes.values(), *scenario.events.values()]))
        parts |= dict.fromkeys(
            AGENTS.get(person.agent or "") for person in scenario.people.values()
        )
        parts[OWN.get(scenario.brain.embedder.backbone)] = None
    own = (part for part in parts if part and not part.__module__.startswith("sim."))
    return [list(code_of(part, part.__module__, set())) for part in own]
