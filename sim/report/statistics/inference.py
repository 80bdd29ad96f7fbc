"""Compare arms. The repeat is the unit, and arms are paired because they share its life."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, stats

from sim.results.layouts import by_step
from sim.results.stored import StoredResults

NOTHING = 1e-12  # a spread or a sum of squares below this is rounding


def interval(values: pd.Series | np.ndarray) -> float:
    """Half the width of the 95% interval of the mean; NaN for a single value."""
    n = len(values)
    return stats.t.ppf(0.975, n - 1) * np.std(values, ddof=1) / n**0.5 if n > 1 else np.nan


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's correction. A test that could not be made stays NaN, and still counts."""
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return corrected


def t_test(difference: float, error: float, freedom: float) -> tuple[float, float]:
    """t and its two-sided p. Without any spread, as at ceiling, there is no test to make."""
    t = difference / error if error > NOTHING else np.nan
    return t, 2 * stats.t.sf(abs(t), freedom)


def contrast(first: np.ndarray, second: np.ndarray) -> dict[str, float]:
    n, differences = len(first), first - second
    mean, spread, half = differences.mean(), differences.std(ddof=1), interval(differences)
    t, p = t_test(mean, spread / n**0.5, n - 1)
    unpaired = np.sqrt((first.var(ddof=1) + second.var(ddof=1)) / n)
    return {
        "repeats": n,
        "difference": mean,
        "low": mean - half,
        "high": mean + half,
        "dz": t / n**0.5,
        "t": t,
        "df": n - 1,
        "p": p,
        "p_unpaired": t_test(mean, unpaired, 2 * n - 2)[1],
    }


def contrasts(results: StoredResults) -> pd.DataFrame:
    """Each two arms on each probe's main figure, each day. A day's contrasts are one family."""
    found = []
    # Arms share the noise of a `looking` visit, which no two real groups of infants do.
    for probe in (p for p in results.about["probes"] if p not in results.probes_of("looking")):
        for _, rows in results.measure(probe).groupby(["point", "day"], sort=False):
            wide = rows.pivot(index="repeat", columns="arm", values="value")
            where = {"probe": probe, **rows.iloc[0][[*results.swept, "day"]].to_dict()}
            where["met"] = rows["met"].max()
            family = [
                where | {"arm": a, "against": b} | contrast(*both.to_numpy().T)
                for a, b in combinations([arm for arm in results.arms if arm in wide], 2)
                if len(both := wide[[a, b]].dropna()) > 1
            ]
            for name in ("p", "p_unpaired"):
                for row, p in zip(family, holm(np.array([r[name] for r in family])), strict=True):
                    row[f"{name}_holm"] = p
            found += family
    return pd.DataFrame(found)


def effect(signal: float, df: int, residuals: np.ndarray, error_df: int) -> dict[str, float]:
    """One line of an ANOVA, from its sum of squares and its residual contrasts [cases, k]."""
    scatter = residuals.T @ residuals
    noise = np.trace(scatter)
    f, epsilon = np.nan, np.nan
    if noise > NOTHING:
        f = (signal / df) / (noise / error_df)
        epsilon = noise**2 / (len(scatter) * np.square(scatter).sum())
    return {
        "df": df,
        "df_error": error_df,
        "F": f,
        "p": stats.f.sf(f, df, error_df),
        "partial_eta_squared": signal / (signal + noise) if signal + noise > NOTHING else np.nan,
        "epsilon": epsilon,
        "p_greenhouse_geisser": stats.f.sf(f, df * epsilon, error_df * epsilon),
    }


def anova(scores: np.ndarray) -> Iterator[dict[str, Any]]:
    """Arm x number of people for scores [repeat, arm, step], within repeats and in mixed form.

    Each effect is tested on its orthonormal contrasts, whose scatter gives Greenhouse and
    Geisser's epsilon. The mixed form treats the arms as separate groups, as the paper does.
    """
    n, arms, steps = scores.shape
    across_arms, across_steps = (linalg.helmert(count, full=True) for count in (arms, steps))
    turned = across_arms @ scores @ across_steps.T
    parts = {
        "arm": turned[:, 1:, :1],
        "people": turned[:, :1, 1:],
        "arm x people": turned[:, 1:, 1:],
    }
    signals = {name: n * np.square(part.mean(axis=0)).sum() for name, part in parts.items()}
    for name, part in parts.items():
        residuals, df = (part - part.mean(axis=0)).reshape(n, -1), part[0].size
        line = effect(signals[name], df, residuals, df * (n - 1))
        yield {"form": "within", "effect": name} | line
    in_groups = ((scores - scores.mean(axis=0)) @ across_steps.T).reshape(n * arms, steps)
    for name, part in parts.items():
        residuals = in_groups[:, :1] if name == "arm" else in_groups[:, 1:]
        error_df = residuals.shape[1] * arms * (n - 1)
        line = effect(signals[name], part[0].size, residuals, error_df)
        yield {"form": "mixed", "effect": name} | line


def one_way(scores: np.ndarray) -> dict[str, float]:
    """The repeated-measures ANOVA of scores [case, condition]."""
    n, conditions = scores.shape
    turned = scores @ linalg.helmert(conditions).T
    signal, df = n * np.square(turned.mean(axis=0)).sum(), conditions - 1
    return effect(signal, df, turned - turned.mean(axis=0), df * (n - 1))


def regression(x: np.ndarray, y: np.ndarray) -> dict[str, float]:
    """A straight line. The residual variance is that of z-scores, as the visual-diet paper's is."""
    line, n = stats.linregress(x, y), len(x)
    unexplained = 1 - line.rvalue**2
    return {
        "cells": n,
        "slope": line.slope,
        "intercept": line.intercept,
        "r2_adjusted": 1 - unexplained * (n - 1) / (n - 2),
        "residual_variance": unexplained,
        "p": line.pvalue,
    }


def last_day(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["day"] == rows.groupby(["variant", "repeat"])["day"].transform("max")]


def anovas(results: StoredResults) -> pd.DataFrame:
    found = []
    for probe in results.about["probes"]:
        for _, rows in by_step(results.measure(probe)).groupby("point", sort=False):
            # Only steps that every arm reaches, and repeats that have every cell.
            rows = rows[rows.groupby("met")["arm"].transform("nunique") == rows["arm"].nunique()]
            cells = rows.pivot(index="repeat", columns=["arm", "met"], values="value").dropna()
            shape = len(cells), rows["arm"].nunique(), rows["met"].nunique()
            if min(shape) > 1:
                where = {"probe": probe, **rows.iloc[0][results.swept].to_dict()}
                scores = cells.sort_index(axis=1).to_numpy().reshape(shape)
                found += [where | {"repeats": len(cells)} | line for line in anova(scores)]
    return pd.DataFrame(found)
