"""The four pair types of `views` and `features`: the visual-diet paper's figures 2 and 3."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from models.fingerprints import digest
from sim.faces.features import FEATURES
from sim.probes.base import condition
from sim.probes.features import TEN, Features
from sim.probes.views import Views
from sim.report.cells import by_cell, with_series
from sim.report.diets import BASELINES, draw_cells
from sim.report.results import Results
from sim.report.statistics import contrast, holm, interval, one_way
from sim.report.style import COLOURS, Legend, Plate, add_legend, panels

PAIR_TYPES = {"views": Views.pair_types, "features": Features.pair_types}
PAIR_COLOURS = [COLOURS[0], COLOURS[5], COLOURS[2], COLOURS[1]]
MOST_SERIES = 6


def showcases(results: Results, probe: str) -> Iterator[tuple[pd.Series, pd.DataFrame]]:
    """For each series its best-fed run of the first repeat, and that run's last rows."""
    runs = with_series(results, results.labelled(results.runs))
    runs = runs[runs["repeat"] == runs["repeat"].min()]
    rows = results.results[results.results["probe"] == probe]
    rows = results.labelled(rows[rows["repeat"] == runs["repeat"].min()])
    for _, own in runs.groupby("series", sort=False):
        run = own.iloc[int(own["frames"].to_numpy().argmax())]
        if len(lived := rows[rows["variant"] == run["variant"]]):
            yield run, lived[lived["day"] == lived["day"].max()]


def observers(results: Results, run: pd.Series, rows: pd.DataFrame) -> dict[str, str]:
    """Each observer in the rows, and its title."""
    titles = {"pixels": "pixels", "untrained": "untrained", "": "infant", "reference": "reference"}
    if results.about["diet"]:
        titles[""] = f"{run['protocol.people']:,.0f} people x {run['protocol.frames']:.0f}"
    present = set(rows["condition"])
    return {name: title for name, title in titles.items() if condition("same", name) in present}


def per_stimulus(rows: pd.DataFrame, types: tuple[str, ...], observer: str) -> np.ndarray:
    """Distances [stimulus, pair type]."""
    wide = rows[rows["person"] != ""].pivot(index="person", columns="condition", values="value")
    return wide[[condition(pair, observer) for pair in types]].to_numpy()


def tests(results: Results) -> pd.DataFrame:
    """For each observer, an ANOVA of pair type over the stimuli, and then each two types."""
    found = []
    for probe in results.probes_of(*PAIR_TYPES):
        types = PAIR_TYPES[results.about["probes"][probe]["type"]]
        for run, rows in showcases(results, probe):
            for observer, title in observers(results, run, rows).items():
                where = {"probe": probe, "series": run["series"], "observer": title}
                scores = per_stimulus(rows, types, observer)
                found.append(where | {"pair": "all", "stimuli": len(scores)} | one_way(scores))
                family = {
                    (a, b): contrast(scores[:, types.index(a)], scores[:, types.index(b)])
                    for a, b in combinations(types, 2)
                }
                corrected = holm(np.array([test["p"] for test in family.values()]))
                for ((a, b), test), p in zip(family.items(), corrected, strict=True):
                    test["stimuli"], _ = test.pop("repeats"), test.pop("p_unpaired")
                    found.append(where | {"pair": a, "against": b} | test | {"p_holm": p})
    return pd.DataFrame(found)


def draw_stimuli(axes: Axes, stimuli: np.ndarray, types: tuple[str, ...]) -> None:
    axes.imshow(np.hstack(list(stimuli)), interpolation="bicubic")
    places = stimuli.shape[2] * (np.arange(len(stimuli)) + 0.5)
    axes.set_xticks(places, ["compared with", *(pair.replace("_", "-") for pair in types)])
    axes.set(yticks=[], frame_on=False)
    axes.tick_params(length=0)


def profile_figure(results: Results, probe: str, run: pd.Series, rows: pd.DataFrame) -> Figure:
    types = PAIR_TYPES[results.about["probes"][probe]["type"]]
    stimuli = results.pictures(run).get(f"stimuli {digest(probe)}")
    heights = [1.7] * (stimuli is not None) + [2.6] + [3.0] * results.about["diet"]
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
    if results.about["diet"]:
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


def profiles(results: Results) -> Iterator[Plate]:
    for probe in results.probes_of(*PAIR_TYPES):
        for run, rows in list(showcases(results, probe))[:MOST_SERIES]:
            caption = (
                f"The four pair types of the probe '{probe}' on the last day ({run['series']}, "
                f"repeat {run['repeat']}), with 95% intervals over stimuli."
            )
            figure = profile_figure(results, probe, run, rows)
            yield Plate(f"{probe} pairs {run['series']}", caption, figure)


def single_features(results: Results) -> Iterator[Plate]:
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
        yield Plate(f"{probe} alone", caption, figure)
