"""Shifts, turnover, passers-by, looks, views and look-alikes."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from conftest import born, grown, last, lived, photos
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.faces.track import TEST_VIEW
from sim.settings.looks import Look
from sim.settings.people import Person
from sim.settings.routines import Cycle
from sim.world.model import World

STAFF = ("events=null", "people.staff={count: 4, stay: 20}", "duration=60")


def days_of(world, person):
    return sorted({met.day for met in world.encounters if met.person == person})


def test_shared_custody_alternates_in_a_cycle_of_any_length(family):
    world = lived(
        family(
            *("duration=20", "routines={evenings: null}"),
            "routines.home.cycle={on: [2, 3], off: [4, 1]}",
            "routines.his={who: dad, hours: 2, from: 2, until: 18}",
            "routines.his.cycle={on: [4, 1], off: [3, 2]}",
        )
    )
    assert days_of(world, "mum") == [0, 1, 6, 7, 8, 10, 11, 16, 17, 18]
    assert days_of(world, "dad") == [2, 3, 4, 5, 9, 12, 13, 14, 15]


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=1, max_size=4))
def test_a_cycle_is_its_spells_in_turn(spells):
    on, off = map(list, zip(*spells, strict=True))
    days = map(Cycle(on=on, off=off).is_on, range(2 * sum(on + off)))
    assert [len(list(run)) for _, run in groupby(days)] == 2 * [n for pair in spells for n in pair]


@given(st.integers(1, 12), st.integers(1, 90), st.integers(1, 200))
def test_every_post_has_one_holder_on_every_day(count, stay, days):
    group = Person(count=count, stay=stay)
    terms = [group.term(member) for member in range(group.size(days))]
    for day in range(days):
        assert sorted(n % count for n, term in enumerate(terms) if day in term) == [*range(count)]
    assert all(len(term) == stay and term.start < days for term in terms)


def test_members_are_replaced_after_their_stay(family):
    world = lived(family(*STAFF, "routines.ward={who: staff, hours: 1}"))
    assert days_of(world, "staff 1") == [*range(5)]
    assert days_of(world, "staff 5") == [*range(5, 25)]
    on_duty = Counter(met.day for met in world.encounters if met.person.startswith("staff"))
    assert on_duty == dict.fromkeys(range(60), 4)


def test_a_longer_life_with_turnover_starts_as_a_shorter_one(family):
    ward = ("routines.ward={who: staff, pick: 2, hours: 1}", "people.staff.network={ties: 2}")
    short, long = (lived(family(*STAFF, *ward, f"duration={days}")) for days in (30, 90))
    assert short.encounters == [met for met in long.encounters if met.day < 30]


def test_passers_by_are_seen_once(family):
    walks = [f"routines.{name}={{who: street, pick: 2, hours: 0.1}}" for name in ("am", "pm")]
    world = lived(family("people.street={count: 32, stay: once}", *walks))
    seen = Counter(met.person for met in world.encounters if met.person.startswith("street"))
    assert list(seen.values()) == [1] * 32
    with pytest.raises(sim.UserError, match="their routines can need 32"):
        family("people.street={count: 31, stay: once}", *walks)


def test_neglect_keeps_the_hours_and_loses_the_faces(family):
    usual, neglect = (
        [met for met in lived(family("duration=60", *share)).encounters if met.minutes == 120]
        for share in ([], ["routines.home.face_share=2%"])
    )
    assert len(usual) == len(neglect) == 60
    assert np.mean([met.face_minutes for met in neglect]) == pytest.approx(2.4, rel=0.1)
    assert np.mean([met.face_minutes for met in usual]) > 25


def test_a_routine_wins_over_an_event_and_the_rest_of_the_event_stays(family):
    world = lived(
        family(
            "events.ill={at: 2, for: 3, changes: mum, view: {turn: 0}}",
            "events.ill.look={mask: true, hat: true}",
            "routines.home={look: {mask: false}, view: {blur: 3}}",
        )
    )
    home, evening = [met for met in world.encounters if (met.day, met.person) == (2, "mum")]
    assert (home.look.given, home.view.turn, home.view.blur) == ({"mask": False, "hat": True}, 0, 3)
    assert (evening.look.mask, evening.view.turn, evening.view.blur) == (True, 0, 0)
    assert not home.track().angles.any()
    assert [met.view.turn > 0 for met in world.encounters if met.day >= 5] == [True] * 9


def test_a_mask_hides_the_mouth_and_a_hat_the_hair_and_neither_the_eyes(family):
    life = born(family("faces.size=48", "people.mum.look={hair: short, glasses: false}"))
    bare, masked, capped = (
        life.faces.test("mum", 6, look, replace(TEST_VIEW, turn=0)).astype(int)
        for look in (Look(), Look(mask=True), Look(hat=True))
    )
    eyes, mouth, crown = np.s_[:, 21:24, 14:34], np.s_[:, 36:44, 18:30], np.s_[:, 1:8, 18:30]
    for worn, hidden, shown in ((masked, mouth, crown), (capped, crown, mouth)):
        change = abs(worn - bare)
        assert change[hidden].mean() > 15
        assert max(change[eyes].mean(), change[shown].mean()) < 1


def test_blur_reaches_what_is_seen_and_what_is_tested_also_in_photos(family, tmp_path):
    folder = photos(tmp_path / "faces", {"mum": 6, "dad": 6, "gran": 6})

    def detail(*more):
        life = grown(family(f"faces.photos={folder}", "duration=1", *more))
        seen = life.world.infant.frames_of(life.world.encounters[0])
        tested = next(f for (_, key, _), f in life.lab.cache.for_life.items() if key[0] == "test")
        return [abs(np.diff(f.astype(int), axis=1)).mean() for f in (seen, tested)]

    seen, tested = detail()
    assert detail("routines.home.view.blur=30") == [pytest.approx(0.6 * seen, rel=0.4), tested]
    assert detail("probes.recognition.view.blur=3 cm")[1] < 0.85 * tested


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("routines.home.look={mask: true}", "routines.home.look: photos cannot"),
        ("people.mum.look={hat: true}", "people.mum.look: photos cannot"),
        ("probes.verification.look={mask: true}", "probes.verification.look: photos cannot"),
        ("probes.recognition.view={turn: 5}", "photos have their own poses"),
        ("people.twin={looks_like: mum}", "photos cannot be made alike"),
    ],
)
def test_photos_refuse_what_they_cannot_give(family, tmp_path, change, words):
    with pytest.raises(sim.UserError, match=words):
        family(f"faces.photos={tmp_path}", change)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("probes.views.look={mask: true}", "pictures are fixed"),
        ("people.dad.stay=1 month", "only a group has a `stay`"),
        ("people.many={count: 400, stay: 1 day}", "no routine"),
        ("people.many={count: 4000, stay: 1 day}", "32,003 people is over the limit"),
        ("people.dad.looks_like=mom", "Did you mean 'mum'"),
        ("people.dad.looks_like=dad", "their own ancestor"),
        ("people.dad.resemblance=0.5", "say whom they resemble"),
        ("routines.home.cycle={on: [1, 2], off: 3}", "as many spells"),
        ("routines.home.face_share=20", "less than or equal to 1"),
        ("probes.preference.of.who=nan", "'nan' is not in `people`"),
    ],
)
def test_mistakes_are_named(write, change, words):
    try:
        said = sim.load(write(), [change]).remarks
    except sim.UserError as error:
        said = [str(error)]
    assert words in said[0]


@pytest.mark.parametrize("resemblance", [0, 0.6, 0.99])
def test_look_alikes_correlate_by_their_resemblance_and_share_their_kin(family, resemblance):
    scenario = family(f"people.twin={{looks_like: mum, resemblance: {resemblance}}}")
    worlds = [World(scenario, repeat).people for repeat in range(25)]
    scores = {
        name: np.ravel([[*people[name].appearance.features.values()] for people in worlds])
        for name in ("twin", "mum", "gran")
    }
    expected = [resemblance, resemblance / 2]
    assert np.corrcoef([*scores.values()])[0, 1:] == pytest.approx(expected, abs=0.07)
    for people in worlds:
        twin, mum = people["twin"].appearance, people["mum"].appearance
        assert (twin.sex, twin.age, twin.hair, twin.glasses) == (
            "female",
            31,
            mum.hair,
            mum.glasses,
        )


def test_identical_twins_are_harder_to_tell_apart_than_strangers(family):
    def recognition(resemblance):
        double = f"people.dad={{sex: null, age: null, looks_like: mum, resemblance: {resemblance}}}"
        scenario = family(
            double, "duration=1", "routines.visits=null", "probes.recognition.frames=40"
        )
        return np.mean([last(grown(scenario, repeat))["pixels", ""] for repeat in range(4)])

    assert recognition(0.99) < recognition(0) - 0.05
