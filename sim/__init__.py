"""First Faces: a simulator of how infants learn faces.

study = sim.load("headcam", ["duration=3 months"])
results = sim.run(study)
results.plot("recognition")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sim.version import MODEL_VERSION, __version__

if TYPE_CHECKING:
    from models.check import check_brain
    from models.interface import Brain
    from models.learning import Learning
    from models.losses.base import Loss
    from models.networks.backbones import backbone
    from models.settings import Settings
    from sim.errors import UserError
    from sim.probes.base import Probe
    from sim.probes.lab.rows import Row
    from sim.report.results import Results, open_study
    from sim.scenario.loading import load
    from sim.settings.events import Event
    from sim.settings.looks import Look
    from sim.study.runner import RunsFailed, run
    from sim.world.agents import Person
    from sim.world.model import World

__all__ = [
    "MODEL_VERSION",
    "Brain",
    "Event",
    "Learning",
    "Look",
    "Loss",
    "Person",
    "Probe",
    "Results",
    "Row",
    "RunsFailed",
    "Settings",
    "UserError",
    "World",
    "__version__",
    "backbone",
    "check_brain",
    "load",
    "open_study",
    "run",
]

# Imported on first use, so that `check` and `--help` start quickly.
HOMES = {
    "Brain": "models.interface",
    "Learning": "models.learning",
    "Loss": "models.losses.base",
    "Settings": "models.settings",
    "check_brain": "models.check",
    "Event": "sim.settings.events",
    "Look": "sim.settings.looks",
    "Person": "sim.world.agents",
    "Probe": "sim.probes.base",
    "Results": "sim.report.results",
    "Row": "sim.probes.lab.rows",
    "RunsFailed": "sim.study.runner",
    "UserError": "sim.errors",
    "World": "sim.world.model",
    "backbone": "models.networks.backbones",
    "load": "sim.scenario.loading",
    "open_study": "sim.report.results",
    "run": "sim.study.runner",
}


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module(HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
