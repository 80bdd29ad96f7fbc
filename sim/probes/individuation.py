"""Do the people whom the infant has in mind match the people whom it met?"""

from collections.abc import Iterator

import numpy as np
from pydantic import Field
lazy from sklearn.metrics import adjusted_rand_score

from sim.probes.base import Probe
from sim.probes.lab.rows import Row
lazy from sim.probes.lab.lab import Lab


class Individuation(Probe):
    label = "Agreement with the truth (adjusted Rand index)"
    reads = ("memory",)

    type: str = "individuation"
    frames: int | None = Field(None, ge=1, le=5000)
    """Test frames of each person met, as for `recognition`."""

    def measure(self, lab: Lab) -> Iterator[Row]:
        if not (tested := lab.tested):
            return
        tests = [lab.test(person, self.frames) for person in tested]
        truth = np.repeat(tested, [len(frames) for frames in tests])
        for observer in lab.observers:
            names = np.hstack(
                [lab.memories.distances(frames, observer).argmin(axis=1) for frames in tests]
            )
            score = adjusted_rand_score(truth, names)
            yield Row(score, len(truth), observer, trials={"shown": truth, "value": names})
        yield Row(0, len(truth), "chance")
        yield Row(len(lab.brain.people), len(lab.met), "people")
        yield Row(len(lab.met), len(lab.met), "people/truth")
