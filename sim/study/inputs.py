"""The files that a scenario names. They are read before any run starts, and are part of a study."""

from collections import defaultdict
from collections.abc import Iterator

from models.fingerprints import digest
from models.registry import Kind, users_own
from sim.errors import UserError, listing
from sim.faces.photos.casting import cast_folders, held_out_sittings, spare_folders
from sim.faces.photos.library import Library, read_library, read_tracks
from sim.plugins import explained
from sim.probes import Matching, Sorting
from sim.scenario.comparisons import review
from sim.scenario.expansion import Study, Variant
from sim.scenario.schema import Reference, Scenario
from sim.scenario.unused import PhotoFacts
from sim.settings.designs import RecordedTracks
from sim.settings.kinds import ANYONE
from sim.settings.recorded.sightings import UNNAMED
from sim.settings.units import spelling
from sim.study.identity import identity
from sim.study.reference import reference_of, study_of, weights_fingerprint
lazy from models.check import check_one_night
lazy from models.networks.layers import embedder_network

MOST_CASTS = 5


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
        design = scenario.design if isinstance(scenario.design, RecordedTracks) else None
        key = (repr(faces), scenario.seed, design and repr(scenario.schedule))
        if key not in self.libraries:
            self.libraries[key] = (
                read_tracks(faces.photos, faces, design)
                if design
                else read_library(faces.photos, faces, scenario.seed)
            )
        return self.libraries[key]

    def read_all(self, study: Study) -> list[str]:
        """Read every file that a study names, and return all the notes on it and on them."""
        repeats = range(study.base.repeats if study.sample.sources else 0)
        for variants in (study.variants, *map(study.variants_in, repeats)):
            for variant in variants:
                self.fingerprint(variant)
        for scenario in {
            repr([v.scenario.brain, v.scenario.faces.size]): v.scenario for v in study.variants
        }.values():
            try_own_parts(scenario)
        # More settings may turn out to be unused, once the photos are known.
        notes = review(study, self.photo_facts) if self.libraries else []
        return list(dict.fromkeys([*study.remarks, *notes, *self.remarks, *self.casts(study)]))

    def casts(self, study: Study) -> Iterator[str]:
        """Who is cast as whom, in the first few repeats."""
        repeats: dict[str, dict[int, None]] = defaultdict(dict)
        for repeat in range(min(study.base.repeats, MOST_CASTS)):
            for variant in study.variants_in(repeat):
                if library := self.library(scenario := variant.scenario):
                    cast = cast_folders(variant.ensemble, library, scenario.stream(repeat, "faces"))
                    words = listing(f"{folder} as {name}" for name, folder in cast.items())
                    words = f"from {library.root}, the cast is: {words}."
                    if isinstance(scenario.design, RecordedTracks):
                        words = about_tracks(scenario.design, library)
                    repeats[words][repeat] = None
        for words, own in repeats.items():
            yield f"In repeat{'s' * (len(own) > 1)} {listing(own)}, {words}"
        if repeats and study.base.repeats > MOST_CASTS:
            yield "people.csv will give the cast of every repeat."

    def photo_facts(self, variant: Variant) -> PhotoFacts:
        if not (library := self.library(variant.scenario)):
            return PhotoFacts()
        life = variant.scenario.stream(0)
        cast = cast_folders(variant.ensemble, library, life)
        return PhotoFacts(
            has_strangers=len(spare_folders(library, cast, ANYONE, life)) > 1,
            is_split=not library.tracks
            and all(folder.split == "given" for folder in library.folders.values()),
            is_cast_by_name=all(spelling(name) == spelling(own) for name, own in cast.items()),
        )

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
                    if isinstance(probe, Matching | Sorting):
                        held_out_sittings(library, cast, probe.frames, kind, life)
            parts.append(library.fingerprint)
        if scenario.schedule:
            parts.append([sighting.content for sighting in scenario.schedule.sightings])
        for probe in scenario.probes.values():
            key = (repr(probe), scenario.faces.size)
            if key not in self.stimuli:
                self.stimuli[key] = probe.read_inputs(scenario.faces.size)
            parts += filter(None, [self.stimuli[key]])
        if reference := reference_of(scenario):
            if repr(reference) not in self.references:
                self.references[repr(reference)] = self.reference_fingerprint(reference)
            parts.append(self.references[repr(reference)])
        if users_own("backbone", scenario.brain.embedder.backbone):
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


def about_tracks(design: RecordedTracks, library: Library) -> str:
    words = f"the recordings to test on are: {listing(sorted(design.held_out))}."
    if untested := [name for name, own in library.folders.items() if not own.test]:
        words += f" Met, but in no test: {listing(untested)}."
    if unmet := [name for name, own in library.folders.items() if not own.train]:
        words += f" Only in those, and never met: {listing(unmet)}."
    if unnamed := sum(own.person == UNNAMED for own in design.sightings):
        words += f" Tracks with no name, which only an untaught brain sees: {unnamed:,}."
    return words


def own_backbone(scenario: Scenario) -> str:
    """The layers of a user's backbone, once it has taken an image of the scenario's size."""
    settings, size = scenario.brain.embedder, scenario.faces.size
    try:
        return repr(embedder_network(settings, size)[0])
    except Exception as error:
        raise UserError(
            f"The backbone '{settings.backbone}' fails on an image of {size} pixels. "
            f"{type(error).__name__}: {error}"
        ) from None


def try_own_parts(scenario: Scenario) -> None:
    """Take a brain that has any part of the user's through one night, before any run begins."""
    brain = scenario.brain
    named: dict[Kind, str | None] = {
        "brain": brain.type,
        "learning": brain.learning,
        "loss": brain.embedder.loss,
    }
    if own := [f"{kind} '{name}'" for kind, name in named.items() if users_own(kind, name)]:
        try:
            check_one_night(brain, scenario.faces.size)
        except Exception as error:
            raise UserError(
                f"The {' or '.join(own)} fails on made-up frames. {explained(error)}"
            ) from None
