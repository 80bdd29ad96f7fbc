"""Write a study's figures, statistics and report.html."""

import matplotlib as mpl
from filelock import FileLock

from sim.files import write_text
from sim.report import (
    cells,
    cohort,
    diets,
    pairs,
    people,
    prose,
    statistics,
    story,
    trajectories,
    words,
)
from sim.report.face_diet import face_diet
from sim.report.main_figure import main_figure
from sim.report.methods import methods
from sim.report.results import Results
from sim.report.saving import render_page, save_plates
from sim.report.sight import what_is_seen
from sim.report.style import SETTINGS
from sim.report.summary import caption, summary_tables
from sim.results.about import model_notes
from sim.results.tables import as_csv

FIGURES = (
    main_figure,
    diets.accuracy,
    trajectories.trajectories,
    pairs.profiles,
    pairs.single_features,
    diets.regressions,
    diets.equal_totals,
    trajectories.roles,
    people.people_by_age,
    people.replay,
    story.face_space,
    what_is_seen,
    face_diet,
    people.network,
)


def write_report(results: Results) -> None:
    """It may be called while the study still runs, so it has a lock of its own."""
    if len(results.runs):
        with FileLock(results.folder / ".report.lock"), mpl.rc_context(SETTINGS):
            write_all(results)


def write_all(results: Results) -> None:
    tables = {
        "anova": statistics.anovas(results),
        "contrasts": statistics.contrasts(results),
        "relations": cohort.relations(results),
        "cells": cells.cells(results),
        "regressions": cells.regressions(results),
        "pair_tests": pairs.tests(results),
    }
    for name, table in tables.items():
        if len(table):
            write_text(results.folder / f"{name}.csv", as_csv(table, 6))
    plates = (plate for draw in FIGURES for plate in draw(results))
    page = render_page(
        "report.html",
        about=results.about,
        finished=len(results.runs),
        caption=caption(results),
        tables=summary_tables(results),
        answer=list(prose.answer(results, tables)),
        figures=[shown for _, *shown in save_plates(plates, results.folder / "figures")],
        lives=story.story(results),
        statistics=[
            *words.regression_sentences(tables["regressions"]),
            *words.relation_sentences(results, tables["relations"]),
            *words.pair_sentences(tables["pair_tests"]),
            *words.anova_sentences(results, tables["anova"]),
            *words.contrast_sentences(results, tables["contrasts"]),
        ],
        methods=methods(results),
        materials=list(words.materials(results)),
        warnings=model_notes(results.about),
    )
    write_text(results.folder / "report.html", page)
