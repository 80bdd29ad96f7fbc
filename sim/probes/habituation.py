"""After looking at one stranger until bored, does the infant look longer at another?"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from sim.probes.base import HUMAN, condition
from sim.probes.lab.rows import Row
from sim.probes.strangers import OfStrangers
from sim.settings.features import ANCESTRIES
from sim.settings.units import MONTH
from sim.world.gaze import GAIN

if TYPE_CHECKING:
    from sim.probes.lab.lab import Lab

# From and to which month, for the infant's own group and for another: Sugden & Marquis (2017).
INFANTS = {(0, 4.5): (0.573, 0.561), (5, 7.5): (0.592, 0.537), (8, 12): (0.577, 0.528)}


class Habituation(OfStrangers):
    label = "Novelty preference (share of looking)"

    type: str = "habituation"
    gain: float = Field(GAIN, gt=0, le=20)
    """How steeply looking grows with distance. It is the link's one fitted constant."""
    same_photo: bool = False
    """Whether the old face comes back in the very photo, and not in a new pose and light."""
    inverted: bool = False
    """Whether every face is upside down."""

    def measure(self, lab: "Lab") -> Iterator[Row]:
        lineup = self.lineup(lab, meeting=1)
        lineup = lab.stimuli.inverted(lineup) if self.inverted else lineup
        people, first = lineup.people, lineup.first_sittings
        for observer in lab.observers:
            embeddings = lab.embed(lineup.frames, observer)
            trials = []
            for person, boring in zip(people[first], embeddings[first], strict=True):
                apart = np.linalg.norm(embeddings - boring, axis=1)
                old = apart[(people == person) & (first == self.same_photo)]
                trials.append(self.looks(old[:, None], apart[(people != person) & ~first]))
            measures = zip(("", "old_distance", "new_distance"), np.transpose(trials), strict=True)
            for name, values in measures:
                yield Row.of(values, condition(name, observer), shown=lineup.shown[first])
        yield Row(0.5, len(trials), "chance")
        yield from self.human(lab)

    def looks(self, old: np.ndarray, new: np.ndarray) -> tuple[float, float, float]:
        """Each face is looked at in proportion to exp(gain x its distance from the boring one)."""
        shares = 1 / (1 + np.exp(self.gain * (old - new)))
        return shares.mean(), old.mean(), new.mean()

    def human(self, lab: "Lab") -> Iterator[Row]:
        if self.inverted or self.same_photo:
            return
        world, seen = lab.world, lab.world.infant.face_minutes.items()
        minutes = sum(own * world.people[name].appearance.ancestry for name, own in seen)
        home = ANCESTRIES[np.argmax(minutes)]
        strangers = [self.ancestry] if self.ancestry else world.scenario.faces.ancestry
        for (start, end), values in INFANTS.items():
            if seen and len(strangers) == 1 and start <= round(world.day / MONTH, 1) <= end:
                yield Row(values[strangers[0] != home], 0, HUMAN)
