"""What a probe measures."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

# Arrays that broadcast together: `value`, and any of `shown`, `other` and `score`.
Trials = dict[str, ArrayLike]


class Row(NamedTuple):
    """One measurement. A probe's main figure has no condition and no person."""

    value: float
    n: int
    condition: str = ""
    person: str = ""
    trials: Trials | Callable[[], Trials] | None = None  # a function, where they are costly
    looks: Sequence[dict[str, Any]] = ()  # rows for looking.csv

    @classmethod
    def of(
        cls, values: ArrayLike, condition: str = "", person: str = "", **more: ArrayLike
    ) -> Self:
        """The mean of some trials."""
        values = np.asarray(values)
        return cls(values.mean(), values.size, condition, person, {"value": values} | more)
