"""Score same-or-different judgements of pairs from their similarities."""

from typing import NamedTuple

import numpy as np
lazy from sklearn.metrics import auc, roc_curve

from sim.faces.source import Lineup
from sim.probes.lab.rows import Trials


class Verdict(NamedTuple):
    accuracy: float
    threshold: float
    area: float
    pairs: int


def verdict(likeness: np.ndarray, lineup: Lineup) -> Verdict:
    """Judge every two frames from different sittings, by their likeness [frames, frames]."""
    judged = np.triu(lineup.sittings[:, None] != lineup.sittings)
    same = (lineup.people[:, None] == lineup.people)[judged]
    return Verdict(*best_threshold(likeness[judged], same), len(same))


def pair_trials(likeness: np.ndarray, lineup: Lineup) -> Trials:
    first, second = np.triu(lineup.sittings[:, None] != lineup.sittings).nonzero()
    same = lineup.people[first] == lineup.people[second]
    return judged_pairs(likeness[first, second], same, lineup.shown[first], lineup.shown[second])


def judged_pairs(
    scores: np.ndarray, same: np.ndarray, shown: np.ndarray, other: np.ndarray
) -> Trials:
    """Each pair, and whether the best threshold judges it rightly."""
    right = (scores >= best_threshold(scores, same)[1]) == same
    return {"shown": shown, "other": other, "score": scores, "value": right}


def best_threshold(scores: np.ndarray, same: np.ndarray) -> tuple[float, float, float]:
    """The best accuracy of any threshold, that threshold, and the area under the ROC curve.

    Same and different pairs count equally, so that chance is a half however many there are.
    """
    false, true, thresholds = roc_curve(same, scores, drop_intermediate=False)
    best = int((true - false).argmax())
    return (1 + true[best] - false[best]) / 2, thresholds[best], auc(false, true)


def cross_validated(scores: np.ndarray, same: np.ndarray, folds: np.ndarray) -> float:
    """The accuracy when each fold is judged by the best threshold for the other folds."""
    right = np.empty(len(same), bool)
    for fold in np.unique(folds):
        held = folds == fold
        threshold = best_threshold(scores[~held], same[~held])[1]
        right[held] = (scores[held] >= threshold) == same[held]
    return (right[same].mean() + right[~same].mean()) / 2
