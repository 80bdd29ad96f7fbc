"""The model of looking. docs/looking.md has its equations.

A visit has three pictures: the one for familiarisation, and the two of the test.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

STUDIED, OTHER, TARGET = 0, 1, 2  # the target is the novel face, or else the one asked about
NOTHING = -1  # on the right, where one picture is shown alone
PATIENCE = 10  # a lab waits this many times as long as the looking that it asks for

compiled = njit(cache=True)


class Infant(NamedTuple):
    """One infant before three pictures."""

    gain: float
    glance: float  # seconds
    lifetime: float  # seconds
    lean: float  # the log odds of looking right
    distances: np.ndarray  # [3, 3], between the pictures' embeddings
    appeal: np.ndarray  # [3]: each one's likeness to lasting memory, with a mean of 1
    trace: np.ndarray  # [3]: the glances at each that have not faded yet


class Plan(NamedTuple):
    """A procedure as plain numbers. With no familiarisation, `most_trials` is 0."""

    most_trials: int
    enough: float  # seconds of looking; infinite if the infant controls the trials
    longest: float
    criterion: float
    first: int
    latest: int
    pause: float
    delay: float
    test_trials: int
    test_seconds: float
    paired: bool


@compiled
def interest(infant: Infant, picture: int, rng: np.random.Generator) -> float:
    """What is left to learn from one noisy sample of a picture."""
    evidence = 0.0
    for earlier in range(3):
        if infant.trace[earlier]:
            judged = abs(infant.gain * infant.distances[picture, earlier] + rng.standard_normal())
            evidence += infant.trace[earlier] * np.exp(-2 * judged)
    return infant.appeal[picture] / np.sqrt(1 + evidence)


@compiled
def wait(infant: Infant, seconds: float) -> None:
    fading = np.exp(-seconds / infant.lifetime)
    for picture in range(3):
        infant.trace[picture] *= fading


@compiled
def trial(
    infant: Infant,
    left: int,
    right: int,
    longest: float,
    enough: float,
    ends_on_look_away: bool,
    rng: np.random.Generator,
) -> tuple[float, float, float]:
    """The seconds of looking left and right, and the trial's length. It starts with a look."""
    room, lean = infant.glance / infant.lifetime, np.exp(infant.lean / 2)
    to_left = to_right = time = 0.0
    is_looking = True
    while longest - time > 1e-9 and enough - to_left - to_right > 1e-9:
        step = min(infant.glance, longest - time, enough - to_left - to_right)
        on_left, on_right = interest(infant, left, rng), 0.0
        if right != NOTHING:
            on_right = interest(infant, right, rng)
        if time:
            # It leaves for a room that has little to offer, and comes back the more that is left.
            rival, total = room if is_looking else 1.0, on_left + on_right
            is_looking = rng.random() * (total + rival) < total
        if not is_looking and ends_on_look_away:
            break
        wait(infant, step)
        time += step
        if is_looking:
            is_right = rng.random() * (on_left / lean + on_right * lean) < on_right * lean
            infant.trace[right if is_right else left] += step / infant.glance
            to_left, to_right = to_left + step * (not is_right), to_right + step * is_right
    return to_left, to_right, time


@compiled
def familiarise(infant: Infant, plan: Plan, trials: np.ndarray, rng: np.random.Generator) -> bool:
    """Fills `trials` [trial, 3] as far as it gets. Returns whether the infant met the criterion."""
    controls = plan.enough == np.inf
    longest = plan.longest if controls else PATIENCE * plan.enough
    for done in range(1, plan.most_trials + 1):
        trials[done - 1] = trial(infant, STUDIED, NOTHING, longest, plan.enough, controls, rng)
        wait(infant, plan.pause)
        if not controls:
            return trials[0, 0] > plan.enough - 1e-6
        if done >= plan.first + plan.latest:
            first, latest = trials[: plan.first, 0], trials[done - plan.latest : done, 0]
            if latest.mean() <= plan.criterion * first.mean():
                return True
    return not plan.most_trials


@compiled
def visit_all(
    traits: np.ndarray,
    distances: np.ndarray,
    appeal: np.ndarray,
    firsts: np.ndarray,
    plan: Plan,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`traits` has the first four fields of each Infant, and `firsts` what starts on the left."""
    before = np.full((len(traits), plan.most_trials, 3), np.nan)
    tests, completed = np.zeros((len(traits), plan.test_trials, 3)), np.zeros(len(traits), np.bool_)
    for n, (gain, glance, lifetime, lean) in enumerate(traits):
        infant = Infant(gain, glance, lifetime, lean, distances[n], appeal[n], np.zeros(3))
        completed[n] = familiarise(infant, plan, before[n], rng)
        wait(infant, plan.delay)
        left, right = firsts[n], OTHER + TARGET - firsts[n]
        for test in tests[n]:
            beside = right if plan.paired else NOTHING
            test[:] = trial(infant, left, beside, plan.test_seconds, np.inf, not plan.paired, rng)
            wait(infant, plan.pause)
            left, right = right, left
    return before, tests, completed
