"""Prototypes, and recognition from them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import normalize

from models.experience import Setup
from models.hardware import Hardware
from models.memory.prototypes import Prototypes, cluster
from models.memory.recognition import Memory
from models.replay.generative import Replay
from models.settings import BrainSettings, ClusterSettings, MemorySettings, ReplaySettings


def around(axis, spread, count, seed=0):
    noise = np.random.default_rng([seed, axis]).normal(0, spread, (count, 16))
    return normalize(np.eye(16)[axis] + noise).astype(np.float32)


def test_a_cluster_keeps_the_member_nearest_its_mean_with_its_sigma_and_count():
    groups = [around(0, 0.02, 30), around(1, 0.05, 10)]
    found = cluster(Prototypes.of(np.vstack(groups)), ClusterSettings(prototypes=2))
    for group, index in zip(groups, np.argsort(-found.counts), strict=True):
        strays = np.linalg.norm(group - group.mean(axis=0), axis=1)
        assert np.array_equal(found.centres[index], group[strays.argmin()])
        assert found.sigmas[index] == pytest.approx(np.sqrt(np.mean(strays**2)), rel=1e-4)
        assert found.counts[index] == len(group)


def test_a_threshold_finds_the_number_of_clusters_and_means_are_an_option():
    groups = [around(axis, 0.02, 10) for axis in range(3)]
    settings = ClusterSettings(merge_within=0.1, prototype="mean")
    found = cluster(Prototypes.of(np.vstack(groups)), settings)
    means = found.centres[np.argsort(found.centres.argmax(axis=1))]
    assert means == pytest.approx(np.mean(groups, axis=1), abs=1e-5)


@given(st.lists(st.integers(1, 30), min_size=1, max_size=6), st.integers(1, 12), st.integers(0, 99))
def test_merging_night_after_night_stays_bounded_and_loses_no_count(nights, most, seed):
    vectors = np.random.default_rng(seed).normal(size=(sum(nights), 5)).astype(np.float32)
    stored = []
    for night in np.split(vectors, np.cumsum(nights)[:-1]):
        members = Prototypes.join([Prototypes.of(night), *stored])
        stored = [cluster(members, ClusterSettings(prototypes=most))]
    centres, sigmas, counts = stored[0]
    assert len(centres) == min(most, len(vectors))
    assert counts.sum() == len(vectors)
    assert np.isfinite(sigmas).all()
    assert all((vectors == centre).all(axis=1).any() for centre in centres)


def test_no_prototype_swallows_a_long_stream():
    rng, stored = np.random.default_rng(0), []
    for _ in range(60):
        night = Prototypes.of((2 + rng.normal(size=(20, 30))).astype(np.float32))
        stored = [cluster(Prototypes.join([night, *stored]), ClusterSettings(prototypes=20))]
    assert stored[0].counts.max() < 1200 / 2


def test_a_varied_person_is_given_more_room_by_the_sigma_distance_only():
    between = normalize(np.float32([[1.1, 1] + [0] * 14]))
    answers = {}
    for distance in ("sigma", "cosine"):
        memory = Memory(MemorySettings(distance=distance, prototypes=1, prototype="mean"))
        memory.store(0, around(0, 0.01, 60))
        memory.store(1, around(1, 0.1, 60))
        answers[distance] = memory.index().distances(between).argmin()
    assert answers == {"sigma": 1, "cosine": 0}


@pytest.mark.parametrize("frames", [(1, 1), (1, 20)])
def test_a_cluster_of_one_is_recognised(frames):
    memory = Memory(MemorySettings())
    for person, count in enumerate(frames):
        memory.store(person, around(person, 0.05, count))
    distances = memory.index().distances(around(0, 0.05, 10, seed=1))
    assert np.isfinite(distances).all()
    assert (distances.argmin(axis=1) == 0).all()


def test_the_threshold_comes_from_reunions_and_turns_strangers_away():
    memory = Memory(MemorySettings(hit_rate=0.9))
    memory.store(0, around(0, 0.08, 40))
    assert memory.threshold == np.inf
    memory.note_known_faces(np.zeros(400, int), around(0, 0.08, 400, seed=1))
    familiar = memory.index().distances(around(0, 0.08, 1000, seed=2)) <= memory.threshold
    assert familiar.mean() == pytest.approx(0.9, abs=0.04)
    assert (memory.index().distances(around(5, 0.08, 100)) > memory.threshold).all()


def test_old_prototypes_make_way_for_new_ones():
    memory = Memory(MemorySettings(span=20))
    for axis in (0, 1, 2):
        memory.store(0, around(axis, 0.01, 10))
    assert memory.people[0].centres.argmax(axis=1).tolist() == [2, 1]


def test_replay_follows_the_counts_and_spreads_by_sigma():
    replay = Replay(
        BrainSettings(replay=ReplaySettings(noise=0.5)), Setup(16, 0, 0, Hardware.find("cpu"))
    )
    centres = 100 * np.eye(2, 50, dtype=np.float32)
    replay.people[0] = Prototypes(centres, np.float32([2, 0]), np.float32([30, 10]))
    codes = replay.codes(0, 4000, np.random.default_rng(0))
    first = codes[:, 0] > 50
    assert first.mean() == pytest.approx(0.75, abs=0.02)
    assert np.linalg.norm(codes[first] - centres[0], axis=1).mean() == pytest.approx(1, abs=0.02)
    assert (codes[~first] == centres[1]).all()
