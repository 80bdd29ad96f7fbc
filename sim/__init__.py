"""First Faces: a simulator of how infants learn faces.

study = sim.load("headcam", ["duration=3 months"])
results = sim.run(study)
results.plot("recognition")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sim.version import MODEL_VERSION, __version__

if TYPE_CHECKING:
    from models.check import check_brain as check_brain
    from models.interface import Brain as Brain
    from models.learning import Learning as Learning
    from models.losses.base import Loss as Loss
    from models.networks.backbones import backbone as backbone
    from models.settings import Settings as Settings
    from sim.errors import UserError as UserError
    from sim.probes.base import Probe as Probe
    from sim.probes.lab.rows import Row as Row
    from sim.report.results import Results as Results
    from sim.report.results import open_study as open_study
    from sim.scenario.loading import load as load
    from sim.settings.events import Event as Event
    from sim.settings.looks import Look as Look
    from sim.study.runner import RunsFailed as RunsFailed
    from sim.study.runner import run as run
    from sim.world.agents import Person as Person
    from sim.world.model import World as World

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
__all__ = ["MODEL_VERSION", "__version__"]
__all__ += HOMES


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module(HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
