"""Can the infant tell whether two frames show the same stranger?"""

from collections.abc import Iterator
from functools import partial

from sim.probes.base import condition
from sim.probes.lab.rows import Row
from sim.probes.strangers import OfStrangers
lazy from sim.probes.lab.lab import Lab


class Verification(OfStrangers):
    label = "Verification of strangers (proportion correct)"

    type: str = "verification"

    def measure(self, lab: Lab) -> Iterator[Row]:
        lineup = self.lineup(lab)
        for observer in lab.observers:
            accuracy, _, area, pairs = lab.verify(lineup, observer)
            yield Row(accuracy, pairs, observer, trials=partial(lab.pairs, lineup, observer))
            yield Row(area, pairs, condition("auc", observer))
        yield Row(0.5, pairs, "chance")
        yield Row(0.5, pairs, "auc/chance")
