"""Are two frames easier to match when they show somebody whom the infant knows?"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sim.faces.source import Lineup
from sim.probes.base import condition
from sim.probes.lab.pairs import pair_trials, verdict
from sim.probes.lab.rows import Row, Trials
from sim.probes.strangers import OfStrangers
lazy from sim.probes.lab.lab import Lab

Sets = list[tuple[np.ndarray, Lineup]]  # each one's likeness [frames, frames], and its frames


class Matching(OfStrangers):
    label = "Familiarity advantage (familiar minus unfamiliar)"
    is_share = False
    reads = ("memory", "threshold")

    type: str = "matching"

    def measure(self, lab: Lab) -> Iterator[Row]:
        lineups = lab.stimuli.familiar_and_not(self.people, self.frames, self.kind)
        if "familiar" not in lineups:
            return
        # The best threshold flatters a small set more than a large one, so all sets are as large.
        size = int(1 + min(lineup.people.max() for lineup in lineups.values()))
        for observer in lab.observers:
            scores = {}
            for name in ("familiar", "unfamiliar"):
                lineup = lineups[name]
                likeness, embeddings = (
                    f(lineup.frames, observer) for f in (lab.memories.likeness, lab.embed)
                )
                sets = in_sets(likeness, lineup, size)
                scores[name], n = accuracy(sets)
                yield Row(scores[name], n, condition(name, observer), trials=partial(trials, sets))
                alone, _ = accuracy(in_sets(embeddings @ embeddings.T, lineup, size))
                yield Row(alone, n, condition(f"{name}_without_memory", observer))
            yield Row(scores["familiar"] - scores["unfamiliar"], n, observer)
        yield Row(0, n, "chance")
        for name in ("familiar", "unfamiliar"):
            yield Row(0.5, n, f"{name}/chance")
            yield Row(0.5, n, f"{name}_without_memory/chance")


def in_sets(likeness: np.ndarray, lineup: Lineup, people: int) -> Sets:
    return [(likeness[own][:, own], lineup.where(own)) for own in lineup.sets(people)]


def accuracy(sets: Sets) -> tuple[float, int]:
    """The mean over the sets, each at its own best threshold, and the pairs in all."""
    verdicts = [verdict(*each) for each in sets]
    return float(np.mean([v.accuracy for v in verdicts])), sum(v.pairs for v in verdicts)


def trials(sets: Sets) -> Trials:
    parts = [pair_trials(*each) for each in sets]
    return {key: np.hstack([part[key] for part in parts]) for key in parts[0]}
