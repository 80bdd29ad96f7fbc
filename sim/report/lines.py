"""Draw arms, floors and events on axes that run along age, or along the people known."""

from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.probes.base import HUMAN, condition
from sim.report.results import Results
from sim.report.statistics import by_step, interval
from sim.report.style import (
    COLOURS,
    GREY,
    MARKERS,
    Legend,
    colour,
)
from sim.scenario.units import MONTH

FLOOR_LINES = {"reference": "-", "truth": "-", "untrained": "--", "pixels": "-.", "chance": ":"}
MOST_EVENTS = 4
STAR: dict[str, Any] = {"marker": "*", "ls": "", "c": "w", "mec": "k", "ms": 9, "zorder": 4}


def along_x(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    if results.about["protocol"]:
        return by_step(rows).assign(x=lambda steps: steps["met"])
    return rows.assign(x=rows["day"] / MONTH)


def x_label(results: Results) -> str:
    return "People known" if results.about["protocol"] else "Age (months)"


def curve(axes: Axes, rows: pd.DataFrame, band: bool, **look: Any) -> Artist:
    """The mean over repeats at each x, within its 95% interval."""
    values = rows.groupby("x")["value"]
    mean, half = values.mean(), values.agg(interval)
    if len(mean) == 1 and not band:
        return axes.axhline(mean.iloc[0], **look)
    if band and len(mean) == 1:
        axes.errorbar(mean.index, mean, half, color=look["color"], capsize=3)
    elif band:
        axes.fill_between(
            mean.index, mean - half, mean + half, color=look["color"], alpha=0.16, lw=0
        )
    return axes.plot(mean.index, mean, **look)[0]


def draw_arms(axes: Axes, results: Results, rows: pd.DataFrame) -> Legend:
    legend = {}
    for index, arm in enumerate(results.arms):
        if len(own := along_x(results, rows[rows["arm"] == arm])):
            look = {
                "color": colour(index),
                "marker": MARKERS[index % len(MARKERS)],
                "markersize": 3,
            }
            dashes = "--" if index >= len(COLOURS) else "-"
            legend[arm] = curve(axes, own, True, linestyle=dashes, zorder=3 - index / 1000, **look)
    axes.set_xlabel(x_label(results))
    if results.about["protocol"]:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return legend


def draw_floors(axes: Axes, results: Results, probe: str, measure: str, point: str) -> Legend:
    """A line for each floor. Where the arms' floors differ, a grey band covers them all."""
    legend = {}
    for floor, dashes in FLOOR_LINES.items():
        rows = results.measure(probe, condition(measure, floor))
        if len(rows := along_x(results, rows[rows["point"] == point])):
            arms = rows.pivot_table("value", "x", "arm")
            axes.fill_between(
                arms.index, arms.min(axis=1), arms.max(axis=1), color=GREY, alpha=0.1, lw=0
            )
            legend[floor] = curve(axes, rows, False, color=GREY, linestyle=dashes, lw=1.1)
    rows = results.measure(probe, condition(measure, HUMAN))
    if len(rows := along_x(results, rows[rows["point"] == point])):
        values = rows.groupby("x")["value"].mean()
        legend["people"] = axes.plot(values.index, values, **STAR)[0]
    return legend


def mark_events(axes: Axes, results: Results, point: str) -> None:
    events = results.labelled(results.events)
    events, same = events[events["point"] == point], ["day", "person", "change"]
    # One whose day is drawn for each repeat has no single place.
    repeats = results.runs.groupby("arm")["repeat"].nunique().min()
    events = events[events.groupby(same)["repeat"].transform("nunique") >= repeats]
    events = events.drop_duplicates(same)
    for day, same_day in events.groupby("day"):
        month = int(str(day)) / MONTH
        axes.axvline(month, color="#bbbbbb", lw=0.8, zorder=0)
        if len(events) <= MOST_EVENTS:
            words = ", ".join(same_day["person"] + " " + same_day["change"])
            up = axes.get_xaxis_transform()
            axes.text(month, 0.02, words, rotation=90, color=GREY, size=7, ha="right", transform=up)
