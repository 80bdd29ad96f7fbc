"""A study's saved tables, read back."""

import io
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from sim.errors import UserError, check_arms, listing, suggest
from sim.scenario.units import as_list
from sim.study import FORMAT
from sim.study.gathering import COLUMNS, finished_runs, gather

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from sim.report.brain import TrainedBrain

# Read as text even if they look like numbers or like NA.
TEXT = (
    "arm",
    "probe",
    "condition",
    "person",
    "place",
    "other",
    "event",
    "folder",
    "changed_on_resume",
)


def read_about(folder: Path) -> dict[str, Any]:
    try:
        about = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        is_newer = about["format"] > FORMAT
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError(
            f"{folder}: this is not a study's folder; it has no run.json of ours."
        ) from None
    if is_newer:
        raise UserError(f"{folder}: a newer First Faces wrote this study. Upgrade to open it.")
    return about


@dataclass(frozen=True, repr=False)
class Results:
    """Each table is its CSV file, as a pandas DataFrame."""

    folder: Path
    about: dict[str, Any]  # run.json
    results: pd.DataFrame
    encounters: pd.DataFrame
    people: pd.DataFrame
    ties: pd.DataFrame
    events: pd.DataFrame
    runs: pd.DataFrame

    def __repr__(self) -> str:
        from sim.report.summary import summary_text

        return summary_text(self)

    def plot(
        self,
        probe: str | None = None,
        condition: str = "",
        *,
        arms: Sequence[str] = (),
        people: Sequence[str] = (),
        ax: "Axes | None" = None,
    ) -> "Axes":
        """One probe, or the first, against age: for some arms, or some people, or all."""
        from sim.report.plotting import plot_probe

        probe = probe or next(iter(self.about["probes"]), "")
        return plot_probe(self.only(arms), probe, condition, as_list(people), ax)

    def brain(
        self, arm: str | None = None, repeat: int = 0, where: dict | None = None
    ) -> "TrainedBrain":
        """One run's brain on its last day. `where` gives swept values, as in runs.csv."""
        from sim.report.brain import TrainedBrain

        runs = self.runs
        for key, value in {"arm": arm, "repeat": repeat, **(where or {})}.items():
            if key not in runs:
                raise UserError(f"'{key}' is not swept. {suggest(key, self.swept)}")
            if value is not None and not (runs[key] == value).any():
                advice = suggest(value, map(str, runs[key].unique()))
                raise UserError(f"No finished run has {key} = {value}. {advice}")
            runs = runs if value is None else runs[runs[key] == value]
        if len(runs) > 1:
            choices = listing(self.labelled(runs)["variant"])
            raise UserError(f"Say which run, with `arm` and `where`. There are: {choices}.")
        return TrainedBrain(self.folder / runs["folder"].iloc[0] / "brain.pt")

    def only(self, arms: Sequence[str]) -> "Results":
        """The results of some arms; of all, if none is named."""
        check_arms(arms := as_list(arms), self.arms)
        tables = {name: getattr(self, name) for name in COLUMNS}
        return replace(self, **{n: t[t["arm"].isin(arms)] for n, t in tables.items() if arms})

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
        file = self.folder / run["folder"] / "faces.npz"
        if not file.exists():
            return {}
        with np.load(file) as arrays:
            return dict(arrays)


def open_study(folder: str | Path) -> Results:
    """A study's results. Of one that is stopped or still running, those that are finished."""
    folder = Path(folder)
    about = read_about(folder)
    sources: dict[str, Any] = {name: folder / f"{name}.csv" for name in COLUMNS}
    is_behind = len(finished_runs(folder)) > about.get("finished", -1)
    if is_behind or not all(file.exists() for file in sources.values()):
        texts, about["machines"], about["finished"] = gather(folder, list(about["swept"]))
        sources = {name: io.StringIO(text) for name, text in texts.items()}
    text = [*TEXT, *(key for key, values in about["swept"].items() if str in map(type, values))]
    tables = {}
    for name, source in sources.items():
        table = pd.read_csv(
            source, dtype=dict.fromkeys(text, str), keep_default_na=False, na_values=""
        )
        tables[name] = table.fillna(dict.fromkeys(text, ""))
    return Results(folder, about, **tables)
