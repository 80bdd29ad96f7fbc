"""A methods paragraph, written from the settings that a study's runs had."""

from collections.abc import Iterator

import pandas as pd

from sim.errors import listing
from sim.report.text.sentences import assumptions, span
from sim.results.stored import StoredResults

MOST_NAMED = 6  # values; more are given as a range
LEARNING = {
    "replay": "frames that an autoencoder generated from stored codes",
    "naive": "nothing from earlier days",
    "batch": "stored frames from all earlier days",
    "rehearsal": "a small store of earlier frames",
}
WORDS = {
    "arcface": "ArcFace",
    "adamw": "AdamW",
    "sgd": "SGD",
    "compact": "compact convolutional",
    "rendered": "rendered heads",
    "clear": "an adult's",
    "growing": "typical for the infant's age",
}


def methods(results: StoredResults) -> str:
    runs = results.labelled(results.runs)
    parts = design(results, runs), lives(results, runs), brain(runs), assumptions(results)
    return " ".join(sentence for part in (*parts, tests(results)) for sentence in part)


def setting(runs: pd.DataFrame, key: str) -> str:
    """Its value or, where runs differ, each value or their range."""
    key = f"{key}.used" if f"{key}.used" in runs else key
    values = runs[key].dropna().unique()
    if len(values) > MOST_NAMED and pd.api.types.is_numeric_dtype(runs[key]):
        return f"{values.min():g} to {values.max():g}"
    return " or ".join(f"{v:g}" if isinstance(v, float) else WORDS.get(v, str(v)) for v in values)


def design(results: StoredResults, runs: pd.DataFrame) -> Iterator[str]:
    about, counts = results.about, runs.groupby("variant", sort=False).size()
    conditions = f", {span(counts)} in each of {listing(map(repr, counts.index))}"
    yield (
        f"We simulated {len(runs):,} infant{'s' * (len(runs) > 1)} with First Faces "
        f"{about['machines'][0]['firstfaces']} (model version {about['model']}, "
        f"seed {setting(runs, 'seed')})"
        f"{conditions * (len(counts) > 1)}."
    )
    for key, words in (("sampled", "Drawn for each repeat"), ("fixed", "Fixed across repeats")):
        if about[key]:
            yield f"{words}: {listing(about[key])}."


def lives(results: StoredResults, runs: pd.DataFrame) -> Iterator[str]:
    met = results.labelled(results.people).groupby(["variant", "repeat"])["first_met"].count()
    source = "a recorded schedule" if results.about["recorded"] else "routines and social ties"
    source = "a scripted protocol" if results.about["protocol"] else source
    yield f"Each lived {span(runs['days'])} days, and met {span(met)} people through {source}."
    events = results.events
    days = events["day"].groupby(events["person"] + " " + events["change"], sort=False)
    if changes := [f"{change} (day {span(own)})" for change, own in days]:
        yield f"Events, in some or all conditions: {listing(changes)}."
    yield (
        f"Faces were {setting(runs, 'face_source')}, aligned in frames of "
        f"{setting(runs, 'faces.size')} pixels a side, and acuity was "
        f"{setting(runs, 'vision.acuity')}. Each infant saw {span(runs['frames'])} frames, "
        f"{span(runs['distinct_images'])} of them distinct images."
    )


def brain(runs: pd.DataFrame) -> Iterator[str]:
    def embedder(key: str, of: pd.DataFrame = runs) -> str:
        return setting(of, f"brain.embedder.{key}")

    units = runs["brain.embedder.epochs"].gt(0).map({True: "epochs", False: "updates"})
    effort = " or ".join(f"{embedder(str(unit), own)} {unit}" for unit, own in runs.groupby(units))
    modes = (f"{LEARNING[mode]} ({mode})" for mode in runs["brain.learning"].unique())
    yield (
        f"A {embedder('backbone')} network learnt from scratch with the {embedder('loss')} loss "
        f"({embedder('optimiser')}, learning rate {embedder('learning_rate')}). Each night it had "
        f"{effort} in batches of {embedder('batch')}, and {span(runs['updates'])} updates in all, "
        f"on the day's frames and on {', or '.join(modes)}."
    )
    if (key := "brain.plasticity.half_life") in runs:
        start = "In some conditions the" if runs[key].isna().any() else "The"
        yield f"{start} learning rate declined, with a half-life of {setting(runs, key)} days."
    yield "A face was recognised by its nearest prototype in memory."


def tests(results: StoredResults) -> Iterator[str]:
    ages = results.results.groupby("probe", sort=False)["day"].nunique()
    if named := [f"{p} ({'once' if n == 1 else f'at {n} ages'})" for p, n in ages.items()]:
        yield (
            f"The tests were {listing(named)}. No test frame was one that the infant had seen, and "
            "accuracies are set beside those of raw pixels and of the untrained network."
        )
    if results.runs["repeat"].nunique() > 1:
        yield "Intervals are 95% t intervals over repeats."
        if len(results.arms) > 1:
            yield "Arms were compared by paired t tests, with Holm's correction within each day."
