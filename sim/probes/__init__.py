"""Tests of the infant. A probe reads the brain and never changes it."""

from sim.probes.base import PROBES, Probe, make_probe
from sim.probes.encounter_alarms import EncounterAlarms
from sim.probes.false_alarms import FalseAlarms
from sim.probes.features import Features
from sim.probes.habituation import Habituation
from sim.probes.headcam import Headcam
from sim.probes.individuation import Individuation
from sim.probes.inversion import Inversion
from sim.probes.lab.rows import Row
from sim.probes.lfw import Lfw
from sim.probes.looking.probe import Looking
from sim.probes.matching import Matching
from sim.probes.one_encounter import OneEncounter
from sim.probes.preference import Preference
from sim.probes.recognition import Recognition
from sim.probes.reconstruction import Reconstruction
from sim.probes.sorting import Sorting
from sim.probes.spacing import Spacing
from sim.probes.verification import Verification
from sim.probes.views import Views

__all__ = [
    "PROBES",
    "EncounterAlarms",
    "FalseAlarms",
    "Features",
    "Habituation",
    "Headcam",
    "Individuation",
    "Inversion",
    "Lfw",
    "Looking",
    "Matching",
    "OneEncounter",
    "Preference",
    "Probe",
    "Recognition",
    "Reconstruction",
    "Row",
    "Sorting",
    "Spacing",
    "Verification",
    "Views",
    "make_probe",
]
