"""The figure that a scenario names as the answer to its question."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.probes.base import HUMAN, condition, probe_and_condition
from sim.report.cohort import draw_cohort
from sim.report.lines import FLOOR_LINES, STAR, draw_arms, draw_floors, mark_events
from sim.report.results import Results
from sim.report.statistics import interval
from sim.report.style import GREY, MARKERS, Legend, Plate, add_legend, colour, on_two_lines
from sim.report.summary import last_day
from sim.report.trajectories import PANELS

MOST_ROWS = 4


def main_figure(results: Results) -> Iterator[Plate]:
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
    yield Plate("main", f"{results.about['question']}{when}{bands} Grey lines are floors.", figure)


def scale(kind: str, measure: str) -> tuple[str, str]:
    """Panels share a scale by the type of probe, unless a condition may have a unit of its own."""
    return kind, "" if measure in PANELS.get(kind, ()) else measure


def draw_last_day(axes: Axes, results: Results, rows: pd.DataFrame, across: str) -> Legend:
    places = {value: place for place, value in enumerate(results.runs[across].unique())}
    probe, measure, point = rows.iloc[0][["probe", "condition", "point"]]

    def summed(table: pd.DataFrame) -> tuple[list[int], pd.Series, pd.Series]:
        table = table.assign(variant=table["variant"] + table[across].astype(str))
        values = last_day(table).groupby(across, sort=False)["value"]
        return [places[key] for key in values.mean().index], values.mean(), values.agg(interval)

    legend: Legend = {}
    look: dict[str, Any]
    for index, arm in enumerate([""] if across == "arm" else results.arms):
        own = rows[rows["arm"] == arm] if arm else rows
        look = {"color": colour(index), "marker": MARKERS[index % len(MARKERS)], "capsize": 3}
        legend[arm or "infant"] = axes.errorbar(*summed(own), ls="-" if arm else "", **look)[0]
    for floor in (*FLOOR_LINES, HUMAN):
        own = results.measure(probe, condition(measure, floor))
        if len(own := own[own["point"] == point]):
            look = STAR if floor == HUMAN else {"color": GREY, "ls": FLOOR_LINES[floor], "lw": 1.1}
            legend["people" if floor == HUMAN else floor] = axes.plot(*summed(own)[:2], **look)[0]
    axes.set_xticks(range(len(places)), map(str, places), rotation=30, ha="right")
    axes.set(xlim=(-0.5, len(places) - 0.5), xlabel="" if across == "arm" else across)
    return legend
