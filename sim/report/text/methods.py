"""A methods paragraph, written from the settings that a study's runs had."""

from collections.abc import Iterator

import pandas as pd

from sim.errors import listing
from sim.report.text.sentences import assumptions, span
from sim.results.stored import StoredResults

MOST_NAMED = 6  # values; more are given as a range
WORDS = {
    "rendered": "rendered heads",
    "clear": "an adult's",
    "growing": "typical for the infant's age",
}


def methods(results: StoredResults) -> str:
    runs = results.labelled(results.runs)
    parts = (
        design(results, runs),
        lives(results, runs),
        behaviour(runs),
        brain(runs),
        assumptions(results),
    )
    return " ".join(sentence for part in (*parts, tests(results)) for sentence in part)


def setting(runs: pd.DataFrame, key: str) -> str:
    """Its value or, where runs differ, each value or their range."""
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
    source = results.layout.source
    yield f"Each lived {span(runs['days'])} days, and met {span(met)} people through {source}."
    if (
        "schedule.scale" in runs
        and (is_scaled := runs["schedule.scale"].astype(str) == "True").any()
    ):
        start = "Each" if is_scaled.all() else "In some conditions, each"
        yield f"{start} day's face time was scaled from the hours recorded to the waking day."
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


def sentences_in(runs: pd.DataFrame, column: str) -> pd.DataFrame:
    """A row for each sentence of each run."""
    sentences = runs[column].dropna().astype(str).str.split(r"(?<=\.) (?=[A-Z])", regex=True)
    return runs[["variant"]].assign(said=sentences).explode("said").dropna()


def by_variant(runs: pd.DataFrame, alike: pd.DataFrame) -> Iterator[str]:
    """Sentences about one thing, each with the variants that it holds for."""
    if alike["said"].nunique() > MOST_NAMED:  # as where a number is drawn for each repeat
        yield f"This varied, as runs.csv gives; in the first run: {alike['said'].iloc[0]}"
        return
    for said, own in alike.groupby("said", sort=False):
        names, count = own["variant"].unique(), own.index.nunique()
        is_whole = count == runs["variant"].isin(names).sum()
        where = f"In {'' if is_whole else 'some runs of '}{listing(map(repr, names))}"
        yield str(said) if count == len(runs) else f"{where}: {said}"


def behaviour(runs: pd.DataFrame) -> Iterator[str]:
    if "behaviour.description" not in runs or runs["behaviour.description"].isna().all():
        return
    rows = sentences_in(runs, "behaviour.description")
    for _, alike in rows.groupby(
        rows["said"].str.replace(r"[\d.]+", "", regex=True).to_numpy(), sort=False
    ):
        yield from by_variant(runs, alike)
    yield "The rules by which these settings act are assumed, and were not fitted to infants."


def brain(runs: pd.DataFrame) -> Iterator[str]:
    rows = sentences_in(runs, "brain.description")
    for _, place in rows.groupby(rows.groupby(level=0).cumcount()):
        yield from by_variant(runs, place)
    if "updates" in runs:
        yield f"The built-in embedder made {span(runs['updates'].dropna())} updates in all."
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
    runs = results.labelled(results.runs)
    for probe in results.about["probes"]:
        if (column := f"probes.{probe}.description") in runs:
            rows = sentences_in(runs, column)
            yield f"The test '{probe}' went as follows."
            for _, place in rows.groupby(rows.groupby(level=0).cumcount()):
                yield from by_variant(runs, place)
    if results.runs["repeat"].nunique() > 1:
        yield "Intervals are 95% t intervals over repeats."
        if len(results.arms) > 1 and len(results.probes_of("looking")) < len(ages):
            yield "Arms were compared by paired t tests, with Holm's correction within each day."
