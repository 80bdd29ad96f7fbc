"""What the report's age slider shows, from the moments of each arm's first repeat."""

import base64
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from scipy.linalg import orthogonal_procrustes

from sim.report.figures.people import around_infant, of_run, ties_among
from sim.report.figures.style import MARKERS, CaptionedFigure, Legend, add_legend, colour, panels
from sim.report.text.sentences import age
from sim.results.stored import StoredResults

MOST_LIVES = 6


def lives(
    results: StoredResults,
) -> Iterator[tuple[pd.Series, dict[str, np.ndarray], dict[int, np.ndarray]]]:
    """Each pictured run, and its face space at each age, turned to match the next age's."""
    runs = results.labelled(results.runs)
    for _, run in runs[runs["repeat"] == 0][:MOST_LIVES].iterrows():
        pictures = results.pictures(run)
        days = sorted(int(name.split()[0]) for name in pictures if name.endswith(" points"))
        spaces, later = {}, None
        for day in days[::-1]:
            points = pictures[f"{day} points"]
            if later is not None:
                points = points @ orthogonal_procrustes(points, later[: len(points)])[0]
            spaces[day] = later = points
        if spaces:
            yield run, pictures, dict(sorted(spaces.items()))


def story(results: StoredResults) -> list[dict[str, Any]]:
    found = []
    for run, pictures, spaces in lives(results):
        people = pictures["people"].tolist()
        everyone = of_run(results, results.people, run).dropna(subset="first_met")
        encounters = of_run(results, results.encounters, run)
        names = list(dict.fromkeys(encounters["person"]))  # in the order met
        graph = ties_among(results, run, people)
        places, moments = around_infant(graph), []
        for since, day in zip([0, *spaces], spaces, strict=False):
            recent = encounters[encounters["day"].between(since, day - 1)]
            minutes = recent.groupby("person")["face_minutes"].sum()
            moments.append(
                {
                    "age": f"{age(day)}, {(everyone['first_met'] < day).sum():,} met".capitalize(),
                    "shares": (minutes / minutes.sum()).reindex(people).fillna(0).round(3).tolist(),
                    "points": spaces[day].astype(float).round(3).tolist(),
                    "owners": pictures[f"{day} points people"].tolist(),
                    **{
                        kind: strips(pictures, f"{day} {kind}", names)
                        for kind in ("seen", "replayed")
                    },
                }
            )
        found.append(
            {
                "name": run["variant"],
                "people": people,
                "colours": list(map(colour, range(len(people)))),
                "portraits": list(map(jpeg, pictures.get("portraits", ()))),
                "places": [places[person].astype(float).round(3).tolist() for person in people],
                "ties": [
                    [people.index(a), people.index(b), w] for a, b, w in graph.edges(data="weight")
                ],
                "replays": run.get("brain.learning") == "replay",
                "moments": moments,
            }
        )
    return found


def strips(pictures: dict[str, np.ndarray], key: str, names: list[str]) -> list[list[str]]:
    rows = zip(pictures.get(f"{key} people", ()), pictures.get(key, ()), strict=True)
    return [[names[person], jpeg(np.hstack(list(frames)))] for person, frames in rows]


def jpeg(frame: np.ndarray) -> str:
    Image.fromarray(frame).save(file := io.BytesIO(), "JPEG", quality=88)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def face_space(results: StoredResults) -> Iterator[CaptionedFigure]:
    if not (shown := list(lives(results))):
        return
    figure, axes = panels(len(shown), 3, 3, sharex=True, sharey=True)
    legend: Legend = {}
    people = list(dict.fromkeys(name for _, pictures, _ in shown for name in pictures["people"]))
    for panel, (run, pictures, spaces) in zip(axes, shown, strict=True):
        day = max(spaces)
        owners = pictures["people"][pictures[f"{day} points people"]]
        for number, person in enumerate(people):
            look: dict[str, Any] = {
                "c": colour(number),
                "marker": MARKERS[number % len(MARKERS)],
                "ms": 4,
            }
            legend[person] = panel.plot(*spaces[day][owners == person].T, ls="", **look)[0]
        panel.set(title=run["variant"], xticks=[], yticks=[], xlabel="First axis", aspect=1)
    axes[0].set_ylabel("Second axis")
    add_legend(figure, legend)
    caption = (
        "Face space on the last day of the first repeat: test frames on the first two principal "
        "axes of their embeddings. People who overlap here may lie apart on other axes."
    )
    yield CaptionedFigure("face space", caption, figure)
