"""Figures over the cells of a diet study: the visual-diet paper's figures 1, 4 and S4."""

from collections.abc import Iterator

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.probes.base import condition
from sim.report.figures.lines import FLOOR_LINES, FLOORS_IN_WORDS, draw_floor
from sim.report.figures.style import (
    COLOURS,
    GREY,
    MOST_PANELS,
    CaptionedFigure,
    Legend,
    add_legend,
    on_two_lines,
    panels,
)
from sim.report.statistics import cells
from sim.report.statistics.inference import interval
from sim.results.stored import StoredResults

BASELINES = {"to_pixels": "Distance to the pixels", "to_reference": "Distance to the reference"}


def shades(people: pd.Series) -> dict[int, tuple[float, ...]]:
    counts = sorted(people.unique())
    return dict(
        zip(counts, mpl.colormaps["viridis"](np.linspace(0.9, 0, len(counts))), strict=True)
    )


def short_label(results: StoredResults, probe: str) -> str:
    about = results.about["probes"][probe]
    return about["label"].partition(" (")[0] + f" ({probe})" * (probe != about["type"])


def draw_cells(axes: Axes, rows: pd.DataFrame) -> Legend:
    """A line for each number of people, against the images of each."""
    legend: Legend = {}
    for people, shade in shades(rows["people"]).items():
        values = rows[rows["people"] == people].groupby("images")["value"]
        mean = values.mean()
        axes.errorbar(mean.index, mean, values.agg(interval), color=shade, lw=0, elinewidth=1)
        legend[f"{people:,} people"] = axes.plot(mean.index, mean, "o-", color=shade, ms=3.5)[0]
    ticks = sorted(rows["images"].unique())
    axes.set(xscale="log", xlabel="Images of each person")
    axes.set_xticks(ticks, map(str, ticks), size=7)
    axes.minorticks_off()
    return legend


def draw_levels(
    axes: Axes, results: StoredResults, probe: str, measure: str, series: list
) -> Legend:
    """The floors of each line that `draw_cells` draws for some series."""
    legend: Legend = {}
    for floor in FLOOR_LINES:
        rows, lines = cells.by_cell(results, probe, condition(measure, floor)), []
        for own in (rows[rows["series"] == name] for name in series):
            for people, shade in shades(own["people"]).items():
                lines.append(
                    (shade, own[own["people"] == people].groupby("images")["value"].mean())
                )
        legend |= draw_floor(axes, floor, lines, spans=True)
    return legend


def accuracy(results: StoredResults) -> Iterator[CaptionedFigure]:
    for probe, about in results.about["probes"].items():
        groups = list(cells.by_cell(results, probe).groupby("series", sort=False))[:MOST_PANELS]
        if not groups:
            continue
        figure, axes = panels(len(groups), height=3.4, sharex=True, sharey=True)
        legend: Legend = {}
        for panel, (series, rows) in zip(axes, groups, strict=True):
            legend |= draw_cells(panel, rows)
            legend |= draw_levels(panel, results, probe, "", [series])
            panel.set_title(str(series) * (len(groups) > 1))
        for left in axes[::3]:
            left.set_ylabel(on_two_lines(about["label"]))
        add_legend(figure, legend)
        bars = " Bars are 95% intervals over repeats." * (results.runs["repeat"].nunique() > 1)
        caption = f"{about['label']} after each diet, from the probe '{probe}'.{bars}"
        yield CaptionedFigure(probe, f"{caption} {FLOORS_IN_WORDS}", figure)


def regressions(results: StoredResults) -> Iterator[CaptionedFigure]:
    table, lines = cells.cells(results), cells.regressions(results)
    for series, own in list(lines.groupby("series", sort=False) if len(lines) else ())[
        :MOST_PANELS
    ]:
        xs, ys = list(own["predictor"].unique()), list(own["outcome"].unique())
        figure = Figure((3.1 * len(ys) + 1.4, 2.8 * len(xs)), layout="constrained")
        axes = figure.subplots(len(xs), len(ys), squeeze=False, sharex="row", sharey="col")
        rows, legend = table[table["series"] == series], {}
        for _, line in own.iterrows():
            panel = axes[xs.index(line["predictor"]), ys.index(line["outcome"])]
            for people, shade in shades(rows["people"]).items():
                points = rows[rows["people"] == people]
                sizes = 6 + 14 * np.log10(points["images"])
                legend[f"{people:,} people"] = panel.scatter(
                    points[line["x"]], points[line["y"]], sizes, color=shade
                )
            ends = rows[line["x"]].agg(["min", "max"])
            panel.plot(ends, line["intercept"] + line["slope"] * ends, color=GREY, lw=1)
            panel.set(
                xlabel=f"Sensitivity to {line['predictor']}",
                ylabel=short_label(results, line["outcome"]),
                title=f"Adjusted R² = {line['r2_adjusted']:.2f}",
            )
        add_legend(figure, legend)
        caption = (
            f"What sensitivity to features predicts ({series}). Each dot is a diet, and larger "
            "dots have more images of each person."
        )
        yield CaptionedFigure(f"regressions {series}", caption, figure)


def equal_totals(results: StoredResults) -> Iterator[CaptionedFigure]:
    table = cells.cells(results)
    if not len(table) or not (total := cells.shared_total(table)):
        return
    plan = [(probe, "", short_label(results, probe)) for probe in results.about["probes"]]
    for probe in results.probes_of("views", "features"):
        plan += [(probe, measure, f"{label} ({probe})") for measure, label in BASELINES.items()]
    plan = [line for line in plan if cells.column(*line[:2]) in table][:MOST_PANELS]
    figure, axes = panels(len(plan), 3, 2.4)
    legend: Legend = {}
    for panel, (probe, measure, label) in zip(axes, plan, strict=True):
        rows = cells.by_cell(results, probe, measure)
        rows = rows[rows["people"] * rows["images"] == total]
        counts = sorted(rows["people"].unique())
        for shade, (series, own) in zip(COLOURS, rows.groupby("series", sort=False), strict=False):
            values = own.groupby("people")["value"]
            places = [counts.index(people) for people in values.mean().index]
            legend[str(series)] = panel.errorbar(
                places, values.mean(), values.agg(interval), color=shade, marker="o"
            )[0]
        panel.set_xticks(range(len(counts)), [f"{n}\nx {total // n}" for n in counts])
        panel.set(title=label, ylim=(min(0, panel.get_ylim()[0]), 1.15 * rows["value"].abs().max()))
        if results.about["probes"][probe]["is_share"]:
            panel.set_ylim(0.5 * (results.about["probes"][probe]["type"] != "recognition"), 1.02)
    if len(legend) > 1:
        add_legend(figure, legend)
    caption = f"The diets that have {total:,} images in all, as people x images of each."
    yield CaptionedFigure("equal totals", caption, figure)
