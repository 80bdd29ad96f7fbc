"""The schema of a protocol: a scripted guest list over fixed frames."""

from functools import cached_property
from itertools import combinations
from typing import Literal, Self

from pydantic import Field, model_validator

from models.settings import Settings
from sim.settings.units import MOST_PEOPLE, Name

MOST_IN_STEPS = 100


class Protocol(Settings):
    design: Literal["pairs", "core", "diet"] = "pairs"
    """Every pair at each step; a core with one visitor at a time; or everyone in a single day."""
    first: int = Field(2, ge=2, le=MOST_IN_STEPS)
    """People at the first step; in the core design they are the core."""
    people: int = Field(10, ge=2, le=MOST_PEOPLE)
    """People at the last step. Each step adds one."""
    pool: int = Field(20, ge=2, le=MOST_PEOPLE)
    """Rendered people from whom each repeat of `pairs` or `core` draws its own."""
    population: Name = "diet"
    """A name for the rendered people of a `diet`. Another name gives other people."""
    frames: int = Field(1000, ge=1, le=5000)
    """Each person's fixed frames, all shown whenever they are present."""

    @model_validator(mode="after")
    def has_enough_people(self) -> Self:
        if not self.is_diet and not self.first <= self.people <= min(self.pool, MOST_IN_STEPS):
            raise ValueError(
                f"`people` must be at least `first`, and at most `pool` and {MOST_IN_STEPS}"
            )
        return self

    @property
    def is_diet(self) -> bool:
        return self.design == "diet"

    @property
    def names(self) -> list[str]:
        return [f"person {number}" for number in range(1, self.people + 1)]

    @cached_property
    def steps(self) -> list[list[tuple[str, ...]]]:
        """For each step its substeps, and for each substep who is present."""
        names, core = self.names, tuple(self.names[: self.first])
        sizes = range(self.first, self.people + 1)
        if self.is_diet:
            return [[tuple(names)]]
        if self.design == "pairs":
            return [list(combinations(names[:size], 2)) for size in sizes]
        steps = [[core, *((*core, guest) for guest in names[self.first : size])] for size in sizes]
        steps[0] += combinations(core, 2)
        return steps
