"""The figures of looking-time experiments: preferences, habituation and power."""

from collections.abc import Iterator
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from models.fingerprints import digest
from sim.report.figures.lines import curve
from sim.report.figures.style import (
    GREY,
    MOST_PANELS,
    CaptionedFigure,
    Legend,
    add_legend,
    colour,
    panels,
)
from sim.report.statistics import looking, power
from sim.report.statistics.inference import interval
from sim.report.text.looking import MODELS_EFFECT, effect_name, group_name
from sim.results.stored import StoredResults

STARS = (0.05, 0.01, 0.001)
Named = dict[str, pd.DataFrame]  # each group's visits


def by_probe(results: StoredResults) -> dict[str, Named]:
    found: dict[str, Named] = {}
    for where, rows in looking.groups(results):
        found.setdefault(where["probe"], {})[group_name(results, where)] = rows
    return dict([*found.items()][:MOST_PANELS])


def colours(probes: dict[str, Named]) -> dict[str, str]:
    names = dict.fromkeys(name for groups in probes.values() for name in groups)
    return {name: colour(number) for number, name in enumerate(names)}


def preferences(results: StoredResults) -> Iterator[CaptionedFigure]:
    if not (probes := by_probe(results)):
        return
    width = max(2.6, 0.9 * max(map(len, probes.values())))
    (figure, axes), shades = panels(len(probes), width, 3.8, sharey=True), colours(probes)
    pictures = results.pictures(results.runs.iloc[0])
    for panel, (probe, groups) in zip(axes, probes.items(), strict=True):
        for place, (name, rows) in enumerate(groups.items()):
            draw_group(panel, place, rows["preference"].dropna(), shades[name])
        panel.axhline(looking.CHANCE, color=GREY, ls=":", lw=1.1)
        labels = (
            f"{fill(name, 11)}\nn = {rows['preference'].count()}" for name, rows in groups.items()
        )
        panel.set_xticks(range(len(groups)), list(labels))
        panel.set(xlim=(-0.7, len(groups) - 0.3), ylim=(0, 1))
        is_novelty = (
            results.looking.loc[results.looking["probe"] == probe, "role"] == "novel"
        ).any()
        panel.set_ylabel(f"Share of looking at the {'novel' if is_novelty else 'target'} face")
        stimuli = pictures.get(f"stimuli {digest(probe)}")
        panel.set_title(probe, y=1 if stimuli is None else 1.17)
        if stimuli is not None:
            (inset := panel.inset_axes((0, 1.01, 1, 0.16))).imshow(np.hstack([*stimuli]))
            inset.set_axis_off()
    yield CaptionedFigure(
        "looking",
        "Each dot is one infant's visit, and bars are means with 95% intervals. Stars mark p under "
        ".05, .01 and .001 against chance, uncorrected. Any pictures are the first infant's: the "
        "one that it studied, if any, and then those of the test, with the novel or target last.",
        figure,
    )


def draw_group(axes: Axes, place: int, shares: pd.Series, shade: str) -> None:
    if not len(shares):
        return
    axes.bar(place, shares.mean(), 0.7, color=shade, alpha=0.25)
    apart = np.random.default_rng(0).uniform(-0.22, 0.22, len(shares))
    axes.scatter(place + apart, shares, 9, shade, alpha=0.8, lw=0, clip_on=False, gid="infants")
    axes.errorbar(place, shares.mean(), interval(shares), color="k", capsize=4, lw=1.2)
    p = looking.against_chance(shares)["p"]
    axes.text(place, 0.94, "*" * sum(p < level for level in STARS), ha="center")


def habituation(results: StoredResults) -> Iterator[CaptionedFigure]:
    looks, probes = results.looking, by_probe(results)
    looks = looks[looks["phase"] == "familiarisation"].assign(
        x=looks["trial"], value=looks["seconds"]
    )
    shades = colours(probes)
    if not (shown := [p for p in probes if (looks.loc[looks["probe"] == p, "x"] > 1).any()]):
        return
    (figure, axes), legend = panels(len(shown), 2.8, sharey=True), Legend()
    for panel, probe in zip(axes, shown, strict=True):
        for name, rows in probes[probe].items():
            own = looks.merge(rows[["probe", "infant", "day"]])
            own = own[own.groupby("x")["x"].transform("size") >= len(rows) / 2]
            if len(own):
                legend[name] = curve(panel, own, color=shades[name], marker="o", markersize=3)
        panel.set(title=probe, xlabel="Habituation trial", ylabel="Looking (s)")
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes[0].set_ylim(bottom=0)
    add_legend(figure, legend)
    yield CaptionedFigure(
        "habituation_curve",
        "Mean looking on each trial that at least half of the infants reached, with 95% intervals. "
        "Those who were later excluded count too. Late trials have only slow habituators.",
        figure,
    )


def power_curves(results: StoredResults, curves: pd.DataFrame) -> CaptionedFigure:
    kinds = list(curves.groupby(["groups", "probe"], sort=False))[:MOST_PANELS]
    figure, axes = panels(len(kinds), 3.2, 3.8, sharey=True)
    for panel, ((groups, probe), rows) in zip(axes, kinds, strict=True):
        for number, (_, own) in enumerate(rows.groupby("effect")):
            name = effect_name(results, own.iloc[0]).removeprefix(f"{probe}, ")
            is_clear = (own["d"].abs() > own["d_margin"]).all()
            style, label = ("-", f" {name}") if is_clear else ("--", f" {name} (unclear)")
            panel.plot(own["infants"], own["power"], style, color=colour(number), label=label)
        panel.axhline(power.WANTED[0], color=GREY, ls=":", lw=1.1)
        panel.set(xscale="log", xlim=(4, 500), ylim=(0, 1.02), title=probe, ylabel="Power")
        panel.set_xlabel("Infants" if groups == 1 else "Infants in each group")
        panel.set_xticks([5, 10, 20, 50, 100, 200, 500])
        panel.xaxis.set_major_formatter(ScalarFormatter())
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22), fontsize=7)
    figure.supxlabel("The effects are the model's, and not measurements of real infants.", size=9)
    return CaptionedFigure("power", MODELS_EFFECT, figure)
