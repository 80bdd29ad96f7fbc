"""The hippocampus, for recognition: each person as several prototypes among the embeddings."""

from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from models.arrays import Vectors
from models.memory.prototypes import Prototypes, as_tensors, cluster, from_tensors
from models.settings import MemorySettings

PRIOR = 32  # frames' worth of the typical sigma that each cluster's own estimate is mixed with
LEAST_SIGMA = 1e-3
KNOWN_DISTANCES = 500  # how many recent distances set the threshold


class Index(NamedTuple):
    """Prototypes laid out for looking faces up."""

    centres: Vectors
    lengths: Vectors
    sigmas: Vectors | float
    starts: np.ndarray  # where each person's begin
    known: np.ndarray  # for each column, whether that person has prototypes at all

    def distances(self, embeddings: Vectors, in_sigmas: bool = True) -> Vectors:
        """[frames, people]: from each unit embedding to each person's nearest prototype."""
        nearest = np.full((len(embeddings), len(self.known)), np.inf, np.float32)
        if self.known.any():
            apart = np.sqrt((2 - 2 * embeddings @ self.centres.T / self.lengths.clip(1e-9)).clip(0))
            apart = apart / self.sigmas if in_sigmas else apart
            nearest[:, self.known] = np.minimum.reduceat(apart, self.starts, axis=1)
        return nearest


class Memory:
    """People are numbered from 0, in the order in which the brain met them."""

    def __init__(self, settings: MemorySettings) -> None:
        self.settings = settings
        self.people: dict[int, Prototypes] = {}
        self.known_distances: deque[float] = deque(maxlen=KNOWN_DISTANCES)

    def store(self, person: int, embeddings: Vectors) -> None:
        """Add prototypes. Older ones came from an older embedder, so they make way."""
        stored = cluster(Prototypes.of(embeddings), self.settings)
        new = len(stored.counts)
        if self.settings.average and person in self.people:
            old, room = self.people[person], max(1, self.settings.span - len(embeddings))
            faded = old._replace(counts=old.counts * min(1.0, float(room / old.counts.sum())))
            self.people[person] = cluster(Prototypes.join([stored, faded]), self.settings)
            return
        if person in self.people:
            stored = Prototypes.join([stored, self.people[person]])
        newer = stored.counts.cumsum() - stored.counts
        kept = max(new, int((newer < self.settings.span).sum()))
        self.people[person] = stored.where(np.arange(min(kept, self.settings.prototypes)))

    def index(self, people: Iterable[int] | None = None) -> Index:
        """Everyone's prototypes as they now are, or only these people's."""
        people = list(self.people if people is None else people)
        known = np.array([person in self.people for person in people])
        chosen = [self.people[person] for person in people if person in self.people]
        if not chosen:
            nothing = np.empty(0, np.float32)
            return Index(nothing, nothing, 1, nothing, known)
        stored = Prototypes.join(chosen)
        starts = np.cumsum([0] + [len(person.counts) for person in chosen[:-1]])
        sigmas = steady_sigmas(stored, self.typical) if self.settings.distance == "sigma" else 1
        return Index(stored.centres, np.linalg.norm(stored.centres, axis=1), sigmas, starts, known)

    @property
    def typical(self) -> float:
        """The pooled variance of all clusters."""
        counts = np.concatenate([person.counts for person in self.people.values()])
        sigmas = np.concatenate([person.sigmas for person in self.people.values()])
        return (counts * sigmas**2).sum() / (counts - 1).sum() if (counts > 1).any() else 1

    def note_known_faces(self, people: np.ndarray, embeddings: Vectors) -> None:
        """Note how far known people's frames fall from memory, before anything learns them."""
        met, column = np.unique(people, return_inverse=True)
        distances = self.index(met.tolist()).distances(embeddings)
        self.known_distances.extend(distances[np.arange(len(people)), column].tolist())

    @property
    def threshold(self) -> float:
        """A face further than this from everyone is unfamiliar. None is, until one is met twice."""
        if not self.known_distances:
            return np.inf
        return float(np.quantile(self.known_distances, self.settings.hit_rate))

    @property
    def nbytes(self) -> int:
        return sum(person.nbytes for person in self.people.values())

    def state_dict(self) -> dict[str, Any]:
        return {"people": as_tensors(self.people), "reunions": list(self.known_distances)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.people = from_tensors(state["people"])
        self.known_distances = deque(state["reunions"], KNOWN_DISTANCES)


def is_within(distances: np.ndarray, threshold: float) -> np.ndarray:
    """Whether each face is familiar. None is to an empty memory, whatever the threshold."""
    return np.isfinite(distances) & (distances <= threshold)


def steady_sigmas(stored: Prototypes, typical: float) -> Vectors:
    """Sigmas pulled towards the typical one, because a cluster of one has none to divide by."""
    scatter, freedom = stored.counts * stored.sigmas**2, stored.counts - 1
    return np.sqrt((scatter + PRIOR * typical) / (freedom + PRIOR)).clip(LEAST_SIGMA)
