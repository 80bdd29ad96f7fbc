"""Tests among the four pair types of `views` and `features`, over their stimuli."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from sim.probes.base import condition
from sim.probes.features import Features
from sim.probes.views import Views
from sim.report.statistics.cells import with_series
from sim.report.statistics.inference import contrast, holm, one_way
from sim.results.stored import StoredResults

PAIR_TYPES = {"views": Views.pair_types, "features": Features.pair_types}


def showcases(results: StoredResults, probe: str) -> Iterator[tuple[pd.Series, pd.DataFrame]]:
    """For each series its best-fed run of the first repeat, and that run's last rows."""
    runs = with_series(results, results.labelled(results.runs))
    runs = runs[runs["repeat"] == runs["repeat"].min()]
    rows = results.results[results.results["probe"] == probe]
    rows = results.labelled(rows[rows["repeat"] == runs["repeat"].min()])
    for _, own in runs.groupby("series", sort=False):
        run = own.iloc[int(own["frames"].to_numpy().argmax())]
        if len(lived := rows[rows["variant"] == run["variant"]]):
            yield run, lived[lived["day"] == lived["day"].max()]


def observers(results: StoredResults, run: pd.Series, rows: pd.DataFrame) -> dict[str, str]:
    """Each observer in the rows, and its title."""
    titles = {"pixels": "pixels", "untrained": "untrained", "": "infant", "reference": "reference"}
    if results.layout.is_a_grid:
        titles[""] = f"{run['protocol.people']:,.0f} people x {run['protocol.frames']:.0f}"
    present = set(rows["condition"])
    return {name: title for name, title in titles.items() if condition("same", name) in present}


def per_stimulus(rows: pd.DataFrame, types: tuple[str, ...], observer: str) -> np.ndarray:
    """Distances [stimulus, pair type]."""
    wide = rows[rows["person"] != ""].pivot(index="person", columns="condition", values="value")
    return wide[[condition(pair, observer) for pair in types]].to_numpy()


def tests(results: StoredResults) -> pd.DataFrame:
    """For each observer, an ANOVA of pair type over the stimuli, and then each two types."""
    found = []
    for probe in results.probes_of(*PAIR_TYPES):
        types = PAIR_TYPES[results.about["probes"][probe]["type"]]
        for run, rows in showcases(results, probe):
            for observer, title in observers(results, run, rows).items():
                where = {"probe": probe, "series": run["series"], "observer": title}
                scores = per_stimulus(rows, types, observer)
                found.append(where | {"pair": "all", "stimuli": len(scores)} | one_way(scores))
                family = {
                    (a, b): contrast(scores[:, types.index(a)], scores[:, types.index(b)])
                    for a, b in combinations(types, 2)
                }
                corrected = holm(np.array([test["p"] for test in family.values()]))
                for ((a, b), test), p in zip(family.items(), corrected, strict=True):
                    test["stimuli"], _ = test.pop("repeats"), test.pop("p_unpaired")
                    found.append(where | {"pair": a, "against": b} | test | {"p_holm": p})
    return pd.DataFrame(found)
