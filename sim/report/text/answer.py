"""A study's answer to its question, in a few sentences."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.api.typing import SeriesGroupBy

from sim.errors import listing
from sim.probes.base import FLOORS, condition, probe_and_condition
from sim.report.statistics.cells import by_cell, with_series
from sim.report.statistics.inference import last_day
from sim.report.text.sentences import age, contrast_words, relation_words
from sim.report.text.summary import estimate
from sim.results.stored import StoredResults

MOST_NAMED = 6  # variants; of more, only the lowest and the highest are


def answer(results: StoredResults, tables: dict[str, pd.DataFrame]) -> Iterator[str]:
    """The measures of the main figure, or else the first probe's."""
    plan, probes = results.about["figure"] or {}, results.about["probes"]
    for panel in plan.get("panels") or list(probes)[:1]:
        probe, measure = probe_and_condition(panel, probes)
        if len(rows := last_day(results.measure(probe, measure))):
            said = [level(results, rows), *evidence(results, tables, rows), *weakest(results, rows)]
            yield " ".join(said)
    if results.runs["repeat"].nunique() == 1:
        yield "This is one repeat, so a difference may be chance. Add --repeats 5 for intervals."


def level(results: StoredResults, rows: pd.DataFrame) -> str:
    probe, measure = rows.iloc[0][["probe", "condition"]]
    label, _, unit = results.about["probes"][probe]["label"].partition(" (")
    name = f"{probe}: {measure.replace('_', ' ')}" if measure else probe
    what = f"'{name}'" + (f" ({unit or label.lower() + ')'}" if label and not measure else "")
    when = f"At {age(rows['day'].iloc[0])}" if rows["day"].nunique() == 1 else "At the end"
    values = by_variant(results, probe, measure)
    named = list(values.mean().index)
    if is_range := len(named) > MOST_NAMED:
        named = [values.mean().idxmin(), values.mean().idxmax()]
    said = [estimate(values.get_group(v), 2) + f" in '{v}'" * (len(values) > 1) for v in named]
    words = f"ranged from {said[0]} to {said[1]}" if is_range else f"was {listing(said)}"
    when = when if results.layout.is_a_life else "At the end"
    return " ".join([f"{when}, {what} {words}.", *floors(results, probe, measure, named)])


def by_variant(results: StoredResults, probe: str, measure: str) -> SeriesGroupBy:
    """Each run's last value, by the words for its variant."""
    rows = last_day(results.measure(probe, measure))
    if results.layout.is_a_grid:
        rows = by_cell(results, probe, measure)
        sizes = rows["people"].astype(str) + " people x " + rows["images"].astype(str)
        is_one_series = with_series(results, results.runs)["series"].nunique() == 1
        rows["variant"] = sizes if is_one_series else sizes + ", " + rows["series"]
    return rows.groupby("variant", sort=False)["value"]


def floors(results: StoredResults, probe: str, measure: str, variants: list[str]) -> Iterator[str]:
    """Those of each variant. Variants whose floors read the same share a sentence."""
    means = {f: by_variant(results, probe, condition(measure, f)).mean() for f in FLOORS}
    sharing: dict[str, list[str]] = {}
    for variant in dict.fromkeys(variants):
        own = [f"{f} {rounded(each[variant])}" for f, each in means.items() if variant in each]
        sharing.setdefault(", ".join(own), []).append(f"'{variant}'")
    is_shared = len(sharing) == 1 and len(variants) == len(by_variant(results, probe, measure))
    for words, names in sharing.items():
        if words:
            yield f"Its floors{'' if is_shared else ' in ' + ' and '.join(names)} are {words}."


def rounded(floor: float) -> str:
    """Two decimals, or the first digit of a floor as small as chance in a crowd."""
    return (
        np.format_float_positional(floor, 1, fractional=False)
        if 1e-4 < floor < 0.01
        else f"{floor:.2f}"
    )


def evidence(
    results: StoredResults, tables: dict[str, pd.DataFrame], rows: pd.DataFrame
) -> Iterator[str]:
    probe, measure, day = rows.iloc[0][["probe", "condition", "day"]]
    contrasts, relations = tables["contrasts"], tables["relations"]
    if len(contrasts) and not measure and not results.swept:
        first = contrasts[(contrasts["probe"] == probe) & (contrasts["day"] == day)][:1]
        yield from (f"The difference {contrast_words(row)}." for _, row in first.iterrows())
    if len(relations) and not measure:
        across = (results.about["figure"] or {}).get("across")
        own = relations[(relations["probe"] == probe) & (relations["sampled"] == across)][:1]
        yield from (f"Taken {relation_words(line)}." for _, line in own.iterrows())


def weakest(results: StoredResults, rows: pd.DataFrame) -> Iterator[str]:
    probe, measure = rows.iloc[0][["probe", "condition"]]
    if probe in results.probes_of("recognition") and not measure and results.layout.is_a_life:
        people = last_day(results.measure(probe, by_person=True))
        means = people.groupby(["person", "variant"], sort=False)["value"].mean()
        if people["person"].nunique() > 1:
            person, variant = means.index[int(means.argmin())]
            yield f"The least well known was {person}, at {means.min():.2f} in '{variant}'."
