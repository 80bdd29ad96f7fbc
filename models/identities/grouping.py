"""Work out who is who from tracks alone: a person is a community of tracks that are alike."""

import networkx as nx
import numpy as np
from sklearn.preprocessing import normalize

from models.arrays import Vectors
from models.settings import GroupingSettings

Person = list[int]  # the numbers of their tracks, oldest first

ESTABLISHED = 12  # tracks
PATIENCE = 400  # tracks of others, after which somebody who is not established is forgotten


def regroup(tracks: dict[int, Vectors], settings: GroupingSettings, seed: int) -> list[Person]:
    """Link each track to its nearest few, and find the communities of that graph.

    Links go by the order of likeness, so a newcomer stands out however near to somebody else the
    embedder puts them. Starting afresh each night is what merges and splits people.
    """
    numbers = sorted(tracks)
    directions = np.array([tracks[number] for number in numbers])
    directions = normalize(directions - directions.mean(axis=0))
    likeness = directions @ directions.T
    np.fill_diagonal(likeness, -np.inf)
    nearest = np.argsort(-likeness, axis=1)[:, : min(settings.neighbours, len(numbers) - 1)]
    links = np.zeros(likeness.shape, np.int8)
    np.put_along_axis(links, nearest, 1, axis=1)
    graph = nx.from_numpy_array((links + links.T) ** 2)  # a mutual link counts four times
    found = nx.community.louvain_communities(graph, resolution=settings.resolution, seed=seed)
    while len(found) > 2:
        centres = normalize([directions[sorted(community)].mean(axis=0) for community in found])
        alike = np.triu(centres @ centres.T, 1)
        if alike.max() < settings.merge_above:
            break
        first, second = np.unravel_index(alike.argmax(), alike.shape)
        found[first] |= found.pop(second)
    return sorted([numbers[place] for place in sorted(community)] for community in found)


def tracks_to_forget(person: Person, directions: Vectors, most: int, latest: int) -> list[int]:
    """The tracks to forget: all of a small group not seen lately, or the oldest typical ones.

    The least typical third stay, as they may be a rare visitor who is not yet told apart.
    """
    if len(person) < ESTABLISHED and latest - person[-1] > PATIENCE:
        return list(person)
    typical = np.sort(np.argsort(directions @ directions.mean(axis=0))[most // 3 :])
    return [person[place] for place in typical[: max(0, len(person) - most)]]
