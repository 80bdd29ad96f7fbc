"""The last day of a study in one small table."""

import pandas as pd

from sim.probes.base import FLOORS, HUMAN
from sim.report.statistics.cells import by_cell
from sim.report.statistics.inference import interval, last_day
from sim.report.text.looking import test_sentences
from sim.report.text.sentences import assumptions, span
from sim.results.about import model_notes
from sim.results.stored import StoredResults

MOST_PEOPLE = 12
WIDEST = 100  # characters


def estimate(values: pd.Series, digits: int) -> str:
    half = f" ± {interval(values):.{digits}f}" if len(values) > 1 else ""
    return f"{values.mean():.{digits}f}{half}"


def estimates(results: StoredResults, rows: pd.DataFrame) -> dict[str, str]:
    is_small = results.about["probes"][rows["probe"].iloc[0]]["type"] == "reconstruction"
    values = last_day(rows).groupby("variant")["value"]
    repeats = results.labelled(results.runs).groupby("variant").size()
    # Somebody may be met, and so tested, in only some of the repeats.
    return {
        str(variant): estimate(own, 5 if is_small else 3)
        + f" (of {len(own)})" * bool(len(own) < repeats[variant])
        for variant, own in values
    }


def summary_table(results: StoredResults) -> pd.DataFrame:
    """A column for each arm and point of the sweep, and a row for each measure and floor."""
    lines: list[tuple[str, pd.DataFrame]] = []
    for probe, about in results.about["probes"].items():
        lines.append((probe, results.measure(probe)))
        if about["type"] == "recognition":
            people = results.measure(probe, by_person=True)
            if results.layout.is_a_life and people["person"].nunique() <= MOST_PEOPLE:
                lines += [
                    (f"  {name}", rows) for name, rows in people.groupby("person", sort=False)
                ]
            lines.append(("  memory rebuilt", results.measure(probe, "rebuilt")))
        if about["type"] == "individuation":
            lines.append(("  people in mind", results.measure(probe, "people")))
            lines.append(("  people met", results.measure(probe, "people/truth")))
        lines += [(f"  floor: {floor}", results.measure(probe, floor)) for floor in FLOORS]
        lines += [(f"  {name}", results.measure(probe, name)) for name in ("reference", HUMAN)]
    lines = [(label, rows) for label, rows in lines if len(rows)]
    cells = [estimates(results, rows) for _, rows in lines]
    variants = results.labelled(results.runs)["variant"].unique()
    return pd.DataFrame(cells, [label for label, _ in lines], variants).fillna("")


def grids(results: StoredResults) -> dict[str, pd.DataFrame]:
    """For a diet, each probe's main figure by people and images.

    A floor that all cells share stands in the heading, and any other has a grid of its own.
    """
    found: dict[str, pd.DataFrame] = {}
    for probe in results.about["probes"]:
        floors = {name: by_cell(results, probe, name) for name in (*FLOORS, "reference")}
        for series, rows in by_cell(results, probe).groupby("series", sort=False):
            shared, apart = [], {}
            for name, own in ((name, own[own["series"] == series]) for name, own in floors.items()):
                levels = set(own.groupby(["people", "images"])["value"].mean().map("{:.3f}".format))
                if len(levels) > 1:
                    apart[f"{probe}, {series}: {name}"] = grid_of(own)
                elif levels:
                    shared.append(f"{name} {levels.pop()}")
            heading = f"{probe}, {series}" + f" ({', '.join(shared)})" * bool(shared)
            found |= {heading: grid_of(rows)} | apart
    return found


def grid_of(rows: pd.DataFrame) -> pd.DataFrame:
    grid = rows.pivot_table("value", "people", "images", lambda values: estimate(values, 3))
    grid.index = pd.Index([f"{people} people" for people in grid.index])
    grid.columns = pd.Index([f"x {images}" for images in grid.columns])
    return grid.fillna("")


def summary_tables(results: StoredResults) -> dict[str, pd.DataFrame]:
    return grids(results) if results.layout.is_a_grid else {"": summary_table(results)}


def caption(results: StoredResults) -> str:
    counts = results.labelled(results.runs).groupby("variant").size()
    repeats = span(counts)
    over = f"the mean of {repeats} repeats ± its 95% interval" if counts.max() > 1 else "one repeat"
    return f"On the last day, {over}"


def blocks(table: pd.DataFrame) -> list[pd.DataFrame]:
    """The table or, if it is too wide, each probe and its floors with a line for each variant."""
    if len(table.to_string().partition("\n")[0]) <= WIDEST:
        return [table]
    table = table[~table.index.str.startswith(" ") | table.index.str.startswith("  floor: ")]
    return [rows.T for _, rows in table.groupby((~table.index.str.startswith(" ")).cumsum())]


def summary_text(results: StoredResults) -> str:
    done, total = len(results.runs), results.about["runs"]
    lines = [f"{done} of {total} runs are finished."] if done < total else []
    lines += model_notes(results.about)
    if not done:
        return "\n".join(lines)
    if results.layout.is_a_grid:
        shown = (f"{heading}\n{grid.to_string()}\n" for heading, grid in grids(results).items())
        lines += [f"{caption(results)}, by people x images of each:", "", *shown]
    elif len(table := summary_table(results)):
        lines += [
            f"{caption(results)}:",
            "",
            *(f"{block.to_string()}\n" for block in blocks(table)),
        ]
    if said := list(test_sentences(results)):
        lines += ["Looking, against chance (0.5):", *said, ""]
    return "\n".join([*lines, *assumptions(results), f"Report: {results.folder / 'report.html'}"])
