"""Figures that a user chooses: one probe on one set of axes, from one study or several."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
lazy from matplotlib import pyplot

from sim.errors import UserError, check_arms, suggest
from sim.probes.base import FLOORS, probe_and_condition
from sim.report.figures import diets
from sim.report.figures.lines import draw_arms, draw_floors, mark_events
from sim.report.figures.saving import save_figures
from sim.report.figures.style import SETTINGS, CaptionedFigure, Legend, on_two_lines, panels
from sim.report.statistics import cells
from sim.results.stored import StoredResults
from sim.results.tables import COLUMNS


def plot_probe(
    results: StoredResults, probe: str, condition: str, people: Sequence[str], axes: Axes | None
) -> Axes:
    rows = chosen(results, probe, condition, people)
    about = results.about["probes"][probe]
    with mpl.rc_context(SETTINGS):
        if axes is None:
            axes = pyplot.subplots(figsize=(6, 3.4), layout="constrained")[1]
        if results.layout.is_a_grid and not people:
            legend = draw_diets(axes, results, probe, condition)
        else:
            legend = draw_lives(axes, results, rows)
        label = on_two_lines(about["label"]) or probe
        axes.set_ylabel(f"{probe}: {condition}" if condition else label)
        if about["is_share"] and rows["value"].between(0, 1).all():
            axes.set_ylim(max(axes.get_ylim()[0], -0.02), min(axes.get_ylim()[1], 1.02))
        axes.legend([*legend.values()], [*legend], loc="upper left", bbox_to_anchor=(1, 1))
    return axes


def chosen(
    results: StoredResults, probe: str, condition: str, people: Sequence[str]
) -> pd.DataFrame:
    if not len(results.runs):
        raise UserError(f"{results.folder}: no run has finished yet.")
    rows = results.results
    for key, values in (("probe", [probe]), ("condition", [condition]), ("person", people or [""])):
        for value in set(values) - set(rows[key]):
            valid = [name for name in rows[key].unique() if name and name not in FLOORS]
            what = f"{probe} has" if key != "probe" else "There are"
            raise UserError(f"{what} no results for the {key} '{value}'. {suggest(value, valid)}")
        rows = rows[rows[key].isin(values)]
    return results.labelled(rows)


def draw_lives(axes: Axes, results: StoredResults, rows: pd.DataFrame) -> Legend:
    """A line for each arm, point of the sweep and person."""
    probe, condition = rows.iloc[0][["probe", "condition"]]
    lines = rows["variant"]
    if rows["person"].any():
        lines = rows["person"] + (", " + lines if lines.nunique() > 1 else "")
    rows = rows.assign(line=lines)
    # Each line has the floors of its own runs and person. Chance is the same for every person.
    keys, table = ["arm", "repeat", "day", *results.swept], results.results
    floors = rows[[*keys, "line", "person"]].merge(
        table[table["probe"] == probe], on=keys, suffixes=("_shown", "")
    )
    is_theirs = floors["person"] == floors["person_shown"]
    floors = floors[is_theirs | floors["condition"].str.endswith("chance")]
    flat = as_arms(results, "")
    by_line = replace(
        flat,
        runs=pd.DataFrame({"arm": lines.unique()}),
        results=floors.assign(arm=floors["line"], person=""),
    )
    legend = draw_arms(axes, by_line, rows.assign(arm=lines, variant=lines))
    legend |= draw_floors(axes, by_line, probe, "" if condition == "rebuilt" else condition, "")
    mark_events(axes, flat, "")
    return legend


def draw_diets(axes: Axes, results: StoredResults, probe: str, condition: str) -> Legend:
    legend: Legend = {}
    groups = cells.by_cell(results, probe, condition).groupby("series", sort=False)
    for number, (series, rows) in enumerate(groups):
        for name, line in diets.draw_cells(axes, rows).items():
            line.set(linestyle=["-", "--", "-.", ":"][number % 4])
            legend[name + f", {series}" * (len(groups) > 1)] = line
    return legend | diets.draw_levels(axes, results, probe, condition, list(groups.groups))


def as_arms(results: StoredResults, study: str) -> StoredResults:
    """The same results with each point of the sweep as an arm, named after `study` too."""
    keep = [key for key in results.swept if results.layout.is_a_grid and key in cells.GRID]
    tables = {name: results.labelled(getattr(results, name), keep) for name in COLUMNS}
    tables = {name: table.assign(arm=study + table["variant"]) for name, table in tables.items()}
    return StoredResults(results.folder, results.about | {"swept": dict.fromkeys(keep)}, **tables)


def overlay(studies: Sequence[StoredResults]) -> StoredResults:
    kinds = {(type(s.layout), s.layout.is_a_grid and (*s.swept,)) for s in studies}
    if len(kinds) > 1:
        raise UserError("Lives, protocols and diets have different x-axes. Plot them apart.")
    names = [study.folder.resolve().name for study in studies]
    if len(set(names)) < len(names):
        names = [str(study.folder) for study in studies]
    flat = [as_arms(study, f"{name}: ") for study, name in zip(studies, names, strict=True)]
    tables = {
        name: pd.concat([getattr(s, name) for s in flat], ignore_index=True) for name in COLUMNS
    }
    probes = {name: about for study in studies for name, about in study.about["probes"].items()}
    return StoredResults(flat[0].folder, flat[0].about | {"probes": probes}, **tables)


def write_plots(
    studies: Sequence[StoredResults],
    probes: list[str],
    arms: list[str],
    people: list[str],
    out: Path,
) -> list[Path]:
    """A figure for each probe, or PROBE/CONDITION. An arm need only be in one of the studies."""
    check_arms(arms, [arm for study in studies for arm in study.arms])
    studies = [
        study.only([arm for arm in arms if arm in study.arms])
        for study in studies
        if not arms or set(arms) & set(study.arms)
    ]
    results = overlay(studies) if studies[1:] else studies[0]
    rows, known = results.results, results.about["probes"]
    main = rows[(rows["condition"] == "") & rows["person"].isin(people or [""])]
    drawn = []
    with mpl.rc_context(SETTINGS):
        for name in probes or list(main["probe"].unique()) or list(known)[:1]:
            probe, condition = probe_and_condition(name, known)
            figure, (axes,) = panels(1, 4.4, 3.2)
            plot_probe(results, probe, condition, people, axes)
            drawn.append(CaptionedFigure(name, "", figure))
    return [file for file, *_ in save_figures(drawn, out)]
