"""Into how many piles does the infant sort a pack of photos of two people?"""

from collections.abc import Iterator

import numpy as np
from pydantic import Field
lazy from scipy.cluster.hierarchy import fcluster, linkage

from sim.probes.base import HUMAN, condition
from sim.probes.lab.rows import Row
from sim.probes.strangers import OfStrangers
lazy from sim.probes.lab.lab import Lab

# Adults' piles: Campbell & Tanaka (2017) and Jenkins et al. (2011).
ADULTS = {"": 6.35, "familiar": 2}
ADULTS_PACK = 40  # photos
CRITERION = 60, 8  # the strangers and frames on which an observer learns what counts as the same


class Sorting(OfStrangers):
    label = "Piles for two strangers"
    is_share = False
    reads = ("memory", "threshold")

    type: str = "sorting"
    people: int = Field(20, ge=2, le=300)
    """Strangers, and at most as many known people. Each two in turn make a pack."""
    frames: int = Field(20, ge=2, le=100)
    """Photos of each, from different sittings; fewer if the people in `faces.photos` have fewer."""

    def measure(self, lab: Lab) -> Iterator[Row]:
        lineups = lab.stimuli.familiar_and_not(self.people, self.frames, self.kind)
        lineups = {"": lineups.pop("unfamiliar")} | lineups
        for observer in lab.observers:
            criterion = lab.verify(lab.strangers(*CRITERION, self.kind), observer).threshold
            for name, lineup in lineups.items():
                likeness, people = lab.memories.likeness(lineup.frames, observer), lineup.people
                packs = lineup.sets(2)
                sorts = [sort(likeness[p][:, p], people[p], criterion) for p in packs]
                piles, mixed = np.transpose(sorts)
                shown, other = np.transpose([lineup.shown[pack][[0, -1]] for pack in packs])
                for values, kind in ((piles, name), (mixed, f"{name or 'unfamiliar'}_mixed")):
                    yield Row.of(values, condition(kind, observer), shown=shown, other=other)
        if packs[0].sum() == ADULTS_PACK:
            yield from (Row(ADULTS[name], 0, condition(name, HUMAN)) for name in lineups)


def sort(likeness: np.ndarray, people: np.ndarray, criterion: float) -> tuple[int, int]:
    """The piles, and how many hold both people. Two piles merge if they are alike on average."""
    unlikeness = 3 - likeness[np.triu_indices(len(people), 1)].clip(max=3)
    piles = fcluster(linkage(unlikeness, "average"), 3 - min(criterion, 1), "distance")
    return piles.max(), sum(len(set(people[piles == pile])) > 1 for pile in set(piles))
