"""Naps, the effort and the replay of sleep, and what memory holds before it."""

import numpy as np
import pytest
import torch
from conftest import born, grown
from hypothesis import given
from hypothesis import strategies as st

from models.experience import Night, Track
from sim.world.days import Occasion, naps_within


def watched(scenario):
    """A life, and the tracks that came before each of its sleeps."""
    life, spells = born(scenario), [[]]
    see, sleep = life.brain.see, life.brain.sleep
    life.brain.see = lambda track: spells[-1].append(track) or see(track)
    life.brain.sleep = lambda night: spells.append([]) or sleep(night)
    while life.world.running:
        life.live_a_day()
    return life, spells[:-1]


@given(st.lists(st.floats(0.01, 8), min_size=1, max_size=6), st.integers(0, 12))
def test_naps_divide_the_days_company_evenly(hours, naps):
    within = naps_within([Occasion(own, list) for own in hours], naps)
    starts = np.cumsum(hours) - hours
    times = [
        s + h * share for s, h, own in zip(starts, hours, within, strict=True) for share in own
    ]
    assert times == pytest.approx(sum(hours) * np.arange(1, naps + 1) / (naps + 1))


def test_naps_leave_the_frames_and_their_order_as_they_were(family):
    day = ("duration=1", "events=null")
    (_, [whole]), (_, spells) = watched(family(*day)), watched(family(*day, "sleep.naps=3"))
    assert [[t.person for t in own if t.minutes] for own in spells] == [
        *(["mum"], ["mum"], ["mum", "dad"], ["gran"])
    ]
    parts = [track for own in spells for track in own]
    assert np.array_equal(*(np.vstack([t.frames for t in own]) for own in (whole, parts)))
    assert sum(t.minutes for t in parts) == pytest.approx(sum(t.minutes for t in whole))


@pytest.mark.parametrize("updates", ["null", "7"])
def test_naps_divide_the_updates_and_effort_scales_them(family, updates):
    def made(*more):
        fixed = f"brain.embedder.updates={updates}", "brain.autoencoder={updates: 6, settle: 0}"
        facts = grown(family(*fixed, "probes={}", *more)).brain.facts()
        return np.array([facts["updates"], facts["autoencoder_updates"]])

    usual = made()
    assert (made("sleep.naps=2") == usual).all()
    assert (made("sleep.effort=0.5") == usual // 2).all()
    assert (made("sleep.effort=0") == 0).all()


def test_naps_follow_age_and_an_event_changes_sleep_for_a_while(family):
    assert len(watched(family("sleep.naps=[[0, 3], [3, 0]]"))[1]) == 8 + 3 + 2 + 1
    life = grown(family("events.cold={at: 2, for: 3, sleep: {effort: 0}}"))
    assert life.brain.embedder.updates == 2 * 5


@pytest.mark.parametrize("labels", ["identity", "encounter"])
@pytest.mark.parametrize("learning", ["replay", "batch", "rehearsal"])
@pytest.mark.parametrize("share", [0, 0.25, 1])
def test_replay_is_the_share_of_training_frames_that_are_recalled(family, labels, learning, share):
    brain = f"brain={{learning: {learning}, labels: {labels}}}", "brain.embedder.whiten=0"
    scenario = family(f"sleep.replay={share}", *brain)  # whitening draws frames of its own
    life, counts, asked = born(scenario), [], []
    embedder, recall = life.brain.embedder, life.brain.learning.recall
    life.brain.learning.recall = lambda who, rng: asked.append(len(who)) or recall(who, rng)
    learn = embedder.learn

    def counting(*arguments):
        before = sum(asked)
        learn(*arguments)
        counts.append(sum(asked) - before)

    embedder.learn = counting
    while life.world.running:
        life.live_a_day()
    assert sum(counts) / (12 * embedder.updates) == pytest.approx(share, abs=0.08 * (0 < share < 1))
    assert bool(asked) == bool(share)


@pytest.mark.parametrize("labels", ["identity", "encounter"])
def test_somebody_met_since_the_last_sleep_is_held_and_asking_changes_nothing(family, labels):
    asked, unasked = (grown(family(f"brain.labels={labels}")) for _ in "12")
    frames, name = (
        asked.faces.strangers(2, 1, meeting=8).frames[:8],
        "nurse" * (labels == "identity"),
    )
    known, before = asked.brain.people, asked.brain.exposure
    for life in (asked, unasked):
        life.brain.see(Track(frames, 16, name or None))
    assert asked.brain.people == [*known, name or f"somebody {len(known) + 1}"]
    assert asked.brain.exposure == [*before, 8]
    assert asked.brain.recognise(frames).count(asked.brain.people[-1]) >= 6
    for life in (asked, unasked):
        life.brain.sleep(Night())
    distances = (life.brain.distances(life.brain.embed(frames)) for life in (asked, unasked))
    torch.testing.assert_close(*distances, rtol=0, atol=0)


def test_a_frozen_memory_holds_nobody_new(family):
    life = born(family("events.stop={at: 0, freeze: memory}"))
    held, sleep = [], life.brain.sleep
    life.brain.sleep = lambda night: held.append(life.brain.people) or sleep(night)
    life.live_a_day()
    assert held == [[]]
