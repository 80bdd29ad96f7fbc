"""Live a scenario with no brain, and show who the infant would see."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from sim.errors import UserError
from sim.files import write_text
from sim.report.figures.face_diet import face_diet
from sim.report.figures.lines import mark_events
from sim.report.figures.people import MOST_NAMED, network
from sim.report.figures.saving import as_image
from sim.report.figures.style import SETTINGS, CaptionedFigure
from sim.report.pages.slider import jpeg
from sim.report.pages.templates import render_page
from sim.results.stored import StoredResults
from sim.results.tables import COLUMNS
from sim.scenario.expansion import Study
from sim.scenario.schema import Scenario
from sim.settings.units import MONTH
from sim.study.inputs import Inputs
from sim.study.life.faces import faces_for
from sim.study.life.world_tables import world_tables
from sim.world.model import World

MOST_PORTRAITS = 100
MARK = '<meta name="generator" content="First Faces preview">'


@dataclass(frozen=True, repr=False)
class Preview(StoredResults):
    portraits: dict[str, np.ndarray] = field(default_factory=dict)

    def pictures(self, run: pd.Series) -> dict[str, np.ndarray]:
        return {
            "people": np.array([*self.portraits]),
            "portraits": np.array([*self.portraits.values()]),
        }


def live_without_a_brain(study: Study, arm: str | None) -> Preview:
    variant = study.variant(arm)
    scenario, world = variant.scenario, World(variant.scenario)
    faces = faces_for(variant, world, Inputs().library(scenario))
    world.infant.faces = faces if scenario.faces.photos else None  # which fix the number of frames
    world.run_model()
    rows = world_tables(world, faces)
    rows |= {"results": [], "looking": [], "runs": [{"days": scenario.days}]}
    tables = {
        name: pd.DataFrame(own, columns=None if own else COLUMNS[name]).assign(
            arm=variant.arm, repeat=0
        )
        for name, own in rows.items()
    }
    shown = list(scenario.cast)[:MOST_PORTRAITS] if scenario.faces.may_be_shown else []
    about = {"title": scenario.title, "swept": {}, "design": scenario.design.name}
    return Preview(
        Path(), about, **tables, portraits={name: faces.portrait(name) for name in shown}
    )


def who_is_seen(preview: Preview) -> pd.DataFrame:
    met = preview.encounters.groupby("person")
    minutes = met["face_minutes"].sum()
    columns = {
        "first day": met["day"].min(),
        "last day": met["day"].max(),
        "days": met["day"].nunique(),
        "minutes offered": met["offered_minutes"].sum() if len(minutes) else minutes,
        "face minutes": minutes,
        "% of face time": 100 * minutes / minutes.sum(),
        "frames": met["frames"].sum(),
    }
    table = pd.DataFrame(columns).reindex(preview.people["person"]).rename_axis(None)
    table = table.map(lambda value: "" if pd.isna(value) else f"{value:,.0f}")
    has_photos = "folder" in preview.people
    return table.assign(photos=preview.people["folder"].to_numpy()) if has_photos else table


def calendar(preview: Preview) -> Iterator[CaptionedFigure]:
    days, people = int(preview.runs["days"].iloc[0]), list(preview.people["person"])
    if not people:  # as when no track has a name
        return
    hours = np.zeros((len(people), days), np.float32)
    met = preview.encounters[preview.encounters["person"].isin(people)]  # a track may have no name
    rows, when = pd.Index(people).get_indexer(pd.Index(met["person"])), met["day"].to_numpy(int)
    np.add.at(hours, (rows, when), met["minutes"].to_numpy(float) / 60)
    figure = Figure((9.4, 1.3 + 0.24 * min(len(people), MOST_NAMED)), layout="constrained")
    axes, extent = figure.add_subplot(), (0, days / MONTH, len(people) - 0.5, -0.5)
    cells = axes.imshow(
        np.ma.masked_equal(hours, 0),
        "viridis_r",
        aspect="auto",
        vmin=0,
        extent=extent,
        interpolation="nearest",
    )
    if len(people) <= MOST_NAMED:
        axes.set_yticks(range(len(people)), people)
    axes.set_xlabel("Age (months)")
    mark_events(axes, preview, "")
    figure.colorbar(cells, label="Hours of company")
    yield CaptionedFigure("calendar", "Who is there on each day.", figure)


def needs_a_brain(scenario: Scenario) -> list[str]:
    """What a run may do otherwise than the preview shows."""
    if not scenario.brain_steers_gaze:
        return []
    words = (
        "Without a brain, this cannot show whom the infant prefers (attention.prefers). Here, "
        "people who are together share its view by their hours. In a run each one's face time "
        "will differ"
    )
    is_answered = any(person.responsiveness for person in scenario.people.values())
    is_answered |= any(event.responsiveness for event in scenario.events.values())
    return [words + ", and so will the ties and answers of responsive people" * is_answered + "."]


def write_preview(study: Study, arm: str | None, file: Path) -> str:
    """Write the page, and return its table as text."""
    if file.is_dir() or (file.exists() and MARK.encode() not in file.read_bytes()):
        raise UserError(f"{file}: this is not a preview, so it is left alone. Change --out.")
    preview = live_without_a_brain(study, arm)
    with mpl.rc_context(SETTINGS):
        drawn = [
            figure
            for draw in (calendar, face_diet, network)[: 3 if preview.layout.is_a_life else 1]
            for figure in draw(preview)
        ]
        figures = [(p.caption, p.figure.get_figwidth(), as_image(p.figure, "png")) for p in drawn]
    table, swept = who_is_seen(preview), study.variant(arm).swept
    which = ", ".join([study.variant(arm).arm, *(f"{k} = {v}" for k, v in swept.items())])
    heading = f"The first repeat of '{which}', with no brain"
    limits = needs_a_brain(study.scenario(arm))
    portraits = {name: jpeg(portrait) for name, portrait in preview.portraits.items()}
    page = render_page(
        "preview.html",
        about=preview.about,
        heading=heading,
        limits=limits,
        figures=figures,
        table=table,
        portraits=portraits,
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    write_text(file, page)
    parts = [f"{heading}:", table.to_string(max_rows=MOST_NAMED), *limits, f"Preview: {file}"]
    return "\n\n".join(parts)
