"""After a single encounter with each of several new people, can memory alone tell who is who?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from pydantic import Field

from sim.probes.lab.rows import Row
from sim.probes.strangers import OfStrangers
lazy from sim.probes.lab.lab import Lab


class OneEncounter(OfStrangers):
    label = "New people known after one encounter (proportion correct)"

    type: str = "one_encounter"
    meeting: int = Field(8, ge=1, le=200)
    """Frames in the encounter."""
    choices: int = Field(10, ge=2, le=300)
    """New people to choose among. The strangers are dealt into sets of about so many."""

    def measure(self, lab: Lab) -> Iterator[Row]:
        lineup = self.lineup(lab, self.meeting)
        people, met = lineup.people, lineup.first_sittings
        sets = np.array_split(np.unique(people), max(1, int(people.max() + 1) // self.choices))
        tests = [np.isin(people, members) & ~met for members in sets]
        n = int((~met).sum())
        for observer in lab.observers:
            embeddings, answers = lab.embed(lineup.frames, observer), people.copy()
            for members, test in zip(sets, tests, strict=True):
                memory = lab.memories.new(
                    embeddings[met & (people == person)] for person in members
                )
                answers[test] = members[memory.distances(embeddings[test]).argmin(axis=1)]
            shown, other = lineup.shown[~met], replace(lineup, people=answers).shown[~met]
            yield Row.of(shown == other, observer, shown=shown, other=other)
        yield Row(sum(t.sum() / len(s) for s, t in zip(sets, tests, strict=True)) / n, n, "chance")
