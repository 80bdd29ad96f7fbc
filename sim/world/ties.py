"""The network of ties: those that a scenario lists, and those that its groups generate."""

import networkx as nx

from sim.settings.life import LifeSettings
from sim.settings.people import GroupNetwork
from sim.streams import Stream


def ties_of(scenario: LifeSettings, life: Stream) -> nx.Graph:
    """Everyone, with each tie's `strength`. A listed tie overrides a generated one."""
    graph = nx.Graph()
    graph.add_nodes_from(scenario.cast)
    for name, group in scenario.people.items():
        if group.network and (count := group.count):
            members = scenario.members([name])
            drawn = generate(group.network, count, life.at("network", name).seed)
            # Ties are between posts, so they join whichever members hold those at the same time.
            ties = (
                (members[a], members[b])
                for one, other in drawn.edges
                for a in range(one, len(members), count)
                for b in range(other, len(members), count)
                if abs(a - b) < count
            )
            graph.add_edges_from(ties, strength=group.network.strength)
    for one, other, strength in scenario.ties:
        pairs = ((a, b) for a in scenario.members([one]) for b in scenario.members([other]))
        graph.add_edges_from(((a, b) for a, b in pairs if a != b), strength=strength)
    return graph


def generate(network: GroupNetwork, people: int, seed: int) -> nx.Graph:
    ties = network.ties
    if ties >= people - 1:
        return nx.complete_graph(people)
    match network.shape:
        case "small_world":
            return nx.watts_strogatz_graph(people, ties, network.rewiring, seed)
        case "random":
            return nx.gnm_random_graph(people, people * ties // 2, seed)
        case "hubs":
            return nx.barabasi_albert_graph(people, ties // 2, seed)
        case "households":
            return nx.caveman_graph(people // (ties + 1) + 1, ties + 1).subgraph(range(people))
