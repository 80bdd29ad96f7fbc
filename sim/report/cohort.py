"""Relate what was drawn for each repeat to how its infant ended."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

from sim.probes.base import condition
from sim.report.lines import FLOOR_LINES, draw_floor
from sim.report.results import Results
from sim.report.statistics import NOTHING
from sim.report.style import MARKERS, Legend, colour
from sim.report.summary import last_day

FEWEST = 3  # repeats


def outcomes(results: Results, probe: str, measure: str, key: str) -> pd.DataFrame:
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


def relations(results: Results) -> pd.DataFrame:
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


def draw_cohort(axes: Axes, results: Results, probe: str, measure: str, point: str) -> Legend:
    """A dot for each repeat, and a straight line within its 95% interval."""
    legend: Legend = {}
    key = results.about["figure"]["across"]
    rows = outcomes(results, probe, measure, key)
    for index, arm in enumerate(results.arms):
        own, shade = rows[(rows["point"] == point) & (rows["arm"] == arm)], colour(index)
        mark = MARKERS[index % len(MARKERS)]
        legend[arm] = axes.plot(own["x"], own["value"], mark, c=shade, ms=3, alpha=0.55, mew=0)[0]
        if has_a_slope(own):
            (line, of_slope), xs = fitted(own), np.linspace(own["x"].min(), own["x"].max())
            ys = line.intercept + line.slope * xs
            half = of_slope * np.sqrt(own["x"].var(ddof=0) + (xs - own["x"].mean()) ** 2)
            axes.fill_between(xs, ys - half, ys + half, color=shade, alpha=0.16, lw=0)
            axes.plot(xs, ys, c=shade)
    for floor in FLOOR_LINES:
        own = outcomes(results, probe, condition(measure, floor), key)
        own = own[own["point"] == point]
        lines = [(colour(n), in_fifths(own[own["arm"] == a])) for n, a in enumerate(results.arms)]
        legend |= draw_floor(axes, floor, lines)
    axes.set_xlabel(key)
    return legend


def in_fifths(rows: pd.DataFrame) -> pd.Series:
    """The mean in each fifth of the cohort, as a floor can depend on what was drawn too."""
    xs = rows["x"]
    if pd.api.types.is_numeric_dtype(xs):
        xs = xs.groupby(xs.rank(pct=True) // 0.2001).transform("mean")
    return rows["value"].groupby(xs).mean()
