"""A study's saved tables, read back."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from sim.errors import UserError, check_arms, listing, suggest
from sim.files import Busy, is_whole_archive, locked
from sim.results.about import Damaged, read_about
from sim.results.checkpoints import reached
from sim.results.runs import FACES, REMAKE, RESULT, clear_leftovers, runs_with
from sim.results.tables import COLUMNS, are_current, read_tables, with_settings_used, write_tables
from sim.scenario.units import as_list

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from sim.report.brain import TrainedBrain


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
        return self.open_brain(runs.iloc[0])

    def open_brain(self, run: pd.Series) -> "TrainedBrain":
        from sim.report.brain import last_brain

        return last_brain(self.folder / run["folder"], run["precision"])

    @cached_property
    def unfinished(self) -> "Unfinished":
        """What stopped, failed or running runs had reached, kept apart from the finished ones."""
        return Unfinished(self.folder, self.about, **reached(self.folder, self.about))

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
        file = self.folder / run["folder"] / FACES
        if not file.exists():
            return {}
        if not is_whole_archive(file):
            raise Damaged(f"{file}: this file is damaged.", REMAKE)
        with np.load(file) as arrays:
            return dict(arrays)


class Unfinished(Results):
    """Runs as far as their last checkpoints. Only `results` and `runs` have rows."""

    def __repr__(self) -> str:
        runs = self.labelled(self.runs).itertuples()
        lines = [f"{run.variant}, repeat {run.repeat}, had reached day {run.days}." for run in runs]
        return "\n".join(lines) or "No unfinished run has a checkpoint."

    def open_brain(self, run: pd.Series) -> "TrainedBrain":
        from sim.report.brain import brain_at_checkpoint

        return brain_at_checkpoint(self.folder, self.folder / run["folder"], self.about["study"])


def open_study(folder: str | Path) -> Results:
    """A study's results. Of one that is stopped or still running, those that are finished."""
    tables, about = read_tables(Path(folder), read_about(Path(folder)))
    if about["format"] == 1:
        tables["runs"] = with_settings_used(tables["runs"])
    return Results(Path(folder), about, **tables)


def reopen(folder: Path) -> tuple[Results, list[str]]:
    """Open a study, and remake any table that was changed or is behind. Returns notes on that too.

    A study that is running is only read, and so is one whose runs have lost their results.
    """
    results, notes = open_study(folder), []
    finished = runs_with(RESULT, folder)
    for run_folder in finished:
        clear_leftovers(run_folder)
    saved = read_about(folder)
    is_current = "checksums" in saved and are_current(folder, saved, saved["checksums"])
    if not is_current and len(finished) >= max(1, saved.get("finished", 0)):
        try:
            with suppress(Busy), locked(folder):
                notes = write_tables(folder)
        except Damaged as error:  # the tables that opened are whole without it
            notes = [str(error)]
    return results, notes
