"""Does replacing the features that people rely on change a face more than replacing others?"""

from pathlib import Path

from pydantic import Field

from sim.errors import UserError, suggest
from sim.probes.profile import FEWEST, Profile, Sitter
from sim.settings.faces import Faces
from sim.settings.features import FEATURE_SETS, FEATURES
from sim.streams import Stream
lazy from sim.faces.stimuli.edits import retouched
lazy from sim.faces.stimuli.folders import EDITS, by_edit, read_labelled
lazy from sim.faces.stimuli.studio import photograph

TEN = (*FEATURE_SETS["critical"], *FEATURE_SETS["non_critical"])


class Features(Profile):
    label = "Sensitivity to critical features (critical minus same)"
    pair_types = ("same", "non_critical", "critical", "different")
    indices = {"": ("critical", "same"), "non_critical_sensitivity": ("non_critical", "same")}

    type: str = "features"
    people: int = Field(25, ge=FEWEST, le=500)
    """Rendered strangers."""

    def render(self, faces: Faces, stream: Stream) -> list[Sitter]:
        return [self.retouch(faces, stream, number) for number in range(1, self.people + 1)]

    def retouch(self, faces: Faces, stream: Stream, number: int) -> Sitter:
        own = stream.at(number)
        photo, edits = retouched(
            own, faces, self.sex, {s: FEATURE_SETS[s] for s in self.pair_types[1:3]}
        )
        sets, donor = photo.matched(edits), edits["critical"][0]
        return Sitter(
            f"stranger {number}",
            photograph(photo.who, own.at("reference"), faces.size),
            {"same": [photo.original]} | {name: [frame] for name, (frame, _) in sets.items()},
            {f"{name}_edit": frame for name, (frame, _) in sets.items()}
            | {name: photo.edit((donor, (name,)), 1) for name in TEN},
            {f"{name}_share": share for name, (_, share) in sets.items()},
        )

    def read(self, path: Path, size: int) -> tuple[list[Sitter], str]:
        pictures, fingerprint = read_labelled(path, size, self.layout)
        sitters = []
        for name, own in by_edit(path, pictures).items():
            alone = {feature: frame for feature, frame in own.items() if feature not in EDITS}
            for feature in alone.keys() - FEATURES:
                advice = suggest(feature, [*EDITS, *TEN])
                raise UserError(f"{path}: '{feature}' is no condition and no feature. {advice}")
            sets = {kind: own[kind] for kind in self.pair_types[1:3]}
            pairs = {"same": [own["original"]]} | {kind: [frame] for kind, frame in sets.items()}
            edits = {f"{kind}_edit": frame for kind, frame in sets.items()} | alone
            sitters.append(Sitter(name, own["reference"], pairs, edits))
        return sitters, fingerprint
