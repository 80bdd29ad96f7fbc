"""The figure that a scenario names as the answer to its question."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas.api.typing import SeriesGroupBy

from sim.probes.base import HUMAN, condition, probe_and_condition
from sim.report.figures.cohort import draw_cohort
from sim.report.figures.lines import (
    FLOOR_LINES,
    FLOORS_IN_WORDS,
    draw_arms,
    draw_floor,
    draw_floors,
    mark_events,
)
from sim.report.figures.style import (
    MARKERS,
    CaptionedFigure,
    Legend,
    add_legend,
    colour,
    on_two_lines,
)
from sim.report.figures.trajectories import PANELS
from sim.report.statistics.inference import interval, last_day
from sim.results.stored import StoredResults

MOST_ROWS = 4


def main_figure(results: StoredResults) -> Iterator[CaptionedFigure]:
    """A column for each panel that is named, and a row for each other point of the sweep."""
    if not (plan := results.about["figure"]):
        return
    across, probes = plan["across"], results.about["probes"]
    swept = {key: values for key, values in results.about["swept"].items() if key != across}
    others = replace(results, about=results.about | {"swept": swept})
    points = others.labelled(results.runs)["point"].unique()[:MOST_ROWS]
    measures = [probe_and_condition(name, probes) for name in plan["panels"]]
    figure = Figure((3.3 * len(measures) + 1.7, 2.9 * len(points) + 0.3), layout="constrained")
    axes = figure.subplots(len(points), len(measures), squeeze=False)
    types = [scale(probes[probe]["type"], measure) for probe, measure in measures]
    for (_, column), panel in np.ndenumerate(axes):
        if panel is not (first := axes[0, types.index(types[column])]):
            panel.sharey(first)
    legend: Legend = {}
    for row, point in zip(axes, points, strict=True):
        for panel, name, (probe, measure) in zip(row, plan["panels"], measures, strict=True):
            rows = others.measure(probe, measure)
            rows = rows[rows["point"] == point]
            if across == "age":
                legend |= draw_arms(panel, results, rows)
                legend |= draw_floors(panel, results, probe, measure, point)
                mark_events(panel, results, point)
            elif across in results.about["sampled"] and across not in results.swept:
                legend |= draw_cohort(panel, others, probe, measure, point)
            elif len(rows):
                legend |= draw_last_day(panel, others, rows, across)
            label = on_two_lines(probes[probe]["label"])
            panel.set_title("\n".join(filter(None, [name.replace("/", ": "), point])))
            unit = scale(probes[probe]["type"], measure)[1] or label.rpartition("\n")[2].strip("()")
            panel.set_ylabel(unit.replace("_", " ").capitalize() if measure else label)
    add_legend(figure, legend)
    when = "" if across == "age" else " On the last day."
    bands = " Bands and bars are 95% intervals." * (results.runs["repeat"].nunique() > 1)
    yield CaptionedFigure(
        "main", f"{results.about['question']}{when}{bands} {FLOORS_IN_WORDS}", figure
    )


def scale(kind: str, measure: str) -> tuple[str, str]:
    """Panels share a scale by the type of probe, unless a condition may have a unit of its own."""
    return kind, "" if measure in PANELS.get(kind, ()) else measure


def draw_last_day(axes: Axes, results: StoredResults, rows: pd.DataFrame, across: str) -> Legend:
    places = {value: place for place, value in enumerate(results.runs[across].unique())}
    probe, measure, point = rows.iloc[0][["probe", "condition", "point"]]

    def summed(table: pd.DataFrame, arm: str) -> SeriesGroupBy:
        """Its last values, by their place along the x-axis."""
        table = table[table["arm"] == arm] if arm else table
        table = last_day(table.assign(variant=table["variant"] + table[across].astype(str)))
        return table["value"].groupby(table[across].map(places).astype(int))

    legend: Legend = {}
    look: dict[str, Any]
    arms = list(enumerate([""] if across == "arm" else results.arms))
    for index, arm in arms:
        values = summed(rows, arm)
        look = {"color": colour(index), "marker": MARKERS[index % len(MARKERS)], "capsize": 3}
        legend[arm or "infant"] = axes.errorbar(
            values.mean().index, values.mean(), values.agg(interval), ls="-" if arm else "", **look
        )[0]
    for floor in (*FLOOR_LINES, HUMAN):
        own = results.measure(probe, condition(measure, floor))
        if len(own := own[own["point"] == point]):
            legend |= draw_floor(axes, floor, [(colour(n), summed(own, a).mean()) for n, a in arms])
    axes.set_xticks(range(len(places)), map(str, places), rotation=30, ha="right")
    axes.set(xlim=(-0.5, len(places) - 0.5), xlabel="" if across == "arm" else across)
    return legend
