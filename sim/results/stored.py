"""A study's saved tables, read back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from sim.errors import UserError, check_arms, listing, suggest
from sim.files import is_whole_archive
from sim.results.about import Damaged
from sim.results.layouts import LAYOUTS, ByAge
from sim.results.runs import BRAIN, FACES, REMAKE, brain_file
from sim.results.tables import COLUMNS
from sim.settings.units import as_list, exact_days, whole_days
lazy from sim.results.brain import TrainedBrain, saved_brain


@dataclass(frozen=True, repr=False)
class StoredResults:
    """Each table is its CSV file, as a pandas DataFrame."""

    folder: Path
    about: dict[str, Any]  # run.json
    results: pd.DataFrame
    encounters: pd.DataFrame
    people: pd.DataFrame
    ties: pd.DataFrame
    events: pd.DataFrame
    runs: pd.DataFrame
    looking: pd.DataFrame

    def brain(
        self,
        arm: str | None = None,
        repeat: int = 0,
        where: dict | None = None,
        age: str | int | None = None,
    ) -> TrainedBrain:
        """One run's brain, on its last day or at an age in `save_brains`.

        `where` gives swept values, as in runs.csv.
        """
        runs = self.runs
        for key, value in {"arm": arm, "repeat": repeat, **(where or {})}.items():
            if key not in runs:
                raise UserError(f"'{key}' is not swept. {suggest(key, self.swept)}")
            if value is not None and not (runs[key] == value).any():
                advice = suggest(value, map(str, runs[key].unique()))
                raise UserError(f"No run here has {key} = {value}. {advice}")
            runs = runs if value is None else runs[runs[key] == value]
        if len(runs) > 1:
            choices = listing(self.labelled(runs)["variant"])
            raise UserError(f"Say which run, with `arm` and `where`. There are: {choices}.")
        run = runs.iloc[0]
        try:
            day = run["days"] if age is None else whole_days(exact_days(age))
        except ValueError as error:
            raise UserError(f"{error}.") from None
        file = self.folder / run["folder"] / (BRAIN if day == run["days"] else brain_file(day))
        if day != run["days"] and not file.exists():
            days = [int(own.stem[6:]) for own in sorted(file.parent.glob("brain-?????.pt"))]
            raise UserError(
                f"No brain was kept on day {day}, only on {listing([*days, run['days']])}. "
                "`save_brains` chooses the ages."
            )
        return self.open_brain(file, run["precision"])

    def open_brain(self, file: Path, precision: str) -> TrainedBrain:
        return saved_brain(file, precision)

    def only(self, arms: Sequence[str]) -> Self:
        """The results of some arms; of all, if none is named."""
        check_arms(arms := as_list(arms), self.arms)
        tables = {name: getattr(self, name) for name in COLUMNS}
        return replace(self, **{n: t[t["arm"].isin(arms)] for n, t in tables.items() if arms})

    @property
    def layout(self) -> ByAge:
        return LAYOUTS[self.about["design"]]

    @property
    def swept(self) -> list[str]:
        return list(self.about["swept"])

    @cached_property
    def arms(self) -> list[str]:
        return list(self.runs["arm"].unique())

    def labelled(self, table: pd.DataFrame, without: Collection[str] = ()) -> pd.DataFrame:
        """`table` with `point`, its place in the sweep in words, and `variant`, with its arm."""
        point = pd.Series("", table.index, str)
        for key in (key for key in self.swept if key not in without):
            point += f", {key.removeprefix('brain.')} = " + table[key].astype(str)
        return table.assign(point=point.str[2:], variant=table["arm"] + point)

    def measure(self, probe: str, condition: str = "", by_person: bool = False) -> pd.DataFrame:
        rows = self.results
        chosen = (rows["probe"] == probe) & (rows["condition"] == condition)
        return self.labelled(rows[chosen & ((rows["person"] != "") == by_person)])

    def probes_of(self, *types: str) -> list[str]:
        return [name for name, about in self.about["probes"].items() if about["type"] in types]

    def pictures(self, run: pd.Series) -> dict[str, np.ndarray]:
        """The faces that a run left for the figures. There are none where photos are private."""
        file = self.folder / run["folder"] / FACES
        if not file.exists():
            return {}
        if not is_whole_archive(file):
            raise Damaged(f"{file}: this file is damaged.", REMAKE)
        with np.load(file) as arrays:
            return dict(arrays)
