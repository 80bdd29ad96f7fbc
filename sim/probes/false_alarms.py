"""How often does the infant take a stranger for somebody it knows?"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from sim.probes.lab.rows import Row
from sim.probes.strangers import OfStrangers

if TYPE_CHECKING:
    from sim.probes.lab.lab import Lab


class FalseAlarms(OfStrangers):
    label = "Strangers taken as familiar"
    reads = ("memory", "threshold")

    type: str = "false_alarms"
    people: int = Field(60, ge=1, le=2000)
    """Strangers."""
    frames: int = Field(8, ge=1, le=100)
    """Frames of each."""
    known_frames: int | None = Field(None, ge=1, le=5000)
    """Test frames of each known person for the hit rate, as for `recognition`."""

    def measure(self, lab: "Lab") -> Iterator[Row]:
        from models.memory.recognition import (
            is_within,  # it needs torch, which checking a scenario does not
        )

        if not lab.tested:
            return
        strangers, shown = self.lineup(lab).frames, self.lineup(lab).shown
        tests = [lab.test(person, self.known_frames) for person in lab.tested]
        threshold, hits = lab.brain.threshold, 1.0
        for observer in lab.observers:
            known = np.hstack(
                [lab.memories.distances(frames, observer).min(axis=1) for frames in tests]
            )
            if observer:
                # False alarms compare only at equal hits, so each floor is given the brain's.
                threshold = np.quantile(known, hits) if hits < 1 else np.inf
            else:
                friends = np.repeat(lab.tested, [len(frames) for frames in tests])
                yield (
                    row := Row.of(is_within(known, threshold), "hits", shown=friends, score=known)
                )
                hits = float(row.value)
            nearest = lab.memories.distances(strangers, observer).min(axis=1)
            yield Row.of(is_within(nearest, threshold), observer, shown=shown, score=nearest)
        yield Row(hits, len(strangers), "chance")
