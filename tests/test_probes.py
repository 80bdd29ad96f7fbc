"""What the probes' numbers mean."""

import numpy as np
import pytest
from conftest import grown, last
from hypothesis import given
from hypothesis import strategies as st

from sim.probes.lab.pairs import best_threshold, cross_validated
from sim.probes.recognition import chosen
from sim.settings.growth import waking_hours


def test_recognition_is_the_mean_over_people_of_what_the_brain_answers(family):
    life = grown(
        family("brain.memory.hit_rate=0.6", "probes.false_alarms={people: 4, known_frames: 6}")
    )
    values, brain = last(life), life.brain
    assert values["", ""] == pytest.approx(np.mean([values["", name] for name in brain.people]))
    answers = brain.recognise(life.faces.strangers(4, 8).frames)
    assert last(life, "false_alarms")["", ""] == np.mean([name is not None for name in answers])
    brain.memory.known_distances.clear()
    for name in brain.people:
        assert values["", name] == brain.recognise(life.faces.test(name, 6)).count(name) / 6


@pytest.mark.parametrize("people", [2, 5, 20])
def test_chance_in_a_two_way_choice_stays_a_half(people):
    guesses = np.random.default_rng(0).random((4000, people))
    assert chosen(1, guesses).mean() == pytest.approx(0.5, abs=0.02)
    assert chosen(1, np.ones((3, people))).mean() == 0.5


def test_rebuilding_tells_a_stale_memory_from_a_worse_embedder(family):
    life = grown(family())
    before, people = last(life), life.brain.memory.people
    people[0], people[1] = people[1], people[0]
    life.brain._index = None
    life.lab.cache.for_today.clear()
    life.probe()
    assert last(life)["", ""] < before["", ""]
    assert last(life)["rebuilt", ""] == before["rebuilt", ""]


@given(st.lists(st.integers(0, 6), min_size=1), st.lists(st.integers(0, 6), min_size=1))
def test_the_best_threshold_and_the_auc_match_brute_force(same, different):
    same, different = np.array(same), np.array(different)
    labels = np.arange(len(same) + len(different)) < len(same)
    accuracy, _, area = best_threshold(np.hstack([same, different]), labels)
    tried = [((same >= t).mean() + (different < t).mean()) / 2 for t in range(8)]
    assert accuracy == pytest.approx(max(tried))
    assert area == pytest.approx(np.mean(np.sign(same[:, None] - different) + 1) / 2)


def test_cross_validation_does_not_choose_a_threshold_on_its_own_fold():
    scores, same = np.array([2, 1, 12, 11]), np.array([True, False, True, False])
    assert cross_validated(scores, same, np.array([0, 0, 1, 1])) == 0.5


def test_headcam_reports_the_worlds_own_minutes(family):
    life = grown(family("probes.headcam.window=3"))
    recent = [met for met in life.world.encounters if met.day >= 5]
    values = last(life, "headcam")
    hours = sum(map(waking_hours, (5, 6, 7)))
    assert values["", ""] == pytest.approx(sum(met.face_minutes for met in recent) / hours)
    assert values["people", ""] == 2
    assert values["female", ""] == pytest.approx(values["share", "mum"])
