"""Family resemblance. Features are inherited additively, so a parent and child correlate 0.5."""

from collections.abc import Hashable, Mapping

import networkx as nx
import numpy as np

from sim.settings.people import Person


def family_tree(people: Mapping[str, Person]) -> nx.DiGraph:
    """Edges from parent to child. Parents who are implied but not named are tuples.

    A look-alike's only edge is from their double, with their resemblance as its `share`.
    """
    tree, siblings = nx.DiGraph(), nx.Graph()
    tree.add_nodes_from(people)
    siblings.add_nodes_from(people)
    for name, person in people.items():
        tree.add_edges_from((name, child) for child in person.parent_of)
        tree.add_edges_from((parent, name) for parent in person.child_of)
        siblings.add_edges_from((name, other) for other in person.sibling_of)
    for brood in map(sorted, nx.connected_components(siblings)):
        parents: list[Hashable] = sorted({p for child in brood for p in tree.predecessors(child)})
        if len(brood) > 1 and not parents:
            parents.append(("parent of", brood[0]))
        if len(parents) == 1:
            parents.append(("partner of", parents[0]))
        tree.add_edges_from((parent, child) for parent in parents for child in brood)
    for name, person in people.items():
        if person.looks_like:
            tree.remove_edges_from(list(tree.in_edges(name)))
            tree.add_edge(person.looks_like, name, share=person.resemblance)
    return tree


def relatedness(tree: nx.DiGraph, names: list[str]) -> np.ndarray:
    """The correlation [names, names] between the features of each two members of a tree."""
    own = dict(zip(tree, np.eye(len(tree)), strict=True))
    genes: dict[Hashable, np.ndarray] = {}
    for member in nx.topological_sort(tree):
        shares = tree.in_edges(member, data="share", default=0.5)
        inherited = sum((share * genes[parent] for parent, _, share in shares), 0 * own[member])
        genes[member] = inherited + np.sqrt(max(1e-6, 1 - inherited @ inherited)) * own[member]
    rows = np.array([genes[name] for name in names])
    return rows @ rows.T
