"""Each probe's results against age, or against the number of people in a protocol."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.probes.base import HUMAN
from sim.report.figures.lines import (
    FLOOR_LINES,
    FLOORS_IN_WORDS,
    STAR,
    draw_arms,
    draw_floors,
    mark_events,
)
from sim.report.figures.style import (
    GREY,
    MOST_PANELS,
    CaptionedFigure,
    Legend,
    add_legend,
    colour,
    on_two_lines,
    panels,
)
from sim.report.statistics.inference import interval, last_day
from sim.results.stored import StoredResults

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
# The y-axis of a figure that has those panels, where the probe's own label would not fit them all.
PANEL_LABELS = {
    "false_alarms": "Taken as familiar (proportion)",
    "features": "Sensitivity (changed minus same)",
    "sorting": "Piles for two people",
    "spacing": "Changes noticed (proportion correct)",
}


def finish(figure: Figure, axes: list[Axes], legend: Legend, about: dict[str, Any]) -> None:
    for left in axes[::3]:
        left.set_ylabel(on_two_lines(about["label"]))
    low, high = axes[0].get_ylim()
    share = max(low, -0.02), min(high, 1.02)
    axes[0].set_ylim(share if about["is_share"] else (min(low, 0), high + 0.08 * abs(high)))
    add_legend(figure, legend)


def trajectories(results: StoredResults) -> Iterator[CaptionedFigure]:
    for probe, about in results.about["probes"].items():
        main = results.measure(probe)
        if not len(main) or about["type"] == "headcam":
            continue
        is_single = (
            main.groupby("variant")["day"].nunique().max() == 1
            or main["point"].nunique() > MOST_PANELS
        )
        draw = last_day_figure if is_single else trajectory_figure
        bands = " Bands and bars are 95% intervals over repeats." * (main["repeat"].nunique() > 1)
        floors = f" {FLOORS_IN_WORDS}" * bool(len(results.measure(probe, "pixels")))
        yield CaptionedFigure(
            probe,
            f"{about['label']}, from the probe '{probe}'.{bands}{floors}",
            draw(results, probe),
        )


def trajectory_figure(results: StoredResults, probe: str) -> Figure:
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


def last_day_figure(results: StoredResults, probe: str) -> Figure:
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


def roles(results: StoredResults) -> Iterator[CaptionedFigure]:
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
        yield CaptionedFigure(f"{probe} by role", caption, figure)
