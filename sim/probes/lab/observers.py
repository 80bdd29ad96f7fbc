"""Who takes a test: the infant, and the two floors that are shown the same frames."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.preprocessing import normalize

from models.arrays import Frames, Vectors
from models.interface import Brain
from sim.faces.source import Lineup
from sim.probes.lab.cache import Cache
from sim.probes.lab.pairs import Verdict, pair_trials, verdict
from sim.probes.lab.rows import Trials
from sim.probes.lab.showing import Showing

Observer = Callable[[Frames], Vectors]


def pixels(frames: Frames) -> Vectors:
    """Raw pixels as unit vectors, so that their cosine is the images' correlation."""
    flat = frames.reshape(len(frames), -1).astype(np.float32)
    flat -= flat.mean(axis=1, keepdims=True)
    return normalize(flat, copy=False)


class Observers:
    def __init__(self, brain: Brain, cache: Cache, showing: Showing) -> None:
        self.cache, self.showing = cache, showing
        self.by_name: dict[str, Observer] = {
            "": brain.embed,
            "pixels": pixels,
            "untrained": brain.at_birth(),
        }

    def embed(self, frames: Frames, observer: str) -> Vectors:
        """An observer's embeddings of frames, as the running probe shows them."""
        seen = self.cache.about(frames, "seen", partial(self.showing.seen, frames), "")
        if observer == "pixels":
            return pixels(seen)  # quick to make, and large to keep
        return self.cache.about(frames, "embed", lambda: self.by_name[observer](seen), observer)

    def verify(self, lineup: Lineup, observer: str) -> Verdict:
        """Same or different, by the embeddings alone."""

        def judge() -> Verdict:
            embeddings = self.embed(lineup.frames, observer)
            return verdict(embeddings @ embeddings.T, lineup)

        return self.cache.about(lineup, "verify", judge, observer)

    def pairs(self, lineup: Lineup, observer: str) -> Trials:
        """The single trials behind a verdict."""
        embeddings = self.embed(lineup.frames, observer)
        return pair_trials(embeddings @ embeddings.T, lineup)
