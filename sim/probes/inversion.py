"""How much harder are strangers to tell apart upside down?"""

from collections.abc import Iterator
from functools import partial

from sim.probes.base import condition
from sim.probes.lab.rows import Row
from sim.probes.strangers import OfStrangers
lazy from sim.probes.lab.lab import Lab


class Inversion(OfStrangers):
    label = "Inversion effect (upright minus inverted)"
    is_share = False

    type: str = "inversion"

    def measure(self, lab: Lab) -> Iterator[Row]:
        lineups = {"upright": self.lineup(lab), "inverted": lab.stimuli.inverted(self.lineup(lab))}
        for observer in lab.observers:
            upright, inverted = (lab.verify(lineup, observer) for lineup in lineups.values())
            n = upright.pairs
            yield Row(upright.accuracy - inverted.accuracy, n, observer)
            for (name, lineup), verdict in zip(lineups.items(), (upright, inverted), strict=True):
                trials = partial(lab.pairs, lineup, observer)
                yield Row(verdict.accuracy, n, condition(name, observer), trials=trials)
        yield from (
            Row(0, n, "chance"),
            Row(0.5, n, "upright/chance"),
            Row(0.5, n, "inverted/chance"),
        )
