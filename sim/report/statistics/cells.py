"""The cells of a diet study, and the visual-diet paper's regressions over them."""

from itertools import product

import pandas as pd

from sim.report.statistics.inference import NOTHING, regression
from sim.results.stored import StoredResults

GRID = {"protocol.people": "people", "protocol.frames": "images"}
CELL = ["series", "people", "images"]
# Beside each probe's main figure, in cells.csv.
MEASURES = ("non_critical_sensitivity", "to_pixels", "to_reference")
PREDICTORS = {"non_critical_sensitivity": "non-critical", "": "critical"}
PAPERS_TOTAL = 10_000  # images


def with_series(results: StoredResults, table: pd.DataFrame) -> pd.DataFrame:
    """`table` with `series`: its arm and its place in the sweep, apart from the diet's size."""
    return table.assign(series=results.labelled(table, without=GRID)["variant"])


def by_cell(results: StoredResults, probe: str, condition: str = "") -> pd.DataFrame:
    """Each run's last value, with its `series`, `people` and `images`."""
    keys = ["arm", "repeat", *results.swept]
    runs = with_series(results, results.runs[[*dict.fromkeys([*keys, *GRID])]])
    runs = runs.assign(**{name: runs[key] for key, name in GRID.items()})
    rows = results.measure(probe, condition).drop_duplicates(keys, keep="last")
    return rows[[*keys, "value"]].merge(runs, on=keys)[[*CELL, "repeat", "value"]]


def cells(results: StoredResults) -> pd.DataFrame:
    """A row for each cell and a column for each measure, as means over repeats."""
    if not len(results.results):
        return pd.DataFrame()
    columns: dict[str, pd.Series] = {}
    for probe, measure in product(results.about["probes"], ("", *MEASURES)):
        values = by_cell(results, probe, measure).groupby(CELL, sort=False)["value"]
        if len(values):
            columns.setdefault("repeats", values.size())
            columns[column(probe, measure)] = values.mean()
    return pd.DataFrame(columns).reset_index()


def column(probe: str, measure: str) -> str:
    return f"{probe}/{measure}" if measure else f"{probe}/main"


def regressions(results: StoredResults) -> pd.DataFrame:
    """Verification and view invariance, each on the sensitivity to each set of features."""
    table, found = cells(results), []
    outcomes = results.probes_of("lfw", "verification", "views")
    plan = list(product(results.probes_of("features"), PREDICTORS, outcomes))
    for series, rows in table.groupby("series", sort=False) if len(table) else ():
        for features, measure, outcome in plan:
            x, y = column(features, measure), column(outcome, "")
            both = rows.reindex(columns=[x, y]).dropna()
            if len(both) > 2 and both.std().min() > NOTHING:
                names = {"outcome": outcome, "predictor": f"{PREDICTORS[measure]} {features}"}
                line = regression(*both.to_numpy().T)
                found.append({"series": series, **names, **line, "x": x, "y": y})
    return pd.DataFrame(found)


def shared_total(table: pd.DataFrame) -> int:
    """The paper's number of images if several cells have it, or else the one that most have."""
    grid = table[["people", "images"]].drop_duplicates()
    counts = (grid["people"] * grid["images"]).value_counts().sort_index(ascending=False)
    if counts.max() < 2:
        return 0
    return PAPERS_TOTAL if counts.get(PAPERS_TOTAL, 0) > 1 else int(counts.idxmax())
