"""Verification of real strangers, on Labeled Faces in the Wild."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from models.fingerprints import fingerprint
from sim.errors import UserError
from sim.probes.base import Eyesight, Probe, condition
from sim.probes.lab.pairs import best_threshold, cross_validated, judged_pairs
from sim.probes.lab.rows import Row
from sim.settings.units import as_text, spelling
lazy from sim.faces.stimuli.lfw import Pairs, read_lfw
lazy from sim.probes.lab.lab import Lab

AT_ONCE = 256  # pairs; raw pixels of them all would take a gigabyte


class Lfw(Probe):
    label = "LFW verification (proportion correct)"
    poses_faces = False

    type: str = "lfw"
    path: Path
    """LFW's folder of people, or scikit-learn's download folder."""
    pairs: Path | None = None
    """The list of pairs; the pairs.txt in or beside `path` if not given."""
    vision: Eyesight = "clear"
    """As for any probe, but clear by default, as the benchmark is."""
    mirror: bool = True
    """Whether a photo's embedding is added to its mirror image's, as is usual on LFW."""

    def read(self, size: int) -> Pairs:
        return read_lfw(self.path, self.pairs, size)

    def read_inputs(self, size: int) -> str:
        return self.read(size).fingerprint

    def measure(self, lab: Lab) -> Iterator[Row]:
        key = (self.type, self.path, self.pairs, self.mirror)
        lfw = lab.cache.once(key, partial(self.read, lab.world.scenario.faces.size))
        diet = {spelling(name) for name in lab.faces.real_names}
        known = np.array([spelling(person) in diet for person in lfw.people])
        kept = ~known[lfw.pairs].any(axis=1)
        same, folds, n = lfw.same[kept], lfw.folds[kept], int(kept.sum())
        if min(len(set(folds[same])), len(set(folds[~same]))) < 2:
            raise UserError("too few LFW pairs are left without the people in the infant's diet")
        names = np.array([as_text(person) for person in lfw.people])[lfw.pairs[kept].T]
        for observer, embed in lab.observers.items():
            judge = partial(self.similarities, lab, embed, lfw.frames, lfw.pairs[kept])
            shown = lfw.fingerprint, fingerprint(kept), self.mirror
            shared = partial(lab.with_others, shown, judge, observer)
            scores = lab.cache.once((key, "scores"), shared, observer)
            accuracy, _, area = best_threshold(scores, same)
            yield Row(accuracy, n, observer, trials=partial(judged_pairs, scores, same, *names))
            yield Row(cross_validated(scores, same, folds), n, condition("ten_fold", observer))
            yield Row(area, n, condition("auc", observer))
        yield from (Row(0.5, n, condition(name, "chance")) for name in ("", "ten_fold", "auc"))
        yield Row(len({lfw.people[i] for i in np.flatnonzero(known)}), n, "people_left_out")
        yield Row(len(kept) - n, n, "pairs_left_out")

    def similarities(
        self, lab: Lab, embed: Callable, frames: np.ndarray, pairs: np.ndarray
    ) -> np.ndarray:
        scores = []
        for start in range(0, len(pairs), AT_ONCE):
            rows, place = np.unique(pairs[start : start + AT_ONCE], return_inverse=True)
            vectors = embed(seen := lab.seen(frames[rows]))
            if self.mirror:
                vectors += embed(seen[:, :, ::-1])
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
            first, second = place.reshape(-1, 2).T
            scores.append(np.einsum("ij,ij->i", vectors[first], vectors[second]))
        return np.hstack(scores)
