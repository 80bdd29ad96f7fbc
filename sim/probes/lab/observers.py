"""Who takes a test: the infant, and the two floors that are shown the same frames."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from sklearn.preprocessing import normalize

from models.arrays import Frames, Vectors
from models.fingerprints import fingerprint
from models.interface import Brain
from models.trained import SHAPE
from sim.faces.source import Lineup
from sim.probes.lab.cache import Cache
from sim.probes.lab.pairs import Verdict, pair_trials, verdict
from sim.probes.lab.rows import Trials
from sim.probes.lab.showing import Showing
from sim.shared_work import SharedWork

Observer = Callable[[Frames], Vectors]


def pixels(frames: Frames) -> Vectors:
    """Raw pixels as unit vectors, so that their cosine is the images' correlation."""
    flat = frames.reshape(len(frames), -1).astype(np.float32)
    flat -= flat.mean(axis=1, keepdims=True)
    return normalize(flat, copy=False)


class Observers:
    def __init__(self, brain: Brain, cache: Cache, showing: Showing, shared: SharedWork) -> None:
        self.cache, self.showing = cache, showing
        settings, threads = brain.brain_settings, torch.get_num_threads()
        network = settings if settings.type else settings.embedder.model_dump(include=SHAPE)
        self.shared = shared.within(
            network, brain.setup.weights_seed, brain.setup.hardware, threads
        )
        self.by_name: dict[str, Observer] = {
            "": brain.embed,
            "pixels": pixels,
            "untrained": brain.at_birth(),
        }

    def with_others(self, key: object, make: Callable[[], np.ndarray], observer: str) -> np.ndarray:
        """A floor's result is the same in each arm of a life, so only one of them works it out."""
        if observer not in ("pixels", "untrained"):
            return make()
        return self.shared.array((observer, self.showing.sight, self.showing.distance, key), make)

    def fingerprint(self, frames: Frames) -> str:
        return self.cache.about(frames, "fingerprint", partial(fingerprint, frames))

    def embed(self, frames: Frames, observer: str) -> Vectors:
        """An observer's embeddings of frames, as the running probe shows them."""
        seen = self.cache.about(frames, "seen", partial(self.showing.seen, frames), "")
        if observer == "pixels":
            return pixels(seen)  # quick to make, and large to keep
        return self.cache.about(frames, "embed", lambda: self.by_name[observer](seen), observer)

    def verify(self, lineup: Lineup, observer: str) -> Verdict:
        """Same or different, by the embeddings alone."""

        def judge() -> np.ndarray:
            embeddings = self.embed(lineup.frames, observer)
            return np.array(verdict(embeddings @ embeddings.T, lineup), float)

        def shared() -> np.ndarray:
            key = self.fingerprint(lineup.frames), lineup.people.tolist(), lineup.sittings.tolist()
            return self.with_others(key, judge, observer)

        judged = shared if observer else judge
        accuracy, threshold, area, pairs = self.cache.about(lineup, "verify", judged, observer)
        return Verdict(accuracy, threshold, area, int(pairs))

    def pairs(self, lineup: Lineup, observer: str) -> Trials:
        """The single trials behind a verdict."""
        embeddings = self.embed(lineup.frames, observer)
        return pair_trials(embeddings @ embeddings.T, lineup)
