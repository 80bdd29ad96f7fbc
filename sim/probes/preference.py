"""With no habituation first, at which of two faces does the infant look longer?"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from pydantic import Field

from models.arrays import Frames
from sim.probes.base import Probe
from sim.probes.lab.rows import Row
from sim.probes.strangers import Strangers
from sim.settings.kinds import Kind
from sim.settings.units import Names
from sim.world.gaze import GAIN, familiarity
lazy from sim.probes.lab.lab import Lab
lazy from sim.probes.looking.visits import among, spontaneous_shares


class Side(Strangers):
    """People of the life, or else strangers of a kind."""

    who: Names = []
    """People or groups, in place of strangers."""


class Preference(Probe):
    label = "Spontaneous preference (share of looking)"
    reads = ("memory",)

    type: str = "preference"
    of: Side
    against: Side = Side()
    people: int = Field(30, ge=2, le=300)
    """Strangers on each side that has them."""
    frames: int = Field(4, ge=2, le=20)
    """Frames of each. The people of the life share as many in all."""
    gain: float = Field(GAIN, gt=0, le=20)
    """That of the model of looking."""

    @property
    def kinds(self) -> list[Kind]:
        return [side.kind for side in (self.of, self.against) if not side.who]

    def measure(self, lab: Lab) -> Iterator[Row]:
        if not lab.met:
            return
        sides = [self.stimuli(lab, side) for side in (self.of, self.against)]
        if not all(sides):
            return
        shown = [np.repeat([*side], [len(f) for f in side.values()]) for side in sides]
        for observer in lab.observers:
            first, second = (
                np.hstack([self.familiarity(lab, frames, observer) for frames in side.values()])
                for side in sides
            )
            own, other = (np.vstack([lab.embed(f, observer) for f in s.values()]) for s in sides)
            apart = among(np.vstack([own, other]))[: len(own), len(own) :]
            shares = spontaneous_shares(self.gain, np.log(first)[:, None] - np.log(second), apart)
            yield Row.of(shares, observer, shown=shown[0][:, None], other=shown[1])
        yield Row(0.5, shares.size, "chance")

    def stimuli(self, lab: Lab, side: Side) -> dict[str, Frames]:
        if people := lab.world.scenario.members(side.who):
            each = max(2, self.people * self.frames // len(people))
            tested = (person for person in people if lab.faces.has_sittings(person, 1))
            return {person: lab.test(person, each) for person in tested}
        lineup = lab.strangers(self.people, self.frames, side.kind)
        shown = lineup.shown
        return {
            name: lab.cache.about(
                lineup, name, partial(np.compress, shown == name, lineup.frames, 0)
            )
            for name in dict.fromkeys(shown)
        }

    def familiarity(self, lab: Lab, frames: Frames, observer: str) -> np.ndarray:
        distances = lab.memories.distances(frames, observer, in_sigmas=False)
        return familiarity(distances, lab.memories.exposure(observer).tolist(), self.gain)
