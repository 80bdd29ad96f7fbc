"""Sum up vectors as a few prototypes. Both memories are built this way."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from models.arrays import Vectors
from models.settings import ClusterSettings


class Prototypes(NamedTuple):
    centres: Vectors  # [k, numbers]
    sigmas: Vectors  # [k]: the root mean square distance of a cluster's members from their mean
    counts: Vectors  # [k]: how many frames each stands for

    @classmethod
    def of(cls, vectors: Vectors) -> Prototypes:
        """Each vector as a cluster of one."""
        return cls(vectors, np.zeros(len(vectors), np.float32), np.ones(len(vectors), np.float32))

    @classmethod
    def mean_of(cls, vectors: Vectors) -> Prototypes:
        """All the vectors as one cluster."""
        sigma = np.sqrt(vectors.var(axis=0).sum(keepdims=True))
        return cls(vectors.mean(axis=0)[None], sigma, np.full(1, len(vectors), np.float32))

    @classmethod
    def join(cls, parts: Iterable[Prototypes]) -> Prototypes:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, chosen: np.ndarray) -> Prototypes:
        return Prototypes(*(array[chosen] for array in self))

    @property
    def directions(self) -> Vectors:
        return self.centres / np.linalg.norm(self.centres, axis=1, keepdims=True).clip(1e-9)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)


def cluster(members: Prototypes, settings: ClusterSettings, spare: float = 0) -> Prototypes:
    """Merge prototypes by average linkage on cosine distance, down to the settings' bounds.

    Where there are too many, a `spare` share of the places is freed too.
    """
    most = math.ceil(settings.share * members.counts.sum(dtype=float))
    if len(members.counts) > settings.prototypes:
        most = min(most, math.ceil((1 - spare) * settings.prototypes))
    if most >= len(members.counts) and not settings.merge_within:
        return members
    labels = agglomerate(members, most, settings.merge_within)
    belongs = labels == np.arange(labels.max() + 1)[:, None]  # [cluster, member]
    weights = belongs * members.counts
    counts = weights.sum(axis=1)
    weights /= counts[:, None]
    means = weights @ members.centres
    strays = np.square(members.centres - means[labels]).sum(axis=1)
    sigmas = np.sqrt(weights @ (strays + members.sigmas**2))
    if settings.prototype == "mean":
        return Prototypes(means, sigmas, counts)
    return Prototypes(members.centres[np.where(belongs, strays, np.inf).argmin(1)], sigmas, counts)


def agglomerate(members: Prototypes, most: int, within: float) -> np.ndarray:
    vectors, _, counts = members
    if most == 1 or len(vectors) == 1:
        return np.zeros(len(vectors), int)
    directions = members.directions
    distances = (1 - directions @ directions.T).clip(0)
    # Heavy prototypes resist merging, as in Ward's method. Otherwise a few swallow the rest.
    distances *= 2 * np.outer(counts, counts) / np.add.outer(counts, counts)
    # SciPy's, because scikit-learn's checks cost more than clustering a few dozen vectors does.
    tree = linkage(squareform(distances, checks=False), "average")
    if within and (labels := fcluster(tree, within, "distance")).max() <= most:
        return labels - 1
    return fcluster(tree, most, "maxclust") - 1


def as_tensors(people: dict[int, Prototypes]) -> dict[int, list[torch.Tensor]]:
    return {person: [torch.from_numpy(a) for a in stored] for person, stored in people.items()}


def from_tensors(people: dict[int, list[torch.Tensor]]) -> dict[int, Prototypes]:
    return {person: Prototypes(*(t.numpy() for t in stored)) for person, stored in people.items()}
