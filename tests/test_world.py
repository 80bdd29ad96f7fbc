"""Who the infant meets, and how much of them it sees."""

import gc
import weakref
from collections import Counter

import mesa
import numpy as np
import pytest
from conftest import lived
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.faces.track import View, film
from sim.scenario.schema import Scenario
from sim.settings.growth import waking_hours


def days_with(world, person):
    return sorted({met.day for met in world.encounters if met.person == person})


def test_day_0_is_a_monday_and_from_includes_its_day_but_until_does_not(family):
    routine = "routines.visits={days: [mon, sat], from: 5, until: 19}"
    world = lived(family("duration=30", "events=null", routine))
    assert days_with(world, "gran") == [5, 7, 12, 14]


def test_per_week_gives_that_many_days_in_every_week(family):
    world = lived(family("duration=70", "events=null", "routines.visits={days: null, per_week: 2}"))
    days = days_with(world, "gran")
    assert Counter(day // 7 for day in days) == dict.fromkeys(range(10), 2)
    assert len({day % 7 for day in days}) > 4


@pytest.mark.parametrize(
    ("events", "days"),
    [
        ("{a: {at: 3, leaves: dad}}", [0, 1, 2]),
        ("{a: {at: 3, leaves: dad, for: 2}}", [0, 1, 2, 5, 6, 7]),
        ("{a: {at: 6, arrives: dad}}", [6, 7]),
        ("{a: {at: 2, arrives: dad, for: 3}}", [2, 3, 4]),
        ("{a: {at: 1, leaves: dad}, b: {at: 6, returns: dad}}", [0, 6, 7]),
        ("{a: {at: 1, leaves: dad, for: 4}, b: {at: 3, leaves: dad}}", [0]),
        ("{b: {at: 5, arrives: dad, for: 1}, a: {at: 1, arrives: dad, for: 2}}", [1, 2, 5]),
    ],
)
def test_events_apply_before_the_days_encounters(family, events, days):
    assert days_with(lived(family("events.move=null", f"events={events}")), "dad") == days


def test_ties_bring_people_by_their_strength_but_never_early_or_while_away(family):
    def brought(strength):
        overrides = ["duration=300", "events.move.at=250", "routines.evenings.who=dad"]
        overrides += ["routines.visits={days: mon, from: 50}", f"ties=[[mum, gran, {strength}]]"]
        return [day for day in days_with(lived(family(*overrides)), "gran") if day % 7]

    assert brought(0) == []
    assert brought(1) == [day for day in range(50, 250) if day % 7]
    assert len(brought(0.3)) == pytest.approx(0.3 * len(brought(1)), abs=15)


def test_people_who_come_together_share_the_face_time_and_the_room(family):
    alone, together = (
        [m for m in lived(family(f"routines.evenings.who={who}")).encounters if m.minutes == 60]
        for who in ("dad", "[mum, dad]")
    )
    assert together[0].occasion == together[1].occasion
    assert together[0].face_minutes == together[1].face_minutes == alone[0].face_minutes / 2


def test_routines_that_overfill_the_day_share_the_view(write):
    study = sim.load(
        write(), ["duration=28", "routines.home.hours=20", "routines.evenings.hours=20"]
    )
    minutes = sum(met.face_minutes for met in lived(study.base).encounters)
    assert minutes / 28 / waking_hours(0) == pytest.approx(15, abs=1.5)
    assert "share the view" in study.remarks[0]


@pytest.mark.parametrize("repeat", range(3))
def test_headcams_diet_matches_the_recordings(repeat):
    world = lived(sim.load("headcam").base, repeat)
    for middle, published in ((30, 15), (335, 5)):
        days = range(middle - 14, middle + 14)
        minutes = sum(met.face_minutes for met in world.encounters if met.day in days)
        assert minutes / sum(map(waking_hours, days)) == pytest.approx(published, abs=1.5)
    minutes = sorted(world.infant.face_minutes.values())
    assert len(minutes) == 8
    assert sum(minutes[-3:]) > 0.8 * sum(minutes)
    assert max(days_with(world, "grandma")) < 182
    early, late = world.encounters[:200], world.encounters[-200:]
    assert np.mean([m.view.distance for m in early]) < np.mean([m.view.distance for m in late])
    assert early[0].view.turn < late[0].view.turn


def test_within_a_run_a_head_moves_smoothly_and_between_runs_it_jumps():
    track = film(View(0.5, 20, 5), 5000, np.random.default_rng(0))
    steps, same_run = abs(np.diff(track.angles[:, 0])), np.diff(track.run) == 0
    assert steps[same_run].mean() < 0.4 * steps[~same_run].mean()
    assert track.angles[:, 0].std() == pytest.approx(20, rel=0.08)
    assert 5000 / (track.run[-1] + 1) == pytest.approx(5, rel=0.1)


NAMES = st.sampled_from("abcd")
ROUTINES = st.fixed_dictionaries(
    {"who": st.lists(NAMES, min_size=1), "hours": st.floats(0.01, 24), "from": st.integers(0, 9)},
    optional={"per_week": st.floats(0.1, 7)},
)


@given(st.lists(ROUTINES, min_size=1, max_size=4), st.floats(0, 1), st.integers(0, 13))
def test_any_life_keeps_the_worlds_invariants(routines, strength, leaving):
    scenario = Scenario.model_validate(
        {
            "duration": 14,
            "people": {name: {} for name in "abcd"},
            "ties": [["a", "b", strength], ["b", "c", strength]],
            "routines": {f"r{number}": routine for number, routine in enumerate(routines)},
            "events": {"gone": {"at": leaving, "leaves": "b"}},
        }
    )
    world = lived(scenario)
    assert world.encounters == lived(scenario).encounters
    assert all(day < leaving for day in days_with(world, "b"))
    for met in world.encounters:
        assert 0 < met.face_minutes <= met.minutes
        assert abs(met.frames - 0.5 * met.face_minutes) <= 1
    assert set(world.network[0]) == {met.person for met in world.encounters}


def test_frames_follow_minutes_however_brief_the_encounters(family):
    rare = family("duration=400", "events=null", "camera.frames_per_minute=0.01")
    infant = lived(rare).infant
    for person, minutes in infant.face_minutes.items():
        assert infant.frames_seen[person] == pytest.approx(
            0.01 * minutes, abs=2.5 * minutes**0.5 / 10
        )


def test_a_world_is_freed_and_its_agents_keep_their_numbers(family):
    world = lived(family())
    assert [agent.unique_id for agent in (*world.people.values(), mesa.Agent(world))] == [
        2,
        3,
        4,
        5,
    ]
    remains, world = weakref.ref(world), None
    gc.collect()
    assert remains() is None


def test_protocol_1_shows_every_pair_at_each_step_in_an_order_of_its_own():
    scenario = sim.load("protocol1").base
    first, second = (
        [(a.person, b.person) for a, b in zip(w.encounters[::2], w.encounters[1::2], strict=True)]
        for w in (lived(scenario, 0), lived(scenario, 1))
    )
    assert len(first) == 165
    assert len(set(first[-45:])) == 45
    assert first != second
    assert sorted(first) == sorted(second)


def test_protocol_2_keeps_its_core_present_after_the_first_step():
    world = lived(sim.load("protocol2").base)
    guests = [{m.person for m in world.encounters if m.day == day} for day in range(world.day)]
    assert len(guests) == 24
    assert all({"person 1", "person 2", "person 3"} <= day and len(day) <= 4 for day in guests[4:])
    assert len(set().union(*guests)) == 8


def test_repeats_of_a_protocol_draw_their_people_from_one_pool():
    scenario = sim.load("protocol1", ["duration=1"]).base
    casts = [{p.appearance.details for p in lived(scenario, r).people.values()} for r in range(10)]
    assert all(len(cast) == 10 for cast in casts)
    assert len(set().union(*casts)) == 20
