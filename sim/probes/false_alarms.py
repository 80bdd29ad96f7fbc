"""How often does the infant take a stranger for somebody it knows?"""

from collections.abc import Iterator

import numpy as np
from pydantic import Field
lazy from scipy.stats import rankdata

from sim.probes.base import condition
from sim.probes.lab.rows import Row
from sim.probes.strangers import OfStrangers
lazy from models.memory.recognition import is_within
lazy from sim.probes.lab.lab import Lab

HITS = 0.9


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

    def measure(self, lab: Lab) -> Iterator[Row]:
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
                threshold = float(np.quantile(known, hits)) if hits < 1 else np.inf
            else:
                friends = np.repeat(lab.tested, [len(frames) for frames in tests])
                yield (
                    row := Row.of(is_within(known, threshold), "hits", shown=friends, score=known)
                )
                hits = float(row.value)
            nearest = lab.memories.distances(strangers, observer).min(axis=1)
            yield Row.of(is_within(nearest, threshold), observer, shown=shown, score=nearest)
            yield from at_equal_hits(known, nearest, shown, "at_90", observer)
        yield Row(hits, len(strangers), "chance")


def at_equal_hits(
    known: np.ndarray, strangers: np.ndarray, shown: np.ndarray, name: str, observer: str
) -> Iterator[Row]:
    """From distances to memory: the alarms where 90% of known faces pass, and the ROC's area."""
    # Of faces that tie at the threshold, enough pass to give those hits. With no memory, all tie.
    threshold = np.quantile(known, HITS, method="inverted_cdf")
    tied = (HITS - (known < threshold).mean()) / (known == threshold).mean()
    passed = np.where(strangers == threshold, tied, strangers < threshold)
    yield Row.of(passed, condition(name, observer), shown=shown, score=strangers)
    count, ranks = len(strangers), rankdata(np.hstack([strangers, known]))
    area = (ranks[:count].mean() - (count + 1) / 2) / len(known)
    yield Row(area, count + len(known), condition("auc", observer))
    if not observer:
        yield Row(HITS, count, condition(name, "chance"))
        yield Row(0.5, count + len(known), "auc/chance")
