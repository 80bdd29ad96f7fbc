"""Fit the model of looking on development lives, or test it on others.

python benchmarks/looking.py fit | test
"""

import sys
from typing import NamedTuple

import numpy as np
import torch
from joblib import Parallel, delayed
from measure import show
from scipy import optimize, stats

import sim
from models.hardware import Hardware
from sim.probes import Looking
from sim.probes.looking.design import Constants, Procedure
from sim.probes.looking.visits import Visits, among, draw_traits, visit
from sim.study.life.life import Life
from sim.world.gaze import familiarity

# The middles of the published ranges, and the medians of six trials. docs/looking.md has sources.
LEVEL, SPREAD, CURVE = 0.592, 0.074, np.array([15.9, 11.5, 10.5, 8.9, 8.2, 7.8])
TOLERANCES = 0.01, 0.015, 0.1  # of the level, of the spread, and of each median's logarithm
FITTED = ("gain", "glance", "lifetime")
STANDARD = "the same photo"  # the usual paired comparison, and the only one that is fitted
TESTS = {STANDARD: {}, "turned by 35°": {"turn": 35}}
CONTROL = {"identical": True}
TWENTY, SIX_TRIALS = {"seconds": 20}, {"until": "habituated", "most_trials": 6}
PLACES, VISITS = 24, 20_000  # in the order of counterbalancing; in each condition


class Case(NamedTuple):
    """Three pictures, as one brain sees them."""

    distances: np.ndarray
    to_memory: np.ndarray
    exposure: list[int]


def cases_of(seed: int, repeat: int) -> dict[str, list[Case]]:
    torch.set_num_threads(1)
    settings = [f"seed={seed}", "duration=6 months", "vision.acuity=growing", "probes=null"]
    life = Life(sim.load("small_family", settings).variant(), repeat, Hardware.find("cpu"))
    while life.world.running:
        life.live_a_day()
    lab, found = life.lab, {}
    lab.showing.sight = life.world.infant.sight
    for name, test in (TESTS | {"identical": CONTROL}).items():
        probe, cases = Looking.model_validate({"familiarise": TWENTY, "test": test}), []
        for life.world.repeat in range(PLACES):
            embeddings = lab.embed(probe.shown(lab)[1], "")
            to_memory = life.brain.distances(embeddings, False)
            cases.append(Case(among(embeddings), to_memory, life.brain.exposure))
        found[name] = cases
    return found


def lived(seed: int, lives: int) -> dict[str, list[Case]]:
    each = Parallel(2)(delayed(cases_of)(seed, repeat) for repeat in range(lives))
    return {name: [case for life in each for case in life[name]] for name in each[0]}


def visits(cases: list[Case], model: Constants, familiarise: dict, count: int = VISITS) -> Visits:
    rng, order = np.random.default_rng(0), np.arange(count) % len(cases)
    distances = np.array([case.distances for case in cases])[order]
    familiar = np.array([familiarity(c.to_memory, c.exposure, model.gain) for c in cases])[order]
    procedure = Procedure.model_validate({"familiarise": familiarise, "model": model})
    traits = draw_traits(model, count, rng)
    return visit(procedure, traits, distances, familiar, order // 2 % 2 == 0, rng)


def kept(found: Visits) -> np.ndarray:
    return found.preference[found.excluded == "no"]


def curve(cases: list[Case], model: Constants) -> np.ndarray:
    return np.median(visits(cases, model, SIX_TRIALS).familiarisation[..., 0], axis=0)


def fit() -> None:
    cases = lived(100, 8)

    def errors(logs: np.ndarray) -> np.ndarray:
        model = Constants(**dict(zip(FITTED, np.exp(logs), strict=True)))
        shares = kept(visits(cases[STANDARD], model, TWENTY))
        level, spread = shares.mean(), shares.std()
        apart = level - LEVEL, spread - SPREAD, np.log(curve(cases["identical"], model) / CURVE)
        return np.hstack([own / most for own, most in zip(apart, TOLERANCES, strict=True)])

    start = np.log([2, 0.2, 100])
    search = {"initial_simplex": start + 0.4 * np.eye(4, 3), "xatol": 0.02, "fatol": 0.1}
    best = optimize.minimize(
        lambda x: np.square(errors(x)).sum(), start, method="Nelder-Mead", options=search
    )
    print(dict(zip(FITTED, np.exp(best.x).round(3).tolist(), strict=True)), errors(best.x).round(1))


def test() -> None:
    cases, model = lived(1, 8), Constants()
    for name in TESTS:
        shares = kept(visits(cases[name], model, TWENTY))
        level, spread = ((64.1, 54.6), (12, 6)) if name == STANDARD else ((), ())
        show(f"novelty preference, {name}", 100 * shares.mean(), "%", *level)
        show("  its SD", 100 * shares.std(), "", *spread)
        apart = np.mean([case.distances[0, 1:] for case in cases[name]], axis=0)
        print("  the distances from the studied face to the old and the new:", apart.round(2))
        for seconds in (1, 2, 5, 10, 15, 30, 60):
            shares = kept(visits(cases[name], model, {"seconds": seconds}))
            show(f"  after {seconds} s", 100 * shares.mean(), "")
    print("median looking in six trials:", curve(cases["identical"], model).round(1))
    null(cases["identical"])


def null(cases: list[Case]) -> None:
    """One set of 1,000 experiments has a standard error of 0.7 points, so there are ten."""
    for familiarise in (TWENTY, {"until": "habituated"}):
        found = visits(cases, Constants(), familiarise, 10_000 * PLACES)
        shares = np.where(found.excluded == "no", found.preference, np.nan).reshape(-1, PLACES)
        p = stats.ttest_1samp(shares, 0.5, axis=1, nan_policy="omit").pvalue
        rates = 100 * (p < 0.05).reshape(10, -1).mean(axis=1)
        show(f"identical faces, {familiarise}: rejected", rates.mean(), "%", 7, 3)
        print("  in each 1,000:", rates.round(1))
        show("  infants excluded", 100 * np.isnan(shares).mean(), "%")


if __name__ == "__main__":
    {"fit": fit, "test": test}[sys.argv[1]]()
