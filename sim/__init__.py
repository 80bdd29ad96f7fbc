"""First Faces: a simulator of how infants learn faces.

study = sim.load("headcam", ["duration=3 months"])
results = sim.run(study)
results.plot("recognition")
"""

from sim.version import MODEL_VERSION, __version__
lazy from models.check import check_brain
lazy from models.interface import Brain
lazy from models.learning import Learning
lazy from models.losses.base import Loss
lazy from models.networks.backbones import backbone
lazy from models.settings import Settings
lazy from sim.errors import UserError
lazy from sim.probes.base import Probe
lazy from sim.probes.lab.rows import Row
lazy from sim.report.results import Results, open_study
lazy from sim.scenario.loading import load
lazy from sim.settings.events import Event
lazy from sim.settings.looks import Look
lazy from sim.study.runner import RunsFailed, run
lazy from sim.world.agents import Person
lazy from sim.world.model import World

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
