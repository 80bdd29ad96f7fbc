"""The files that a scenario names. They are read before any run starts, and are part of a study."""

from models.backbones import OWN
from models.fingerprints import digest
from sim.errors import UserError
from sim.faces.library import Library, read_library
from sim.faces.photos import cast_folders, spare_folders
from sim.scenario.expansion import Variant
from sim.scenario.schema import Reference, Scenario
from sim.study.identity import identity
from sim.study.reference import study_of, weights_fingerprint


class Inputs:
    """Reads each folder once, however many arms name it."""

    def __init__(self) -> None:
        self.libraries: dict[object, Library] = {}
        self.stimuli: dict[object, str] = {}
        self.references: dict[str, str] = {}

    def library(self, scenario: Scenario) -> Library | None:
        faces = scenario.faces
        if faces.photos is None:
            return None
        key = (repr(faces), scenario.seed)
        if key not in self.libraries:
            self.libraries[key] = read_library(faces.photos, faces, scenario.seed)
        return self.libraries[key]

    def fingerprint(self, variant: Variant) -> str:
        """Raises UserError if a file is missing, unreadable or not enough for the scenario."""
        scenario = variant.scenario
        parts: list[object] = []
        if library := self.library(scenario):
            life = scenario.stream(0)
            cast = cast_folders(variant.ensemble, library, life)
            for probe in scenario.probes.values():
                for kind in probe.kinds:
                    spare_folders(library, cast, kind, life)
            parts.append(library.fingerprint)
        if scenario.schedule:
            parts.append(sorted(sighting[:3] for sighting in scenario.schedule.sightings))
        for probe in scenario.probes.values():
            key = (repr(probe), scenario.faces.size)
            if key not in self.stimuli:
                self.stimuli[key] = probe.read_inputs(scenario.faces.size)
            parts += filter(None, [self.stimuli[key]])
        if reference := scenario.reference:
            if repr(reference) not in self.references:
                self.references[repr(reference)] = self.reference_fingerprint(reference)
            parts.append(self.references[repr(reference)])
        if scenario.brain.embedder.backbone in OWN:
            parts.append(own_backbone(scenario))
        return digest(parts)

    def reference_fingerprint(self, reference: Reference) -> str:
        if reference.weights:
            return weights_fingerprint(reference, reference.weights)
        study = study_of(reference)
        return identity(study, [self.fingerprint(variant) for variant in study.variants])

    @property
    def remarks(self) -> list[str]:
        return [*dict.fromkeys(r for library in self.libraries.values() for r in library.remarks)]


def own_backbone(scenario: Scenario) -> str:
    """The layers of a user's backbone, once it has taken an image of the scenario's size."""
    from models.networks import embedder_network

    settings, size = scenario.brain.embedder, scenario.faces.size
    try:
        return repr(embedder_network(settings, size)[0])
    except Exception as error:
        raise UserError(
            f"The backbone '{settings.backbone}' fails on an image of {size} pixels. "
            f"{type(error).__name__}: {error}"
        ) from None
