"""Take infants through a procedure, and score what they did."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.interpolate import RegularGridInterpolator
from sklearn.metrics import euclidean_distances

from models.arrays import Vectors
from sim.probes.looking.design import Constants, Familiarise, Procedure
from sim.probes.looking.model import OTHER, TARGET, Plan, visit_all

# For `preference`: the log ratio of two faces' appeal, and the distance between them.
RATIOS, DISTANCES = np.array([0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 10, 40]), np.linspace(0, 2, 5)
TABLE_VISITS = 500


@dataclass(frozen=True)
class Visits:
    """A trial has the seconds of looking left (or at a lone picture) and right, and its length."""

    procedure: Procedure
    target_first: np.ndarray  # [visits]: whether the target starts on the left, or comes first
    familiarisation: np.ndarray  # [visits, trials, 3]; NaN where a trial was not needed
    tests: np.ndarray  # [visits, trials, 3]
    completed: np.ndarray  # [visits]: whether familiarisation reached its criterion

    @property
    def target_left(self) -> np.ndarray:
        """[visits, trials]. With one face at a time, whether the target is the one shown."""
        return self.target_first[:, None] != np.arange(self.tests.shape[1]) % 2

    @property
    def preference(self) -> np.ndarray:
        """The target's share of all looking in the test."""
        on_target = np.where(self.target_left, self.tests[..., 0], self.tests[..., 1])
        return on_target.sum(axis=1) / self.tests[..., :2].sum(axis=(1, 2))

    @property
    def excluded(self) -> np.ndarray:
        """The first reason to leave each visit out, or "no"."""
        procedure, looks = self.procedure, self.tests[..., :2]
        rules, controls = (
            procedure.exclude,
            bool(procedure.familiarise and procedure.familiarise.until),
        )
        sides = looks.sum(axis=1)
        is_brief = (looks.sum(axis=2) < rules.least_seconds - 1e-6).any(axis=1)
        is_biased = sides.max(axis=1) > rules.one_side * sides.sum(axis=1) + 1e-6
        reasons = {
            "not habituating": ~self.completed & controls & rules.unhabituated,
            "too little looking": is_brief | (~self.completed & (not controls)),
            "side bias": is_biased & procedure.test.paired,
        }
        return np.select([*reasons.values()], [*reasons], "no")


def draw_traits(model: Constants, count: int, rng: np.random.Generator) -> np.ndarray:
    """[infants, 4]: each one's gain, glance, lifetime and lean."""
    gain, lifetime, lean = rng.standard_normal((count, 3)).T
    columns = model.gain * np.exp(model.spread * gain), np.full(count, model.glance)
    lifetime = model.lifetime * np.exp(model.spread * lifetime)
    return np.column_stack([*columns, lifetime, model.side_bias * lean])


def plan_of(procedure: Procedure) -> Plan:
    own, test = procedure.familiarise or Familiarise(seconds=1), procedure.test
    trials = 0 if not procedure.familiarise else own.most_trials if own.until else 1
    before = float(own.seconds or np.inf), float(own.longest), own.criterion, own.first, own.latest
    waits = float(procedure.pause), float(procedure.delay)
    return Plan(trials, *before, *waits, test.trials, test.length, test.paired)


def among(embeddings: Vectors) -> np.ndarray:
    """The distance between each two."""
    return euclidean_distances(embeddings.astype(float))


def visit(
    procedure: Procedure,
    traits: np.ndarray,
    distances: np.ndarray,
    familiar: np.ndarray,
    target_first: np.ndarray | bool,
    rng: np.random.Generator,
) -> Visits:
    """One visit for each row of `traits`. `familiar` is what lasting memory makes of a picture."""

    def for_each(values: np.ndarray | bool, *shape: int) -> np.ndarray:
        return np.array(np.broadcast_to(values, (len(traits), *shape)), float, order="C")

    shown = familiar if procedure.familiarise else familiar[..., 1:]
    appeal = for_each(familiar / shown.mean(axis=-1, keepdims=True), 3)
    is_first = for_each(target_first).astype(bool)
    firsts, plan = np.where(is_first, TARGET, OTHER), plan_of(procedure)
    found = visit_all(traits, for_each(distances, 3, 3), appeal, firsts, plan, rng)
    return Visits(procedure, is_first, *found)


def mirrored_shares(
    procedure: Procedure, distances: np.ndarray, familiar: np.ndarray
) -> np.ndarray:
    """For each case, the target's share in two visits of a new infant, with no exclusions.

    The two have the same random numbers and the faces on opposite sides, so that chance cancels.
    """
    swap, shares = [0, TARGET, OTHER], []
    for order in ([0, OTHER, TARGET], swap):
        rng = np.random.default_rng(0)  # these stand for an expectation, and belong to no life
        traits = draw_traits(procedure.model, len(distances), rng)
        own = distances[:, order][:, :, order], familiar[:, order]
        shares.append(visit(procedure, traits, *own, True, rng).preference)
    return 0.5 + (shares[0] - shares[1]) / 2


def spontaneous_shares(gain: float, log_ratios: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """The expected share for a face with so much more appeal than another, so far from it."""
    places = np.stack([abs(log_ratios).clip(max=RATIOS[-1]), distances.clip(0, 2)], axis=-1)
    return 0.5 + np.sign(log_ratios) * (spontaneous_table(gain)(places) - 0.5)


@lru_cache
def spontaneous_table(gain: float) -> RegularGridInterpolator:
    procedure, table = Procedure(model=Constants(gain=gain)), []
    for ratio in RATIOS:
        familiar = np.tile([1, 1, np.exp(ratio)], (TABLE_VISITS, 1))
        cases = (np.tile(far * (1 - np.eye(3)), (TABLE_VISITS, 1, 1)) for far in DISTANCES)
        table.append([mirrored_shares(procedure, own, familiar).mean() for own in cases])
    return RegularGridInterpolator((RATIOS, DISTANCES), table)
