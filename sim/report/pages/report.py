"""Write a study's figures, statistics and report.html."""

from collections import defaultdict
from collections.abc import Callable

import matplotlib as mpl
import pandas as pd
from filelock import FileLock

from sim.files import write_text
from sim.report.figures import diets, pairs, people, trajectories
from sim.report.figures.face_diet import face_diet
from sim.report.figures.looking import habituation, preferences
from sim.report.figures.main_figure import main_figure
from sim.report.figures.saving import save_figures
from sim.report.figures.sight import what_is_seen
from sim.report.figures.style import SETTINGS
from sim.report.pages import slider
from sim.report.pages.templates import render_page
from sim.report.statistics import cells, inference, looking, pair_tests, relations
from sim.report.text import answer, sentences
from sim.report.text.looking import difference_sentences, test_sentences
from sim.report.text.methods import methods
from sim.report.text.summary import caption, summary_tables
from sim.results.about import model_notes
from sim.results.layouts import ByAge, ByDiet, ByPeople
from sim.results.stored import StoredResults
from sim.results.tables import as_csv

PROFILES = (pairs.profiles, pairs.single_features)
FIRST = (main_figure, preferences, habituation)
LOOKING = {
    "looking_infants": looking.visits,
    "looking_tests": looking.tests,
    "looking_differences": looking.differences,
}
TRAJECTORIES = (*FIRST, trajectories.trajectories, *PROFILES, trajectories.roles)
PEOPLE = (people.people_by_age, people.replay, slider.face_space, what_is_seen)
DIETS = (*FIRST, diets.accuracy, *PROFILES, diets.regressions, diets.equal_totals)
# For each layout its figures, and the tables that only it has.
CONTENTS: dict[type, tuple[tuple[Callable, ...], dict[str, Callable]]] = {
    ByAge: ((*TRAJECTORIES, *PEOPLE, face_diet, people.network), {}),
    ByPeople: ((*TRAJECTORIES, *PEOPLE), {"anova": inference.anovas}),
    ByDiet: (
        (*DIETS, people.replay, what_is_seen),
        {"cells": cells.cells, "regressions": cells.regressions},
    ),
}


def write_report(results: StoredResults) -> None:
    """It may be called while the study still runs, so it has a lock of its own."""
    if len(results.runs):
        with FileLock(results.folder / ".report.lock"), mpl.rc_context(SETTINGS):
            write_all(results)


def write_all(results: StoredResults) -> None:
    figures, own = CONTENTS[type(results.layout)]
    common = {"contrasts": inference.contrasts, "relations": relations.relations}
    makers = own | common | LOOKING | {"pair_tests": pair_tests.tests}
    tables = defaultdict(pd.DataFrame, {name: make(results) for name, make in makers.items()})
    for name, table in tables.items():
        if len(table):
            write_text(results.folder / f"{name}.csv", as_csv(table, 6))
    drawn = (each for draw in figures for each in draw(results))
    page = render_page(
        "report.html",
        about=results.about,
        finished=len(results.runs),
        caption=caption(results),
        tables=summary_tables(results),
        answer=list(answer.answer(results, tables)),
        figures=[shown for _, *shown in save_figures(drawn, results.folder / "figures")],
        lives=slider.story(results),
        statistics=[
            *test_sentences(results),
            *difference_sentences(results, tables["looking_differences"]),
            *sentences.regression_sentences(tables["regressions"]),
            *sentences.relation_sentences(results, tables["relations"]),
            *sentences.pair_sentences(tables["pair_tests"]),
            *sentences.anova_sentences(results, tables["anova"]),
            *sentences.contrast_sentences(results, tables["contrasts"]),
        ],
        methods=methods(results),
        materials=list(sentences.materials(results)),
        warnings=model_notes(results.about),
    )
    write_text(results.folder / "report.html", page)
