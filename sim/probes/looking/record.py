"""An experiment in words for a report's methods, and a visit as rows of looking.csv."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.errors import listing
from sim.probes.lab.showing import PICTURE_DISTANCE
from sim.probes.looking.design import Constants, Edits, Pictures, Procedure
from sim.settings.units import as_text
lazy from sim.probes.looking.visits import Visits

CROPS = {"oval": "cropped to an oval", "outer": "cropped to the outer parts", "none": "uncropped"}


def looks_of(visits: Visits, names: list[str]) -> list[dict[str, Any]]:
    """A row for each trial and picture of the first visit. Trials count from 1 in each phase."""
    procedure, rows = visits.procedure, []
    roles = ["familiar", *(("familiar", "novel") if procedure.familiarise else ("other", "target"))]

    def add(phase: str, trial: int, picture: int, side: str, times: np.ndarray) -> None:
        what = {"stimulus": as_text(names[picture]), "role": roles[picture], "side": side}
        seconds = {"seconds": times[int(side == "right")], "trial_seconds": times[2]}
        rounded = {name: round(float(own), 3) for name, own in seconds.items()}
        rows.append({"phase": phase, "trial": trial} | what | rounded)

    for trial, times in enumerate(visits.familiarisation[0], 1):
        if not np.isnan(times[0]):
            add("familiarisation", trial, 0, "centre", times)
    for trial, (times, is_left) in enumerate(
        zip(visits.tests[0], visits.target_left[0], strict=True), 1
    ):
        add("test", trial, 1 + int(is_left), "left" if procedure.test.paired else "centre", times)
        if procedure.test.paired:
            add("test", trial, 2 - int(is_left), "right", times)
    return [row | {"excluded": str(visits.excluded[0])} for row in rows]


def describe(
    procedure: Procedure,
    sides: tuple[Pictures, Pictures],
    people: int,
    size: float,
    distance: float | None,
) -> str:
    first, second = (in_words(own, people) for own in sides)
    faces = first if first == second else f"{first}, against {second}"
    stimuli = (
        f"The stimuli were {faces}, in pictures {100 * size:g} cm wide and "
        f"{100 * (distance or PICTURE_DISTANCE):g} cm away; faces and sides were counterbalanced."
    )
    return " ".join([stimuli, *phases(procedure), exclusions(procedure), model(procedure.model)])


def in_words(pictures: Pictures, people: int) -> str:
    if pictures.path:
        faces = f"the photos in '{pictures.path.name}'"
    elif pictures.who:
        faces = f"photos of {listing(pictures.who)}"
    else:
        faces = f"{people} rendered strangers" + f" ({pictures.kind})" * any(pictures.kind)
    return ", ".join([faces, *edit_words(pictures)])


def edit_words(edits: Edits) -> Iterator[str]:
    if edits.turn is not None:
        yield f"turned by {edits.turn:g}°" if edits.turn else "frontal"
    if edits.inverted is not None:
        yield "inverted" if edits.inverted else "upright"
    if edits.grey is not None:
        yield "grey" if edits.grey else "in colour"
    if edits.crop:
        yield CROPS[edits.crop]


def phases(procedure: Procedure) -> Iterator[str]:
    own, test = procedure.familiarise, procedure.test
    if own and own.seconds:
        yield f"One face was shown until the infant had looked at it for {own.seconds:g} s."
    elif own:
        yield (
            f"One face was shown in trials that each ended at a look away or after {own.longest:g} "
            f"s, until the mean of the latest {own.latest} was at most {own.criterion:.0%} of that "
            f"of the first {own.first}, or for {own.most_trials} trials."
        )
    how = "both faces side by side, swapped from each trial to the next"
    if not test.paired:
        how = "the two faces in turn, each until a look away"
    details = [how, *edit_words(test), *["the same picture for both"] * test.identical]
    start = f"After a delay of {procedure.delay:g} s, the" if own and procedure.delay else "The"
    yield (
        f"{start} test had {test.trials} trial{'s' * (test.trials > 1)} of "
        f"{'' if test.paired else 'up to '}{test.length:g} s, with {', '.join(details)}. "
        f"Trials were {procedure.pause:g} s apart."
    )


def exclusions(procedure: Procedure) -> str:
    rules, own = procedure.exclude, procedure.familiarise
    reasons = ["did not habituate"] if own and own.until and rules.unhabituated else []
    if rules.least_seconds:
        reasons.append(f"looked for under {rules.least_seconds:g} s in a test trial")
    if procedure.test.paired and rules.one_side < 1:
        reasons.append(f"looked to one side for over {rules.one_side:.0%} of the test")
    return (
        f"An infant was excluded if it {', or '.join(reasons)}."
        if reasons
        else "No rule excluded any."
    )


def model(constants: Constants) -> str:
    values = listing(f"{name.replace('_', ' ')} {value:g}" for name, value in constants)
    return f"Looking came from the model of looking, with {values}."
