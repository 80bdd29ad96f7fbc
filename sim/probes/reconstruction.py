"""How well does the autoencoder copy new frames of the people whom the infant knows?"""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from sim.probes.base import Probe
from sim.probes.lab.rows import Row
from sim.probes.recognition import by_person
lazy from sim.probes.lab.lab import Lab


class Reconstruction(Probe):
    label = "Reconstruction error (MSE)"
    is_share = False

    type: str = "reconstruction"
    frames: int | None = Field(None, ge=1, le=5000)
    """Test frames of each known person, as for `recognition`."""

    def measure(self, lab: Lab) -> Iterator[Row]:
        errors = []
        for person in lab.tested if lab.brain.can_reconstruct else ():
            frames = lab.seen(lab.test(person, self.frames))
            difference = (frames.astype(np.float32) - lab.brain.reconstruct(frames)) / 255
            errors.append(np.square(difference).mean(axis=(1, 2, 3)))
        yield from by_person("", lab.tested, errors) if errors else ()
