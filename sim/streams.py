"""Named random streams.

A draw depends on what it is for, and never on the draws that came before it. That is why two
arms live the same life until they differ by design.
"""

import hashlib
import json
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Stream:
    """A name for some randomness, such as (seed, repeat, "routine", "visits", day)."""

    key: tuple[str | int, ...]

    def at(self, *more: str | int) -> Stream:
        return Stream((*self.key, *more))

    @property
    def seed(self) -> int:
        name = json.dumps(self.key, default=int).encode()
        return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest()) >> 1

    def rng(self, *more: str | int) -> np.random.Generator:
        return np.random.default_rng(self.at(*more).seed)
