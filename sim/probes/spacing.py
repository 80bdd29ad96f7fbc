"""Does the infant notice when eyes and mouth are moved, as well as when they are replaced?"""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
from pydantic import Field

from models.arrays import Frames
from sim.probes.base import Probe, condition
from sim.probes.lab.rows import Row
from sim.settings.faces import Faces
from sim.streams import Stream
lazy from sim.faces.stimuli.edits import retouched
lazy from sim.faces.stimuli.studio import photograph
lazy from sim.probes.lab.lab import Lab

CHANGES = {
    "": ("eye_distance", "eye_height", "mouth_height"),
    "features": (
        *("eye_shape", "eye_slant", "eye_fold", "eye_colour"),
        *("lip_thickness", "lip_balance", "lip_bow", "lip_colour"),
    ),
}
SAMPLES = 8  # other photos of each person, each of which makes a trial


class Spacing(Probe):
    label = "Spacing changes noticed (proportion correct)"
    poses_faces = False

    type: str = "spacing"
    people: int = Field(40, ge=1, le=500)
    """Rendered strangers."""

    def stimuli(self, lab: Lab) -> Frames:
        faces = lab.world.scenario.faces.model_dump_json()
        return lab.cache.once(
            repr(self), partial(render, self.people, faces, lab.world.face_stream.at(self.type))
        )

    def measure(self, lab: Lab) -> Iterator[Row]:
        n = self.people * SAMPLES
        shown = [[f"stranger {number + 1}"] for number in range(self.people)]
        for observer in lab.observers:
            embeddings = lab.embed(self.stimuli(lab), observer).reshape(
                self.people, SAMPLES + 3, -1
            )
            likeness = embeddings[:, :3] @ embeddings[:, 3:].transpose(0, 2, 1)
            for place, change in enumerate(CHANGES, 1):
                right = (1 + np.sign(likeness[:, 0] - likeness[:, place])) / 2
                yield Row.of(right, condition(change, observer), shown=shown)
        yield from (Row(0.5, n, condition(change, "chance")) for change in CHANGES)


@lru_cache(maxsize=2)  # a worker gives the same stimuli to each arm
def render(people: int, settings: str, stream: Stream) -> Frames:
    """For each person a photo, its two edits of equal size in pixels, and then the samples."""
    faces, frames = Faces.model_validate_json(settings), []
    for own in map(stream.at, range(people)):
        photo, edits = retouched(own, faces, "female", CHANGES)
        frames += [photo.original, *(frame for frame, _ in photo.matched(edits).values())]
        frames += [photograph(photo.who, own.at(n), faces.size) for n in range(SAMPLES)]
    return np.array(frames)
