"""A kind of person, by which a probe chooses its strangers and a photo folder is cast."""

from typing import NamedTuple

from sim.settings.features import Ancestry, Sex


class Kind(NamedTuple):
    """Whatever is None may be anything."""

    ancestry: Ancestry | None = None
    sex: Sex | None = None
    ages: tuple[float, float] | None = None  # years, with both ends

    def __str__(self) -> str:
        ages = self.ages and "aged {:g} to {:g}".format(*self.ages)
        return ", ".join(filter(None, [self.ancestry, self.sex, ages])) or "anyone"


ANYONE = Kind()
