"""Groups of people, their generated networks, and a brain that knows hundreds."""

import numpy as np
import pytest
import torch
from conftest import born, lived
from hypothesis import given
from hypothesis import strategies as st

import sim
from models.experience import Night, Track
from models.networks.sampler import RIVALS, BatchSampler, Day
from sim.settings.people import GroupNetwork
from sim.world.ties import generate

STAFF = ("people.staff={count: 6, sex: female}", "routines.care={who: staff, pick: 2, hours: 1}")


def carers(world, day):
    return {m.person for m in world.encounters if m.day == day and m.person.startswith("staff")}


@given(
    st.sampled_from(["small_world", "random", "hubs", "households"]),
    st.integers(1, 60),
    st.sampled_from([2, 4, 10]),
)
def test_a_generated_network_has_everyone_and_about_the_ties_asked_for(shape, people, ties):
    graph, again = (generate(GroupNetwork(shape=shape, ties=ties), people, 3) for _ in range(2))
    assert sorted(graph) == list(range(people))
    assert list(graph.edges) == list(again.edges)
    most = min(ties, people - 1)
    assert 0.5 * most <= 2 * len(graph.edges) / people <= most


def test_a_routine_picks_some_of_a_group_each_day(family):
    world = lived(family(*STAFF, "duration=30"))
    assert {len(carers(world, day)) for day in range(30)} == {2}
    assert set().union(*(carers(world, day) for day in range(30))) == {
        f"staff {n}" for n in range(1, 7)
    }
    assert len({p.appearance.features["nose_size"] for p in world.people.values()}) == 9


def test_one_members_absence_changes_only_their_own_days(family):
    whole = lived(family(*STAFF))
    short = lived(family(*STAFF, "events.ill={at: 0, leaves: staff 1}"))
    for day in range(8):
        assert carers(whole, day) - {"staff 1"} <= carers(short, day)
        assert len(carers(short, day) - {"staff 1"}) == 2


def test_a_group_works_wherever_a_name_does(family):
    kin = ("people.staff.child_of=gran", "ties=[[dad, staff, 1]]", "routines.care=null")
    world = lived(family(*STAFF, *kin, "events.closed={at: 2, leaves: staff, for: 3}"))
    assert [len(carers(world, day)) for day in range(8)] == [6, 6, 0, 0, 0, 6, 6, 6]
    assert world.scenario.cast["staff 4"].child_of == ["gran"]


def test_a_groups_network_brings_members_along(family):
    world = lived(family(*STAFF, "people.staff.network={shape: households, ties: 2, strength: 1}"))
    households = [{f"staff {n}" for n in numbers} for numbers in ((1, 2, 3), (4, 5, 6))]
    for day in range(8):
        assert carers(world, day) in (*households, households[0] | households[1])


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ("routines.care.pick=7", "more than the 6"),
        ("people.staff 2.age=30", "has this name"),
        ("people.mum.network.ties=2", "Add a `count`"),
        ("people.town.count=5000", "over the limit"),
        ("people.staff.parent_of=dad", "more than two parents"),
        ("events.odd={at: 1, leaves: staff, returns: staff 2}", "both come and leave"),
    ],
)
def test_a_mistake_in_a_group_is_named(family, wrong, words):
    with pytest.raises(sim.UserError, match=words):
        family(*STAFF, wrong)


@pytest.fixture
def crowded(family):
    """A brain that has met 400 people, of whom the first was seen ten times as much."""

    def brain_with(*overrides):
        brain = born(family("faces.size=16", "brain.memory.frames=1", *overrides)).brain
        frames = np.random.default_rng(0).integers(256, size=(400, 1, 16, 16, 3), dtype=np.uint8)
        for number, own in enumerate(frames):
            brain.see(Track(own.repeat(1 if number else 100, axis=0), 1, str(number)))
        brain.sleep(Night())
        return brain, frames

    return brain_with


def test_a_nights_work_does_not_grow_with_the_people_known(crowded, monkeypatch):
    brain, frames = crowded()
    before, embedded = brain.embedder.centres.detach().clone(), []
    embed = brain.embedder.embed
    monkeypatch.setattr(brain.embedder, "embed", lambda f: embedded.append(len(f)) or embed(f))
    brain.see(Track(frames[7], 1, "7"))
    brain.sleep(Night())
    assert sum(embedded) == 1 + 2 + brain.brain_settings.memory.refresh
    assert 0 < (brain.embedder.centres != before).any(dim=1).sum() <= 2 * 12 + RIVALS


def test_a_narrowed_night_draws_people_as_often_as_ever_and_labels_them_rightly(crowded):
    brain, frames = crowded("brain.sampling=exposure", "brain.learning=batch")
    drawn, today = [], Day({7: torch.tensor(frames[7])}, {7: [1]})
    for rng in np.random.default_rng(0).spawn(200):
        draw = BatchSampler(
            brain.brain_settings, today, brain.learning, brain.exposure, brain.setup.hardware, rng
        )
        classes = draw.narrow(24)
        shown, labels = draw(12, False)
        assert np.array_equal(shown, frames[classes[labels], 0])
        drawn += list(classes[labels])
    assert drawn.count(0) / len(drawn) == pytest.approx(100 / 499, abs=0.03)
