"""What one person looks like, and how such people are drawn from the population."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.settings.features import FEATURE_SETS, FEATURES, Beard, HairStyle, Sex
from sim.streams import Stream

ADULT = 16  # years


@dataclass(frozen=True, eq=False)
class Appearance:
    sex: Sex
    age: float  # years
    ancestry: NDArray[np.float64]  # shares of ANCESTRIES, summing to 1
    features: dict[str, float]  # z-scores
    hair: HairStyle
    beard: Beard
    glasses: bool
    details: Stream  # moles, partings and all else that has no name
    mask: bool = False
    hat: bool = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Appearance) and self.traits == other.traits

    def __hash__(self) -> int:
        return hash(self.traits)

    @cached_property
    def traits(self) -> tuple:
        """Every field, in a form that can be hashed."""
        plain = {"ancestry": tuple(self.ancestry), "features": tuple(self.features.items())}
        return tuple(plain.get(part.name, getattr(self, part.name)) for part in fields(self))


def draw_appearance(
    stream: Stream,
    sex: Sex,
    age: float,
    ancestry: NDArray[np.float64],
    genes: NDArray[np.float64],
) -> Appearance:
    """Complete a person with a look that suits them. The shares are assumed, not measured."""
    rng = stream.rng("look")
    balding = float(np.clip((age - 25) / 130, 0, 0.4))
    african = float(ancestry[0])
    styles: dict[HairStyle, float] = (
        {"long": 4 if age < 55 else 0.7, "bob": 2.5, "tied": 2, "short": 0.2 + 6 * balding}
        if sex == "female"
        else {"short": 5, "cropped": 1.5 + 14 * african, "bald": 8 * balding, "bob": 0.2}
    )
    styles |= {"fringe": 1 if sex == "female" else 2.5, "curly": 0.7 + 4 * african}
    beards: dict[Beard, float] = {"none": 1}
    if sex == "male" and age >= ADULT:
        beards = {"none": 5, "stubble": 2.5, "moustache": 0.6, "goatee": 0.8, "full": 1.3}
    hair = list(styles)[pick(list(styles.values()), rng.random())]
    beard = list(beards)[pick(list(beards.values()), rng.random())]
    glasses = rng.random() < np.interp(age, [4, 30, 70], [0.02, 0.17, 0.5])
    features = dict(zip(FEATURES, genes.clip(-2.8, 2.8).tolist(), strict=True))
    return Appearance(sex, age, ancestry, features, hair, beard, bool(glasses), stream)


def pick(weights: list[float], uniform: float) -> int:
    return int(np.searchsorted(np.cumsum(weights), uniform * sum(weights), side="right"))


def with_spread(person: Appearance, spread: dict[str, float]) -> Appearance:
    """The person as the renderer draws them, with `faces.spread` applied."""
    features = dict(person.features)
    for name, factor in spread.items():
        for feature in FEATURES if name == "all" else FEATURE_SETS.get(name, (name,)):
            features[feature] *= factor
    return replace(person, features=features)
