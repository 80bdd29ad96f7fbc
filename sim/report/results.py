"""Open a study, with results that can also print and draw themselves."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

lazy from matplotlib.axes import Axes
lazy from pandas import DataFrame

from sim.files import Busy, locked, write_text
from sim.results.about import Damaged, read_about
from sim.results.checkpoints import reached
from sim.results.migrations import runs_of_format_1
from sim.results.runs import BRAIN, RESULT, SHARED, clear_leftovers, clear_shared_work, runs_with
from sim.results.stored import StoredResults
from sim.results.tables import are_current, as_csv, read_tables, write_tables
from sim.settings.units import as_list
lazy from sim.report.figures.plotting import plot_probe, write_plots
lazy from sim.report.power import power_table
lazy from sim.report.text.summary import summary_text
lazy from sim.results.brain import TrainedBrain, brain_at_checkpoint


class Results(StoredResults):
    def __repr__(self) -> str:
        return summary_text(self)

    def plot(
        self,
        probe: str | None = None,
        condition: str = "",
        *,
        arms: Sequence[str] = (),
        people: Sequence[str] = (),
        ax: Axes | None = None,
    ) -> Axes:
        """One probe, or the first, against age: for some arms, or some people, or all."""
        probe = probe or next(iter(self.about["probes"]), "")
        return plot_probe(self.only(arms), probe, condition, as_list(people), ax)

    def power(self, alpha: float = 0.05) -> DataFrame:
        """For each `looking` effect and number of infants, as the `power` command writes it."""
        return power_table(self, alpha)

    @cached_property
    def unfinished(self) -> Unfinished:
        """What stopped, failed or running runs had reached, kept apart from the finished ones."""
        return Unfinished(self.folder, self.about, **reached(self.folder, self.about))


class Unfinished(Results):
    """Runs as far as their last checkpoints. Only `results` and `runs` have rows."""

    def __repr__(self) -> str:
        runs = self.labelled(self.runs).itertuples()
        lines = [f"{run.variant}, repeat {run.repeat}, had reached day {run.days}." for run in runs]
        return "\n".join(lines) or "No unfinished run has a checkpoint."

    def open_brain(self, file: Path, precision: str) -> TrainedBrain:
        if file.name != BRAIN:
            return super().open_brain(file, precision)
        return brain_at_checkpoint(self.folder, file.parent, self.about["study"])


def open_study(folder: str | Path) -> Results:
    """A study's results. Of one that is stopped or still running, those that are finished."""
    tables, about = read_tables(Path(folder), read_about(Path(folder)))
    if about["format"] == 1:
        tables["runs"] = runs_of_format_1(tables["runs"])
    return Results(Path(folder), about, **tables)


def reopen(folder: Path) -> tuple[Results, list[str]]:
    """Open a study, and remake any table that was changed or is behind. Returns notes on that too.

    A study that is running is only read, and so is one whose runs have lost their results.
    """
    results, notes = open_study(folder), []
    finished = runs_with(RESULT, folder)
    for run_folder in finished:
        clear_leftovers(run_folder)
    if (folder / SHARED).exists():
        with suppress(Busy), locked(folder):
            clear_shared_work(folder)
    saved = read_about(folder)
    is_current = "checksums" in saved and are_current(folder, saved, saved["checksums"])
    if not is_current and len(finished) >= max(1, saved.get("finished", 0)):
        try:
            with suppress(Busy), locked(folder):
                notes = write_tables(folder)
        except Damaged as error:  # the tables that opened are whole without it
            notes = [str(error)]
    return results, notes


def write_unfinished(results: Results) -> list[str]:
    """Save and draw what unfinished runs had reached. Returns lines that say so."""
    if not len((unfinished := results.unfinished).runs):
        return []
    out = results.folder / "unfinished"
    out.mkdir(exist_ok=True)
    write_text(out / "results.csv", as_csv(unfinished.results))
    if (unfinished.results["condition"] == "").any() and not results.layout.is_a_grid:
        write_plots([unfinished], [], [], [], out)
    return [repr(unfinished), f"Their results so far are in {out}."]
