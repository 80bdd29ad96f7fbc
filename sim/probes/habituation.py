"""After looking at one stranger, how much is the infant expected to prefer another?"""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from sim.faces.source import Lineup
from sim.probes.base import HUMAN, condition
from sim.probes.lab.rows import Row
from sim.probes.looking.design import Constants, Familiarise, Procedure
from sim.probes.strangers import OfStrangers
from sim.settings.features import ANCESTRIES
from sim.settings.units import MONTH
from sim.world.gaze import GAIN
lazy from sim.probes.lab.lab import Lab
lazy from sim.probes.looking.visits import among, mirrored_shares

# From and to which month, for the infant's own group and for another: Sugden & Marquis (2017).
INFANTS = {(0, 4.5): (0.573, 0.561), (5, 7.5): (0.592, 0.537), (8, 12): (0.577, 0.528)}
STANDARD = Familiarise(seconds=20)
VISITS = 32  # for each stranger, each made twice


class Habituation(OfStrangers):
    label = "Novelty preference (share of looking)"
    reads = ("memory",)

    type: str = "habituation"
    gain: float = Field(GAIN, gt=0, le=20)
    """That of the model of looking."""
    same_photo: bool = False
    """Whether the old face comes back in the very photo, and not in a new pose and light."""
    inverted: bool = False
    """Whether every face is upside down."""

    def measure(self, lab: Lab) -> Iterator[Row]:
        lineup = self.lineup(lab, meeting=1)
        lineup = lab.stimuli.inverted(lineup) if self.inverted else lineup
        procedure = Procedure(familiarise=STANDARD, model=Constants(gain=self.gain))
        shown, names = self.visits(lineup), lineup.shown[lineup.first_sittings]
        for observer in lab.observers:
            embeddings = lab.embed(lineup.frames, observer)
            apart = among(embeddings)[shown[:, :, None], shown[:, None]]
            familiar = lab.memories.lasting(embeddings, observer, self.gain)[shown]
            measures = {"": mirrored_shares(procedure, apart, familiar)}
            measures |= {"old_distance": apart[:, 0, 1], "new_distance": apart[:, 0, 2]}
            for name, values in measures.items():
                means = values.reshape(len(names), -1).mean(axis=1)
                yield Row.of(means, condition(name, observer), shown=names)
        yield Row(0.5, len(names), "chance")
        yield from self.human(lab)

    def visits(self, lineup: Lineup) -> np.ndarray:
        """[visits, 3]: the rows of the frame that is studied, of the old face and of the new."""
        rng, people, first = np.random.default_rng(0), lineup.people, lineup.first_sittings
        found = []
        for studied in np.flatnonzero(first):
            is_same = people == people[studied]
            old, new = map(
                np.flatnonzero, (is_same & (first == self.same_photo), ~is_same & ~first)
            )
            columns = [studied], old, rng.permutation(new)
            found.append(np.column_stack([np.resize(own, VISITS) for own in columns]))
        return np.vstack(found)

    def human(self, lab: Lab) -> Iterator[Row]:
        if self.inverted or self.same_photo:
            return
        world, seen = lab.world, lab.world.infant.face_minutes.items()
        minutes = sum(own * world.people[name].appearance.ancestry for name, own in seen)
        home = ANCESTRIES[np.argmax(minutes)]
        strangers = [self.ancestry] if self.ancestry else world.scenario.faces.ancestry
        for (start, end), values in INFANTS.items():
            if seen and len(strangers) == 1 and start <= round(world.day / MONTH, 1) <= end:
                yield Row(values[strangers[0] != home], 0, HUMAN)
