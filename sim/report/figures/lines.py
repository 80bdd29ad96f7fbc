"""Draw arms, floors and events on axes that run along age, or along the people known."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from sim.probes.base import HUMAN, condition
from sim.report.figures.style import (
    COLOURS,
    GREY,
    MARKERS,
    Legend,
    colour,
)
from sim.report.statistics.inference import interval
from sim.results.stored import StoredResults
from sim.settings.units import MONTH

FLOOR_LINES = {"reference": "-", "truth": "-", "untrained": "--", "pixels": "-.", "chance": ":"}
MOST_EVENTS = 4
STAR: dict[str, Any] = {"marker": "*", "ls": "", "color": "w", "mec": "k", "ms": 9, "zorder": 4}
ALIKE = 1e-6  # floors that are nearer than this differ by rounding alone
FLOORS_IN_WORDS = "Broken lines are floors: grey if shared, and else in the colour of their line."


def curve(axes: Axes, rows: pd.DataFrame, **look: Any) -> Artist:
    """The mean over repeats at each x, within its 95% interval."""
    values = rows.groupby("x")["value"]
    mean, half = values.mean(), values.agg(interval)
    if len(mean) == 1:
        axes.errorbar(mean.index, mean, half, color=look["color"], capsize=3)
    else:
        axes.fill_between(
            mean.index, mean - half, mean + half, color=look["color"], alpha=0.16, lw=0
        )
    return axes.plot(mean.index, mean, **look)[0]


def draw_arms(axes: Axes, results: StoredResults, rows: pd.DataFrame) -> Legend:
    legend = {}
    for index, arm in enumerate(results.arms):
        if len(own := results.layout.along_x(rows[rows["arm"] == arm])):
            look = {
                "color": colour(index),
                "marker": MARKERS[index % len(MARKERS)],
                "markersize": 3,
            }
            dashes = "--" if index >= len(COLOURS) else "-"
            legend[arm] = curve(axes, own, linestyle=dashes, zorder=3 - index / 1000, **look)
    axes.set_xlabel(results.layout.x_label)
    if not results.layout.is_a_life:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return legend


def draw_floor(
    axes: Axes, floor: str, own: Sequence[tuple[Any, pd.Series]], spans: bool = False
) -> Legend:
    """One grey line where the lines of a figure share a floor, and else each one's in its colour.

    `own` has each line's colour, and its floor along the x-axis. With `spans`, a floor that has
    only one point is drawn across the axes. Published values are drawn in the same way, as stars.
    """
    if not (own := [(shade, values) for shade, values in own if len(values)]):
        return {}
    table = pd.concat([values for _, values in own], axis=1).sort_index()
    if (table.max(axis=1) - table.min(axis=1)).max() < ALIKE:
        own = [(None, table.mean(axis=1))]
    look = STAR if floor == HUMAN else {"color": GREY, "ls": FLOOR_LINES[floor], "lw": 1.1}
    for shade, values in own:
        tinted = look if shade is None else look | {"color": shade, "lw": 0.9}
        if floor != HUMAN and spans and len(values) == 1:
            axes.axhline(values.iloc[0], gid=floor, **tinted)
        else:
            point: dict[str, Any] = {"marker": "_", "ms": 12} if len(values) == 1 else {}
            axes.plot(values.index, values, gid=floor, **(point | tinted))
    return {"people" if floor == HUMAN else floor: Line2D([], [], **look)}


def draw_floors(axes: Axes, results: StoredResults, probe: str, measure: str, point: str) -> Legend:
    """Each arm's floors, and any published values."""
    legend: Legend = {}
    for floor in (*FLOOR_LINES, HUMAN):
        rows = results.measure(probe, condition(measure, floor))
        rows = results.layout.along_x(rows[rows["point"] == point])
        own = [
            (colour(index), rows[rows["arm"] == arm].groupby("x")["value"].mean())
            for index, arm in enumerate(results.arms)
        ]
        legend |= draw_floor(axes, floor, own, spans=True)
    return legend


def mark_events(axes: Axes, results: StoredResults, point: str) -> None:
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
