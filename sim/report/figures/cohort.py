"""A cohort's last results, against what was drawn for each repeat."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim.probes.base import condition
from sim.report.figures.lines import FLOOR_LINES, draw_floor
from sim.report.figures.style import MARKERS, Legend, colour
from sim.report.statistics.relations import fitted, has_a_slope, outcomes
from sim.results.stored import StoredResults


def draw_cohort(axes: Axes, results: StoredResults, probe: str, measure: str, point: str) -> Legend:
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
