"""Give a rendered face some of a donor's features, as Abudarham and Yovel (2016) did."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.optimize import brentq

from models.arrays import Frames
from sim.faces.appearance import Appearance
from sim.faces.rendered.head import HeadBuilder
from sim.faces.stimuli.studio import photograph, sitter
from sim.settings.faces import Faces
from sim.settings.features import Sex
from sim.streams import Stream

Edit = tuple[Appearance, tuple[str, ...]]  # a donor, and which features they give

DONORS = 8  # candidates, of whom the least alike gives the features


class Retoucher:
    """Edits of one photo, all with its pose, its light and its framing."""

    def __init__(self, who: HeadBuilder, sitting: Stream, size: int) -> None:
        self.who, self.sitting, self.size = who, sitting, size
        self.original = photograph(who, sitting, size)
        self.edited = cache(self.edit)

    def edit(self, edit: Edit, share: float) -> Frames:
        """The photo with the features moved this share of the way to the donor's."""
        (donor, names), own = edit, self.who.person.features
        if not share:
            return self.original
        moved = {name: own[name] + share * (donor.features[name] - own[name]) for name in names}
        changed = HeadBuilder(replace(self.who.person, features=own | moved), self.who)
        return photograph(changed, self.sitting, self.size)

    def change(self, edit: Edit, share: float) -> float:
        return float(np.linalg.norm(self.edited(edit, share) - self.original.astype(float)))

    def matched(self, edits: dict[str, Edit]) -> dict[str, tuple[Frames, float]]:
        """Each edit's photo and share. The smallest is whole, and the others stop at its size."""
        least = min(self.change(edit, 1.0) for edit in edits.values())

        def share_of(edit: Edit) -> float:
            return brentq(lambda share: self.change(edit, share) - least, 0, 1, xtol=0.004)

        shares = {name: share_of(edit) for name, edit in edits.items()}
        return {name: (self.edited(edits[name], share), share) for name, share in shares.items()}


def retouched(
    stream: Stream, faces: Faces, sex: Sex, sets: dict[str, tuple[str, ...]]
) -> tuple[Retoucher, dict[str, Edit]]:
    """A new sitter's photo, and for each set of features its edit. All have the same donor."""
    person, names = sitter(stream, faces, sex), [name for own in sets.values() for name in own]
    donors = (sitter(stream.at("donor", number), faces, sex) for number in range(DONORS))
    donor = max(donors, key=lambda d: sum(abs(d.features[n] - person.features[n]) for n in names))
    photo = Retoucher(HeadBuilder(person), stream.at("same"), faces.size)
    return photo, {name: (donor, features) for name, features in sets.items()}
