"""Give each of a scenario's people, and each stranger, an appearance."""

from collections.abc import Mapping
from dataclasses import replace

import networkx as nx
import numpy as np

from sim.faces.appearance import Appearance, draw_appearance
from sim.faces.kinship import family_tree, relatedness
from sim.settings.features import ANCESTRIES, FEATURES, SEXES, Ancestry
from sim.settings.life import LifeSettings
from sim.settings.looks import Look
from sim.settings.people import Person
from sim.streams import Stream

ADULT_AGES = (20, 65)
UNSPECIFIED = Person()


def cast_people(scenario: LifeSettings, face_stream: Stream) -> dict[str, Appearance]:
    people, home = scenario.cast, scenario.faces.ancestry
    if scenario.design.shares_frames:
        return {
            name: diet_member(scenario, face_stream, number) for number, name in enumerate(people)
        }
    if scenario.protocol:
        # The pool is the same in every repeat, as a television series' cast is.
        members = face_stream.rng("pool").permutation(scenario.protocol.pool)
        pool = Stream((scenario.seed, "pool"))
        return {n: stranger(pool.at(m), home) for n, m in zip(people, members, strict=False)}
    tree, place = family_tree(people), {name: index for index, name in enumerate(people)}
    cast: dict[str, Appearance] = {}
    for family in nx.weakly_connected_components(tree):
        names = sorted(family & place.keys(), key=place.__getitem__)
        cast |= cast_family(tree.subgraph(family), {n: people[n] for n in names}, home, face_stream)
    return {name: cast[name] for name in people}


def cast_family(
    tree: nx.DiGraph, people: Mapping[str, Person], home: list[Ancestry], face_stream: Stream
) -> dict[str, Appearance]:
    names = list(people)
    streams = {name: face_stream.at("person", name) for name in names}
    related = relatedness(tree, names)
    # A triangular factor makes each face depend only on the relatives listed before it.
    genes = np.linalg.cholesky(related) @ [own_genes(streams[name]) for name in names]
    given = np.array([shares(person.ancestry or []) for person in people.values()])
    usual = shares([home[streams[names[0]].rng("ancestry").integers(len(home))]])
    cast: dict[str, Appearance] = {}
    for name in (member for member in nx.topological_sort(tree) if member in people):
        row = names.index(name)
        parents = sorted(p for p in tree.predecessors(name) if p in people)
        guesses = (given[row], sum(cast[p].ancestry for p in parents), related[row] @ given, usual)
        mix = next(guess for guess in guesses if np.sum(guess) > 1e-9)
        person = people[name]
        if double := person.looks_like:
            person = taking_after(person, cast[double], people[double].features)
        cast[name] = appear(person, streams[name], np.divide(mix, np.sum(mix)), genes[row])
    return cast


def taking_after(person: Person, double: Appearance, features: dict[str, float]) -> Person:
    """A look-alike, with what the scenario leaves open taken from their double."""
    sex = person.sex or double.sex
    look = Look(glasses=double.glasses)
    if sex == double.sex:
        look = Look(hair=double.hair, beard=double.beard, glasses=double.glasses)
    return person.model_copy(
        update={
            "sex": sex,
            "age": double.age if person.age is None else person.age,
            "features": {k: person.resemblance * z for k, z in features.items()} | person.features,
            "look": person.look.over(look),
        }
    )


def diet_member(scenario: LifeSettings, face_stream: Stream, number: int) -> Appearance:
    """Each repeat has its own people, and a smaller diet has the first of them."""
    assert scenario.protocol
    stream = face_stream.at("population", scenario.protocol.population, number)
    return stranger(stream, scenario.faces.ancestry)


def stranger(stream: Stream, home: list[Ancestry], person: Person = UNSPECIFIED) -> Appearance:
    ancestry = shares([home[stream.rng("ancestry").integers(len(home))]])
    return appear(person, stream, ancestry, own_genes(stream))


def own_genes(stream: Stream) -> np.ndarray:
    return stream.rng("genes").standard_normal(len(FEATURES))


def shares(ancestries: list[Ancestry]) -> np.ndarray:
    return np.array([ancestries.count(name) for name in ANCESTRIES]) / (len(ancestries) or 1)


def appear(person: Person, stream: Stream, ancestry: np.ndarray, genes: np.ndarray) -> Appearance:
    """Whatever the scenario says of a person, and the rest drawn."""
    rng = stream.rng("body")
    sex, age = SEXES[rng.integers(2)], float(rng.integers(*ADULT_AGES, endpoint=True))
    age = age if person.age is None else person.age
    drawn = draw_appearance(stream, person.sex or sex, age, ancestry, genes)
    return replace(drawn, features=drawn.features | person.features, **person.look.given)
