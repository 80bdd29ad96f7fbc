"""Each probe's results against age, or against the number of people in a protocol."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sim.probes.base import HUMAN, condition
from sim.report.results import Results
from sim.report.statistics import by_step, interval
from sim.report.style import (
    COLOURS,
    GREY,
    MARKERS,
    MOST_PANELS,
    Legend,
    Plate,
    add_legend,
    colour,
    on_two_lines,
    panels,
)
from sim.report.summary import last_day
from sim.scenario.units import MONTH

FLOOR_LINES = {"reference": "-", "truth": "-", "untrained": "--", "pixels": "-.", "chance": ":"}
# Panels beside a probe's main figure: their title, and the measure whose floors they share.
PANELS = {
    "recognition": {
        "": ("Among everyone known", ""),
        "two_way": ("Two-way choice", "two_way"),
        "rebuilt": ("With memory rebuilt", ""),
    },
    "features": {
        "": ("Critical features", ""),
        "non_critical_sensitivity": ("Non-critical features", "non_critical_sensitivity"),
    },
    "sorting": {"": ("Strangers", ""), "familiar": ("Known people", "familiar")},
    "spacing": {"": ("Eyes and mouth moved", ""), "features": ("Replaced", "features")},
    "false_alarms": {"": ("Strangers", ""), "hits": ("Known people", "hits")},
}
MOST_EVENTS = 4
STAR: dict[str, Any] = {"marker": "*", "ls": "", "c": "w", "mec": "k", "ms": 9, "zorder": 4}
# The y-axis of a figure that has those panels, where the probe's own label would not fit them all.
PANEL_LABELS = {
    "false_alarms": "Taken as familiar (proportion)",
    "features": "Sensitivity (changed minus same)",
    "sorting": "Piles for two people",
    "spacing": "Changes noticed (proportion correct)",
}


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


def finish(figure: Figure, axes: list[Axes], legend: Legend, about: dict[str, Any]) -> None:
    for left in axes[::3]:
        left.set_ylabel(on_two_lines(about["label"]))
    low, high = axes[0].get_ylim()
    share = max(low, -0.02), min(high, 1.02)
    axes[0].set_ylim(share if about["is_share"] else (min(low, 0), high + 0.08 * abs(high)))
    add_legend(figure, legend)


def trajectories(results: Results) -> Iterator[Plate]:
    for probe, about in results.about["probes"].items():
        main = results.measure(probe)
        if not len(main) or about["type"] == "headcam" or results.about["diet"]:
            continue
        is_single = (
            main.groupby("variant")["day"].nunique().max() == 1
            or main["point"].nunique() > MOST_PANELS
        )
        draw = last_day_figure if is_single else trajectory_figure
        bands = " Bands and bars are 95% intervals over repeats." * (main["repeat"].nunique() > 1)
        floors = " Broken lines are floors, shaded where arms differ." * bool(
            len(results.measure(probe, "chance"))
        )
        yield Plate(
            probe,
            f"{about['label']}, from the probe '{probe}'.{bands}{floors}",
            draw(results, probe),
        )


def trajectory_figure(results: Results, probe: str) -> Figure:
    about, points = results.about["probes"][probe], results.measure(probe)["point"].unique()
    plan = [(point, "", point, "") for point in points]
    if len(points) == 1 and about["type"] in PANELS:
        plan = [(points[0], name, *rest) for name, rest in PANELS[about["type"]].items()]
    figure, axes = panels(len(plan), sharex=True, sharey=True)
    legend: Legend = {}
    for panel, (point, measure, title, floors) in zip(axes, plan, strict=True):
        rows = results.measure(probe, measure)
        legend |= draw_arms(panel, results, rows[rows["point"] == point])
        legend |= draw_floors(panel, results, probe, floors, point)
        mark_events(panel, results, point)
        panel.set_title(title)
    if len(points) == 1:
        about = about | {"label": PANEL_LABELS.get(about["type"], about["label"])}
    finish(figure, axes, legend, about)
    return figure


def last_day_figure(results: Results, probe: str) -> Figure:
    """A line for each arm and point of the sweep, where there is no trajectory to draw."""
    main = last_day(results.measure(probe))
    variants = list(main["variant"].unique())
    figure, (axes,) = panels(1, 4.5, 1.1 + 0.28 * len(variants))
    for y, variant in enumerate(variants):
        own = main[main["variant"] == variant]
        shade, values = colour(results.arms.index(own["arm"].iloc[0])), own["value"]
        axes.plot(values, [y] * len(own), ".", color=shade, alpha=0.3)
        axes.errorbar(values.mean(), y, xerr=interval(values), color=shade, marker="o", capsize=3)
    legend: Legend = {}
    for floor, dashes in FLOOR_LINES.items():
        means = last_day(results.measure(probe, floor)).groupby("variant")["value"].mean()
        if len(means):
            ys = np.array([variants.index(str(variant)) for variant in means.index])
            legend[floor] = axes.vlines(
                means, ys - 0.5, ys + 0.5, color=GREY, linestyle=dashes, lw=1
            )
    if len(human := last_day(results.measure(probe, HUMAN)).groupby("variant")["value"].mean()):
        places = [variants.index(str(variant)) for variant in human.index]
        legend["people"] = axes.plot(human, places, **STAR)[0]
    axes.set_yticks(range(len(variants)), variants)
    axes.set(ylim=(len(variants) - 0.5, -0.5), xlabel=results.about["probes"][probe]["label"])
    axes.set_title("On the last day")
    add_legend(figure, legend)
    return figure


def roles(results: Results) -> Iterator[Plate]:
    """Recognition of the people who are always present, beside that of visitors."""
    for probe, about in results.about["probes"].items():
        if about["type"] != "recognition" or "role" not in results.people:
            continue
        keys = ["arm", "repeat", "person", *results.swept]
        rows = results.measure(probe, by_person=True).merge(
            results.people[[*keys, "role"]], on=keys
        )
        cells = ["point", "role", "variant", "arm", "repeat", "day", "met"]
        means = rows.groupby(cells, sort=False, as_index=False)[["value"]].mean()
        groups = list(means.groupby(["point", "role"], sort=False))[:MOST_PANELS]
        if not groups:
            continue
        figure, axes = panels(len(groups), sharex=True, sharey=True)
        legend: Legend = {}
        for panel, (_, own) in zip(axes, groups, strict=True):
            point, role = own.iloc[0][["point", "role"]]
            legend |= draw_arms(panel, results, own)
            legend |= draw_floors(panel, results, probe, "", point)
            panel.set_title(", ".join(filter(None, [role.capitalize(), point])))
        finish(figure, axes, legend, about)
        caption = "People who are always present, beside visitors. Floors are for everyone."
        yield Plate(f"{probe} by role", caption, figure)
