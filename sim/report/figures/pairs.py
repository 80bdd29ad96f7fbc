"""The four pair types of `views` and `features`: the visual-diet paper's figures 2 and 3."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from models.fingerprints import digest
from sim.probes.base import condition
from sim.probes.features import TEN
from sim.report.figures.diets import BASELINES, draw_cells
from sim.report.figures.style import COLOURS, CaptionedFigure, Legend, add_legend, panels
from sim.report.statistics.cells import by_cell
from sim.report.statistics.inference import interval
from sim.report.statistics.pair_tests import PAIR_TYPES, observers, per_stimulus, showcases
from sim.results.stored import StoredResults
from sim.settings.features import FEATURES

PAIR_COLOURS = [COLOURS[0], COLOURS[5], COLOURS[2], COLOURS[1]]
MOST_SERIES = 6


def draw_stimuli(axes: Axes, stimuli: np.ndarray, types: tuple[str, ...]) -> None:
    axes.imshow(np.hstack(list(stimuli)), interpolation="bicubic")
    places = stimuli.shape[2] * (np.arange(len(stimuli)) + 0.5)
    axes.set_xticks(places, ["compared with", *(pair.replace("_", "-") for pair in types)])
    axes.set(yticks=[], frame_on=False)
    axes.tick_params(length=0)


def profile_figure(
    results: StoredResults, probe: str, run: pd.Series, rows: pd.DataFrame
) -> Figure:
    types = PAIR_TYPES[results.about["probes"][probe]["type"]]
    stimuli = results.pictures(run).get(f"stimuli {digest(probe)}")
    heights = [1.7] * (stimuli is not None) + [2.6] + [3.0] * results.layout.is_a_grid
    figure = Figure((9, sum(heights)), layout="constrained")
    parts = list(figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights).flat)
    if stimuli is not None:
        draw_stimuli(parts.pop(0).subplots(), stimuli, types)
    shown = observers(results, run, rows)
    bars = parts[0].subplots(1, len(shown), sharey=True)
    for panel, (observer, title) in zip(bars, shown.items(), strict=True):
        scores, names = per_stimulus(rows, types, observer), [t.replace("_", "-\n") for t in types]
        panel.bar(names, scores.mean(0), yerr=list(map(interval, scores.T)), color=PAIR_COLOURS)
        panel.set(title=title.capitalize(), ylim=(0, 1))
        panel.tick_params(axis="x", length=0, labelsize=8)
    bars[0].set_ylabel("Distance (share of the largest)")
    if results.layout.is_a_grid:
        gaps = {label: by_cell(results, probe, measure) for measure, label in BASELINES.items()}
        gaps = {label: own[own["series"] == run["series"]] for label, own in gaps.items()}
        gaps = {label: own for label, own in gaps.items() if len(own)}
        legend: Legend = {}
        lines = parts[1].subplots(1, len(gaps), squeeze=False, sharey=True).flat
        for panel, (label, own) in zip(lines, gaps.items(), strict=True):
            legend |= draw_cells(panel, own)
            panel.set_title(label)
        lines[0].set(ylabel="Between the four-bar profiles", ylim=(0, None))
        add_legend(parts[1], legend)
    return figure


def profiles(results: StoredResults) -> Iterator[CaptionedFigure]:
    for probe in results.probes_of(*PAIR_TYPES):
        for run, rows in list(showcases(results, probe))[:MOST_SERIES]:
            caption = (
                f"The four pair types of the probe '{probe}' on the last day ({run['series']}, "
                f"repeat {run['repeat']}), with 95% intervals over stimuli."
            )
            figure = profile_figure(results, probe, run, rows)
            yield CaptionedFigure(f"{probe} pairs {run['series']}", caption, figure)


def single_features(results: StoredResults) -> Iterator[CaptionedFigure]:
    for probe in results.probes_of("features"):
        cases = list(showcases(results, probe))[:MOST_SERIES]
        present = {kind for _, rows in cases for kind in rows["condition"]}
        names = [name for name in dict.fromkeys([*TEN, *FEATURES]) if name in present]
        if not names:
            continue
        figure, axes = panels(len(cases), 3.4, 1 + 0.24 * len(names), sharex=True, sharey=True)
        legend: Legend = {}
        for panel, (run, rows) in zip(axes, cases, strict=True):
            values = rows[rows["person"] == ""].set_index("condition")["value"]
            shown = observers(results, run, rows).items()
            for (observer, title), shade, mark in zip(shown, COLOURS, "s^oD", strict=False):
                own = values.reindex([condition(name, observer) for name in names])
                legend[title] = panel.plot(own, range(len(names)), mark, c=shade, ms=4)[0]
            panel.grid(axis="y", color="#eeeeee")
            panel.set(title=run["series"], xlabel="Distance between a photo and its edit")
        axes[0].set_yticks(range(len(names)), [name.replace("_", " ") for name in names])
        axes[0].set(xlim=(0, None), ylim=(len(names) - 0.5, -0.5))
        add_legend(figure, legend)
        caption = (
            f"Each feature replaced alone, from the probe '{probe}' (the first repeat). These "
            "edits differ in size, as the pixels show."
        )
        yield CaptionedFigure(f"{probe} alone", caption, figure)
