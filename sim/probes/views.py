"""Is a turned face nearer to its owner than somebody else's face in the same pose is?"""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from sim.errors import UserError, listing
from sim.faces.track import NEAR_ENOUGH, WIDEST_ANGLES
from sim.probes.profile import FEWEST, Profile, Sitter
from sim.settings.faces import Faces
from sim.streams import Stream
lazy from sim.faces.rendered.head import HeadBuilder
lazy from sim.faces.stimuli.folders import Posed, by_pose, read_labelled
lazy from sim.faces.stimuli.studio import photograph, sitter


class Views(Profile):
    label = "View invariance (different minus quarter view)"
    pair_types = ("same", "quarter", "half", "different")
    indices = {"": ("different", "quarter")}

    type: str = "views"
    people: int = Field(15, ge=FEWEST, le=500)
    """Rendered strangers."""
    quarter: float = Field(22.5, gt=NEAR_ENOUGH, le=70)
    """The turn of a quarter view in degrees, as in the FERET photos that the paper used."""
    half: float = Field(67.5, gt=NEAR_ENOUGH, le=90)
    """The turn of a half view. Rendered heads turn by 70 at most."""

    @model_validator(mode="after")
    def can_be_rendered(self) -> Self:
        if self.half > WIDEST_ANGLES[0] and not self.path:
            raise ValueError(f"without a `path`, `half` can be {WIDEST_ANGLES[0]} at most")
        return self

    def render(self, faces: Faces, stream: Stream) -> list[Sitter]:
        sitters, turns = [], {"same": 0, "quarter": self.quarter, "half": self.half}
        for number in range(1, self.people + 1):
            own = stream.at(number)
            who = HeadBuilder(sitter(own, faces, self.sex))
            pictures = {
                v: [photograph(who, own.at(v), faces.size, -yaw)] for v, yaw in turns.items()
            }
            reference = photograph(who, own.at("reference"), faces.size)
            sitters.append(Sitter(f"stranger {number}", reference, pictures))
        return sitters

    def read(self, path: Path, size: int) -> tuple[list[Sitter], str]:
        pictures, fingerprint = read_labelled(path, size, self.layout)
        people = by_pose(path, pictures)
        return [self.choose(path / name, photos) for name, photos in people.items()], fingerprint

    def choose(self, folder: Path, photos: list[Posed]) -> Sitter:
        """The first frontal photo, and for each view all that come equally near to its turn."""
        reference = min(photos, key=lambda photo: abs(photo.pan))
        # Another sitting if there is one, so that no pair type shares the reference's light.
        others = [photo for photo in photos if photo.sitting != reference.sitting]
        others = others or [photo for photo in photos if photo is not reference]
        pictures = {}
        for view, turn in (("same", 0), ("quarter", self.quarter), ("half", self.half)):
            gaps = [abs(abs(photo.pan) - turn) for photo in others]
            if min(gaps, default=90) > NEAR_ENOUGH:
                which = f"level photo turned by {turn:g}°" if turn else "second frontal photo"
                turns = listing(f"{own:g}°" for own in sorted({abs(p.pan) for p in photos}))
                raise UserError(
                    f"{folder}: there is no {which}, give or take {NEAR_ENOUGH}°. There are "
                    f"{turns}. The probe's `quarter` and `half` say which turns to use."
                )
            pictures[view] = [p.frame for p, g in zip(others, gaps, strict=True) if g == min(gaps)]
        return Sitter(folder.name, reference.frame, pictures)
