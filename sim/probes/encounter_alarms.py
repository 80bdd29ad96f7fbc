"""Given a whole encounter, how often does the infant take a stranger for somebody it knows?"""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from sim.faces.source import Lineup
from sim.probes.false_alarms import at_equal_hits
from sim.probes.lab.rows import Row
from sim.probes.strangers import OfStrangers
lazy from sim.probes.lab.lab import Lab


class EncounterAlarms(OfStrangers):
    label = "Strangers' encounters taken as familiar, at 90% hits"
    reads = ("memory",)

    type: str = "encounter_alarms"
    people: int = Field(60, ge=1, le=2000)
    """Strangers, each in one encounter."""
    frames: int = Field(8, ge=1, le=100)
    """Frames in an encounter, whose embeddings are averaged."""
    known_encounters: int = Field(12, ge=1, le=500)
    """Test encounters with each known person, or fewer among over 32 people."""

    def measure(self, lab: Lab) -> Iterator[Row]:
        if not lab.tested:
            return
        met = lab.strangers(self.people, 1, self.kind, self.frames)
        strangers = lab.cache.about(met, "first sittings", lambda: met.where(met.first_sittings))
        tests = [lab.stimuli.encounters(p, self.known_encounters, self.frames) for p in lab.tested]

        def nearest(shown: Lineup, observer: str) -> np.ndarray:
            distances = lab.memories.distances(shown.frames, observer, together=shown.sittings)
            return distances.min(axis=1)

        for observer in lab.observers:
            known = np.hstack([nearest(test, observer) for test in tests])
            shown = strangers.shown[np.unique(strangers.sittings, return_index=True)[1]]
            yield from at_equal_hits(known, nearest(strangers, observer), shown, "", observer)
