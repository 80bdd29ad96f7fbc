"""First Faces: a simulator of how infants learn faces.

study = sim.load("headcam", ["duration=3 months"])
results = sim.run(study)
results.plot("recognition")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from models.backbones import backbone
    from sim.errors import UserError
    from sim.probes.base import Probe, Row
    from sim.report.results import Results, open_study
    from sim.scenario.events import Event
    from sim.scenario.loading import load
    from sim.scenario.looks import Look
    from sim.study.conduct import RunsFailed, run
    from sim.world.agents import Person
    from sim.world.model import World

__version__ = "0.2.0.dev0"
# It rises whenever the same settings would give other numbers. tests/test_model_version.py checks.
MODEL_VERSION = 2
__all__ = [
    "Event",
    "Look",
    "Person",
    "Probe",
    "Results",
    "Row",
    "RunsFailed",
    "UserError",
    "World",
    "backbone",
    "load",
    "open_study",
    "run",
]

# Imported on first use, so that `check` and `--help` start quickly.
HOMES = {
    "Event": "sim.scenario.events",
    "Look": "sim.scenario.looks",
    "Person": "sim.world.agents",
    "Probe": "sim.probes.base",
    "Results": "sim.report.results",
    "Row": "sim.probes.base",
    "RunsFailed": "sim.study.conduct",
    "UserError": "sim.errors",
    "World": "sim.world.model",
    "backbone": "models.backbones",
    "load": "sim.scenario.loading",
    "open_study": "sim.report.results",
    "run": "sim.study.conduct",
}


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module(HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
