"""The statistics of looking-time experiments. Each infant counts once, as it would in a lab."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sim.report.statistics.inference import contrast, interval, t_test
from sim.results.stored import StoredResults

CHANCE = 0.5
MEASURES = {
    "": "preference",
    **{name: name for name in ("expected", "expected_sd", "expected_excluded")},
}


def group_keys(results: StoredResults) -> list[str]:
    return ["probe", "arm", *results.swept, "day"]


def visits(results: StoredResults) -> pd.DataFrame:
    """A row for each infant and visit. An infant who was excluded has no `preference`."""
    keys, looks, rows = [*group_keys(results), "repeat"], results.looking, results.results
    looks = looks.assign(trials=looks["phase"] == "familiarisation")
    looks = looks.assign(studied=looks["seconds"] * looks["trials"])
    table = looks.groupby(keys, sort=False, as_index=False).agg(
        infant=("infant", "first"),
        excluded=("excluded", "first"),
        familiarisation_trials=("trials", "sum"),
        familiarisation_seconds=("studied", "sum"),
    )
    for condition, name in MEASURES.items() if len(table) else ():
        own = rows.loc[rows["condition"] == condition, [*keys, "value"]]
        table = table.merge(own.rename(columns={"value": name}), "left", keys)
    return table


def groups(results: StoredResults) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """The visits of each probe, arm, point of the sweep and age, with the youngest first."""
    keys, table = group_keys(results), visits(results).sort_values("day", kind="stable")
    for probe in results.probes_of("looking"):
        for values, rows in table[table["probe"] == probe].groupby(keys, sort=False):
            yield dict(zip(keys, values, strict=True)), rows


def against_chance(shares: pd.Series) -> dict[str, float]:
    n, mean, sd, half = len(shares), shares.mean(), shares.std(), interval(shares)
    t, p = t_test(mean - CHANCE, sd / max(1, n) ** 0.5, n - 1)
    spread = {"n": n, "mean": mean, "sd": sd, "low": mean - half, "high": mean + half}
    return spread | {"d": t / max(1, n) ** 0.5, "t": t, "df": max(0, n - 1), "p": p}


def tests(results: StoredResults) -> pd.DataFrame:
    return pd.DataFrame(
        where | {"tested": len(rows)} | against_chance(rows["preference"].dropna())
        for where, rows in groups(results)
    )


def comparable(results: StoredResults) -> Iterator[tuple[tuple, tuple]]:
    """Each two groups of one probe that differ only in arm, in age, or in one swept key."""
    for first, second in combinations(groups(results), 2):
        apart = {key for key, value in first[0].items() if second[0][key] != value}
        if "probe" not in apart and len({"day" if k == "duration" else k for k in apart}) == 1:
            yield first, second


def against(where: dict[str, Any]) -> dict[str, Any]:
    return {f"against_{key}": value for key, value in where.items() if key != "probe"}


def differences(results: StoredResults) -> pd.DataFrame:
    """Welch's tests, as between two groups of infants. Two visits of the same ones are paired."""
    found = []
    for (where, rows), (other, others) in comparable(results):
        first, second = (own.set_index("infant")["preference"].dropna() for own in (rows, others))
        if is_paired := not set(rows["infant"]).isdisjoint(others["infant"]):
            first, second = first.align(second, "inner")
        if min(len(first), len(second)) > 1:
            line = (
                contrast(first.to_numpy(), second.to_numpy()) if is_paired else welch(first, second)
            )
            test = {key: line[key] for key in ("difference", "t", "df", "p")}
            found.append(
                where | against(other) | {"test": "paired" if is_paired else "Welch"} | test
            )
    return pd.DataFrame(found)


def welch(first: pd.Series, second: pd.Series) -> dict[str, float]:
    errors = np.array([own.var() / len(own) for own in (first, second)])
    df = errors.sum() ** 2 / max(1e-30, errors**2 @ [1 / (len(own) - 1) for own in (first, second)])
    t, p = t_test(difference := first.mean() - second.mean(), errors.sum() ** 0.5, df)
    return {"difference": difference, "t": t, "df": df, "p": p}
