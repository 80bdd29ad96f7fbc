"""Relate what was drawn for each repeat to how its infant ended."""

from itertools import product
from typing import Any

import pandas as pd
from scipy import stats

from sim.report.statistics.inference import NOTHING, last_day
from sim.results.stored import StoredResults

FEWEST = 3  # repeats


def outcomes(results: StoredResults, probe: str, measure: str, key: str) -> pd.DataFrame:
    """Each run's last value, with what was drawn for it as `x`."""
    runs = results.labelled(results.runs)
    drawn = runs[["variant", "repeat"]].assign(x=runs[key])
    rows = last_day(results.measure(probe, measure))
    return rows.merge(drawn, on=["variant", "repeat"]).dropna(subset="x")


def has_a_slope(rows: pd.DataFrame) -> bool:
    is_number = pd.api.types.is_numeric_dtype(rows["x"])
    return is_number and len(rows) >= FEWEST and min(rows["x"].std(), rows["value"].std()) > NOTHING


def fitted(rows: pd.DataFrame) -> tuple[Any, float]:
    """SciPy's straight line, and half the width of the 95% interval of its slope."""
    line = stats.linregress(rows["x"], rows["value"])
    return line, stats.t.ppf(0.975, len(rows) - 2) * line.stderr


def relations(results: StoredResults) -> pd.DataFrame:
    """A straight line through each probe's main figure, against each number that was drawn."""
    found = []
    for probe, key in product(results.about["probes"], results.about["sampled"]):
        for _, rows in outcomes(results, probe, "", key).groupby("variant", sort=False):
            if has_a_slope(rows):
                line, half = fitted(rows)
                found.append(
                    {"probe": probe, **rows.iloc[0][["arm", *results.swept]].to_dict()}
                    | {"sampled": key, "repeats": len(rows), "slope": line.slope}
                    | {"low": line.slope - half, "high": line.slope + half}
                    | {"intercept": line.intercept, "r": line.rvalue, "p": line.pvalue}
                )
    return pd.DataFrame(found)
