"""Does the infant know who this is, in frames from encounters that it never had?"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from pydantic import Field

from sim.probes.base import Probe, condition
from sim.probes.lab.rows import Row, Trials
from sim.settings.units import Names
lazy from sim.probes.lab.lab import Lab


class Recognition(Probe):
    label = "Recognition (proportion correct)"
    reads = ("memory",)

    type: str = "recognition"
    frames: int | None = Field(None, ge=1, le=5000)
    """Test frames of each known person: 100 if not given, or fewer among over 32 people."""
    who: Names = []
    """The people or groups to test; all if not given. The choice is still among everyone met."""

    def measure(self, lab: Lab) -> Iterator[Row]:
        known, wanted = lab.met, set(lab.world.scenario.members(self.who))
        people = [person for person in lab.tested if person in wanted or not wanted]
        if not people:
            return
        tests = {n: lab.test(p, self.frames) for n, p in enumerate(known) if p in people}
        total = sum(map(len, tests.values()))
        for observer in lab.observers:
            distances = [
                (number, lab.memories.distances(f, observer)) for number, f in tests.items()
            ]
            rows = by_person(observer, people, [named(*each) for each in distances])
            yield next(rows)
            for row, (number, own) in zip(rows, distances, strict=True):
                yield row._replace(trials=partial(answers, known, number, own))
            if len(known) > 1:
                choices = [chosen(*each) for each in distances]
                yield from by_person(condition("two_way", observer), people, choices)
        rebuilt = [named(n, lab.memories.distances(f, "", rebuilt=True)) for n, f in tests.items()]
        yield from by_person("rebuilt", people, rebuilt)
        yield Row(1 / len(known), total, "chance")
        if len(known) > 1:
            yield Row(0.5, total, "two_way/chance")


def named(person: int, distances: np.ndarray) -> np.ndarray:
    """For each frame, whether the nearest prototype of all is this person's."""
    return (distances.argmin(axis=1) == person) & np.isfinite(distances[:, person])


def answers(known: list[str], person: int, distances: np.ndarray) -> Trials:
    """Whom each frame is taken for. An untaught infant may have more in mind than it met."""
    names = np.array([*known, *["nobody real"] * distances.shape[1]])
    score = distances.min(axis=1)
    taken_for = np.where(np.isfinite(score), names[distances.argmin(axis=1)], "")
    return {"value": named(person, distances), "other": taken_for, "score": score}


def chosen(person: int, distances: np.ndarray) -> np.ndarray:
    """For each frame, the share of two-way choices against another person in memory that it wins.

    Without a memory of this person, or of anybody else, every choice is a guess.
    """
    own, others = distances[:, [person]], np.delete(distances, person, axis=1)
    others = others[:, np.isfinite(others).all(axis=0)]
    if not others.size or not np.isfinite(own).all():
        return np.full(len(distances), 0.5)
    return ((own < others) + 0.5 * (own == others)).mean(axis=1)


def by_person(name: str, people: list[str], scores: list[np.ndarray]) -> Iterator[Row]:
    """Each person's mean, after the mean of those means."""
    rows = [Row.of(own, name, p) for p, own in zip(people, scores, strict=True)]
    yield Row(float(np.mean([row.value for row in rows])), sum(row.n for row in rows), name)
    yield from rows
