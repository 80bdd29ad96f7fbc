"""Learning follows face time."""

import numpy as np
import pandas as pd
import pytest
from conftest import born, grown, last, over_lives
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from models.experience import Night, Track
from sim.study.life.record import summary

RATE = 2  # updates for each hour of face time
BY_DOSE = ("brain.embedder.updates=null", "probes.recognition=null")
FRAMES = np.random.default_rng(0).integers(256, size=(2, 24, 24, 3), dtype=np.uint8)


def hours(life):
    return sum(met.face_minutes for met in life.world.encounters) / 60


@pytest.mark.parametrize("faces", [1, 0.3, 0.05])
def test_updates_follow_the_face_time_taken_in_every_mode(family, faces):
    for mode in ("replay", "naive", "batch"):
        life = grown(family(*BY_DOSE, f"attention.faces={faces}", f"brain.learning={mode}"))
        assert 0 <= RATE * hours(life) - life.brain.embedder.updates < 1.2


def test_fractions_and_looks_too_brief_for_a_frame_are_carried_over(family):
    scenario = family(*BY_DOSE, "brain.learning=naive")

    @settings(max_examples=10)
    @given(st.lists(st.tuples(st.floats(0, 30), st.booleans()), max_size=6))
    def check(days):
        brain = born(scenario).brain
        for minutes, has_frames in [*days, (0, True)]:
            brain.see(Track(FRAMES[: 2 * has_frames], minutes, "mum"))
            brain.sleep(Night())
        due = RATE * sum(minutes for minutes, _ in days) / 60
        assert due - 1 < brain.embedder.updates <= due + 1e-6

    check()


def test_the_frame_rate_does_not_change_the_dose(family):
    lives = [grown(family(*BY_DOSE, f"camera.frames_per_minute={n}")) for n in (0.2, 1)]
    assert len({life.brain.embedder.updates for life in lives}) == 1


def test_fixed_updates_stay_for_whoever_sets_them_and_in_protocols(family):
    assert grown(family("attention.faces=0.2", "probes={}")).brain.embedder.updates == 2 * 8
    protocol = ("people=null", "routines=null", "events=null", "duration=null")
    life = grown(family(*BY_DOSE, *protocol, "protocol={people: 3, frames: 200}"))
    assert life.brain.embedder.updates == 8 * life.world.day
    assert "gave it 8 updates" in summary(life)["brain.description"]


def test_a_frozen_spell_leaves_no_updates_owing(family):
    life = grown(family(*BY_DOSE, "events.stop={at: 0, for: 7, freeze: embedder}"))
    last_day = sum(met.face_minutes for met in life.world.latest) / 60
    assert life.brain.embedder.updates == int(RATE * last_day)


def test_the_default_year_has_the_effort_that_its_rate_was_chosen_for():
    world = sim.World(sim.load("headcam").scenario())
    world.run_model()
    face_hours = sum(met.face_minutes for met in world.encounters) / 60
    updates = world.scenario.brain.embedder.updates_per_hour * face_hours
    assert updates / 365 == pytest.approx(3.5, abs=0.13)


def test_less_face_time_teaches_less_and_almost_none_teaches_nothing(family, precision):
    life = [
        *(*BY_DOSE, "duration=20", "events=null", "faces.size=32", "brain.learning=naive"),
        *("people.more={count: 5}", "routines.all={who: more, hours: 5}", precision),
        "brain.embedder={width: 16, batch: 24, learning_rate: 0.005, dimensions: 256}",
        "probes.verification={people: 24, frames: 4}",
    ]
    full, tenth, trace = (
        over_lives(family(*life, f"attention.faces={faces}"), 4, "verification")
        for faces in (1, 0.1, 0.001)
    )
    assert full["", ""] > tenth["", ""] + 0.03 > trace["", ""] + 0.03
    assert trace["", ""] == pytest.approx(trace["untrained", ""], abs=0.01)


def test_a_newborn_who_knows_only_mum_knows_her_better_with_exposure(family, precision):
    life = [
        *(*BY_DOSE, "duration=14", "events=null", "people={dad: null, gran: null}", precision),
        *(
            "routines={visits: null, evenings: {who: mum, hours: 4}, home: {hours: 4}}",
            "brain=null",
        ),
        *("brain={learning: naive, embedder: {width: 16, batch: 24}}", "faces.size=32"),
        "probes.mum={type: preference, of: {who: mum}, against: {sex: female}, people: 15}",
    ]
    lives = [[grown(family(*life, f"attention.faces={f}"), n) for n in range(5)] for f in (1, 0.05)]
    much, little = (pd.DataFrame(last(own, "mum") for own in each).mean() for each in lives)
    assert much["", ""] > max(little["", ""], much["untrained", ""]) + 0.015
