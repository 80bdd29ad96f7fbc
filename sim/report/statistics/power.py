"""How many infants a looking-time experiment would need, if real ones behaved as the model's do."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from sim.report.statistics.inference import interval
from sim.report.statistics.looking import CHANCE, against, comparable, groups
from sim.results.stored import StoredResults

INFANTS = np.arange(2, 1001)  # in each group, after exclusions
WANTED = (0.8, 0.9)


class Group(NamedTuple):
    """What its infants are expected to do, from many further visits with each one's brain."""

    mean: float
    margin: float  # half the 95% interval of that mean, over the lives that were simulated
    variance: float  # between single visits of different infants
    excluded: float

    @classmethod
    def of(cls, visits: pd.DataFrame) -> Group:
        means = visits["expected"].dropna()
        variance = means.var() + (visits["expected_sd"] ** 2).mean()
        return cls(means.mean(), interval(means), variance, visits["expected_excluded"].mean())


def power(d: float, infants: np.ndarray, groups: int, alpha: float) -> np.ndarray:
    """That of a two-sided t test of one group against a constant, or of two equal groups."""
    df, shift = groups * (infants - 1), abs(d) * np.sqrt(infants / groups)
    return stats.ncf.sf(stats.f.isf(alpha, 1, df), 1, df, np.maximum(shift**2, 1e-12))


def effect(first: Group, second: Group | None = None) -> dict[str, float]:
    both = [first, second] if second else [first]
    difference = first.mean - (second.mean if second else CHANCE)
    sd, margin = (
        np.sqrt(np.mean([g.variance for g in both])),
        np.hypot.reduce([g.margin for g in both]),
    )
    d = difference / sd if sd else np.nan
    return {
        "groups": len(both),
        "difference": difference,
        "sd": sd,
        "d": d,
        "d_margin": margin / sd if sd else np.nan,
        "excluded": max(group.excluded for group in both),
    }


def effects(results: StoredResults) -> Iterator[dict[str, Any]]:
    for where, rows in groups(results):
        yield where | effect(Group.of(rows))
    for (where, rows), (other, others) in comparable(results):
        yield where | against(other) | effect(Group.of(rows), Group.of(others))


def curves(results: StoredResults, alpha: float) -> pd.DataFrame:
    """A row for each effect and number of infants. Effects of a single life are left out."""
    known = [line for line in effects(results) if np.isfinite(line["d"])]
    tables = [
        pd.DataFrame({"effect": number} | line | {"alpha": alpha, "infants": INFANTS}).assign(
            power=power(line["d"], INFANTS, line["groups"], alpha)
        )
        for number, line in enumerate(known, 1)
    ]
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return table[sorted(table, key=["alpha", "infants", "power"].__contains__)]


def needed(curve: pd.DataFrame, wanted: float) -> int | None:
    enough = curve.loc[curve["power"] >= wanted, "infants"]
    return int(enough.min()) if len(enough) else None
