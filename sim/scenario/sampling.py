"""Draw settings anew for each repeat, from distributions or from the rows of a table."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator
lazy from scipy.stats import truncnorm

from models.settings import Settings
from sim.scenario.reading import Document, Origin
from sim.settings.units import exact_days
from sim.streams import Stream

Amount = Annotated[float, BeforeValidator(lambda v: exact_days(v) if isinstance(v, str) else v)]
INFANT = "schedule.infant"


class Normal(Settings):
    mean: Amount
    """Its mean, before any cut."""
    sd: Amount = Field(gt=0)
    """Its standard deviation, before any cut."""
    low: Amount | None = None
    """Where it is cut off below."""
    high: Amount | None = None
    """Where it is cut off above."""


class Source(Settings):
    """Give one of these. An amount may be an age, such as `3 months`."""

    uniform: tuple[Amount, Amount] | None = None
    """[lowest, highest]."""
    log_uniform: tuple[Amount, Amount] | None = None
    """The same, but even in logarithms."""
    integers: tuple[int, int] | None = None
    """[lowest, highest], both included."""
    normal: Normal | None = None
    choice: list[Any] | None = Field(None, min_length=1)
    """Equally likely values."""
    file: Path | None = None
    """A table with a row for each family and a column for each dotted key. The name is your own."""

    @model_validator(mode="after")
    def is_one_thing(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError(f"give exactly one of {', '.join(Source.model_fields)}")
        ends = self.normal and (self.normal.low, self.normal.high)
        low, high = self.uniform or self.log_uniform or self.integers or ends or (None, None)
        if low is not None and high is not None and low >= high:
            raise ValueError("the lowest value must come first, and be below the highest")
        if self.log_uniform and self.log_uniform[0] <= 0:
            raise ValueError("`log_uniform` needs values above 0")
        return self

    def draw(self, rng: np.random.Generator) -> Any:
        if self.choice:
            return self.choice[rng.integers(len(self.choice))]
        if self.integers:
            return int(rng.integers(*self.integers, endpoint=True))
        if normal := self.normal:
            ends = [-np.inf if normal.low is None else normal.low]
            ends += [np.inf if normal.high is None else normal.high]
            scores = (np.array(ends) - normal.mean) / normal.sd
            value = truncnorm.ppf(rng.random(), *scores, normal.mean, normal.sd)
        elif self.log_uniform:
            value = np.exp(rng.uniform(*np.log(self.log_uniform)))
        else:
            value = rng.uniform(*self.uniform or ())
        return float(f"{value:.6g}")


@dataclass(frozen=True)
class Draw:
    """What one source gives one repeat."""

    settings: Document
    labels: dict[str, Any]  # for runs.csv alone


@dataclass(frozen=True)
class Sample:
    """Each source is a distribution, with where it was written, or the rows of a file."""

    sources: dict[str, tuple[Source, Origin] | list[Draw]]
    seed: int

    def draws(self, repeat: int) -> list[Draw]:
        found = []
        for name, source in self.sources.items():
            stream = Stream((self.seed, "sample", name))
            if isinstance(source, list):
                # Every row has its turn before any has a second.
                lap, turn = divmod(repeat, len(source))
                found.append(source[stream.rng(lap).permutation(len(source))[turn]])
            else:
                value, origin = source[0].draw(stream.rng(repeat)), source[1]
                origin = origin._replace(source=f"Repeat {repeat} of {origin.source}")
                found.append(Draw(Document({name: value}, {(): origin}), {}))
        return found

    @property
    def keys(self) -> list[str]:
        """The settings that it can change."""
        keys: dict[str, Any] = {}
        for name, source in self.sources.items():
            rows = [row.settings.data for row in source] if isinstance(source, list) else [[name]]
            keys |= dict.fromkeys(key for row in rows for key in row)
        return list(keys)

    @property
    def labels(self) -> list[str]:
        files = (source for source in self.sources.values() if isinstance(source, list))
        return [label for rows in files for label in rows[0].labels]

    @property
    def text_columns(self) -> list[str]:
        """Those of runs.csv that hold names, which must not be read back as numbers."""
        draws = [row for rows in self.sources.values() if isinstance(rows, list) for row in rows]
        labels = {key for row in draws for key, own in row.labels.items() if isinstance(own, str)}
        return sorted(labels | {INFANT} & {*self.keys})

    def plain(self) -> dict[str, Any]:
        """All that decides the draws, wherever the files lie and however they are laid out."""
        return {
            name: [
                [sorted(row.settings.data.items()), sorted([*row.labels.items()][1:])]
                for row in source
            ]
            if isinstance(source, list)
            else source[0].model_dump(exclude_defaults=True)
            for name, source in self.sources.items()
        }
