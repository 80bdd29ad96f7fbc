"""The infant that nobody tells who is who."""

import io

import numpy as np
import pytest
import torch
from conftest import born, grown
from sklearn.preprocessing import normalize

from models.brain import make_brain
from models.experience import Night, Track
from models.identities.grouping import PATIENCE, regroup, tracks_to_forget
from models.settings import GroupingSettings

UNTAUGHT = ("brain.labels=encounter", "probes.individuation={frames: 6}", "events=null")


def states(brain):
    state = brain.state_dict()
    return brain.embedder.network.state_dict(), state["prototypes"], state["groups"]


def assert_same(brain, other):
    (*tensors, grouping), (*other_tensors, other_grouping) = states(brain), states(other)
    torch.testing.assert_close(tensors, other_tensors, rtol=0, atol=0)
    assert grouping == other_grouping


def test_true_identities_reach_the_probes_only(family):
    """A brain that is handed bare arrays, far from any world or probe, ends exactly the same."""
    life = born(family(*UNTAUGHT, "duration=12"))
    told, see = [], life.brain.see
    life.brain.see = lambda track: (told.append(track.person), see(track))
    while life.world.running:
        life.live_a_day()
    assert set(told) == {None}
    brain = life.brain
    alone = make_brain(life.scenario.brain, brain.setup)
    for day in range(12):
        for met in (met for met in life.world.encounters if met.day == day):
            alone.see(Track(life.world.infant.frames_of(met).copy()))
        alone.sleep(Night())
    assert_same(brain, alone)
    assert brain.people and not {"mum", "dad", "gran"} & set(brain.people)


@pytest.mark.parametrize("mode", ["replay", "naive", "batch", "rehearsal"])
def test_it_lives_with_every_kind_of_past_and_resumes_exactly(family, mode):
    probes = "probes={false_alarms: {people: 3}, preference: {of: {who: mum}, people: 2}}"
    scenario = family(
        *UNTAUGHT, probes, f"brain.learning={mode}", "duration=36", "brain.grouping.tracks=8"
    )
    whole, resumed = born(scenario), born(scenario)
    while whole.world.running:
        whole.live_a_day()
        if whole.world.day == 31:
            torch.save(whole.state_dict(), file := io.BytesIO())
    resumed.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    while resumed.world.running:
        resumed.live_a_day()
    assert_same(whole.brain, resumed.brain)
    assert whole.rows == resumed.rows
    assert whole.brain.embedder.updates == 2 * 36
    if mode != "naive":
        past = whole.brain.learning
        assert sorted(past.knows()) == sorted(whole.brain.identities.prototypes)
        assert len(past.knows()) < len(whole.world.encounters)


def clouds(people, tracks, noise, seed=0):
    """The directions of so many tracks of each person, in turn."""
    rng = np.random.default_rng(seed)
    centres = np.eye(64)[np.tile(np.arange(people), tracks)]
    return dict(enumerate(normalize(centres + rng.normal(0, noise / 8, centres.shape))))


@pytest.mark.parametrize("seed", range(4))
def test_clear_people_are_found_at_any_scale_and_none_is_mixed(seed):
    tracks = clouds(5, 16, 0.8, seed)
    crowded = {track: 1 + 1e-3 * direction for track, direction in tracks.items()}
    for given in (tracks, crowded):
        assert regroup(given, GroupingSettings(), seed) == [[*range(p, 80, 5)] for p in range(5)]


def test_people_merge_and_split_as_their_tracks_come_to_lie():
    """Two who looked alike are told apart, and two halves of one are joined."""
    now, settings = clouds(4, 12, 0.4), GroupingSettings()
    wrong = np.eye(64)[[0 if t % 4 < 2 else t % 8 if t % 4 == 2 else 3 for t in now]]
    before = {t: wrong[t] + 0.05 * np.random.default_rng(t).standard_normal(64) for t in now}
    found = regroup(before, settings, 0)
    assert any({0, 1} <= {track % 4 for track in person} for person in found)
    assert sum(person[0] % 4 == 2 for person in found) == 2
    assert regroup(now, settings, 0) == [[*range(person, 48, 4)] for person in range(4)]


def test_the_oldest_typical_tracks_are_forgotten_and_so_is_somebody_who_came_to_nothing():
    directions = np.eye(4)[[1, 0, 1, *[0] * 11]]  # the first and third are a rare visitor's
    assert tracks_to_forget([*range(14)], directions, 6, 14)[:3] == [1, 3, 4]
    assert tracks_to_forget([*range(14)], directions, 14, 9000) == []
    assert tracks_to_forget([0, 1, 2], directions[:3], 14, PATIENCE + 3) == [0, 1, 2]


def test_recognition_goes_through_a_one_to_one_match(family):
    life = grown(family(*UNTAUGHT, "duration=1"))
    brain, lab, tests = life.brain, life.lab, life.scenario.probes

    def with_in_mind(*groups):
        brain.identities.groups, brain.memory.people = [[] for _ in groups], {}
        brain._index, lab.cache.for_today = None, {}
        for number, names in enumerate(groups):
            frames = [f for n in names for f in (lab.stimuli.gallery(n), lab.test(n, 6))]
            brain.memory.settings = brain.memory.settings.model_copy(
                update={"share": 1, "prototypes": 999}
            )
            brain.memory.store(number, brain.embed(np.vstack(frames)))
        rows = [row for name in ("recognition", "individuation") for row in lab.run(tests[name])]
        return [row.value for row in rows if row.condition in ("", "people") and not row.person]

    assert with_in_mind(["gran"], ["mum"], ["dad"]) == [1, 1, 3]
    recognition, agreement, people = with_in_mind(["gran"], ["mum", "dad"])
    assert (recognition, people) == (pytest.approx(2 / 3), 2)
    assert 0.3 < agreement < 0.7
