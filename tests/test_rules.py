"""The rules that make the science trustworthy (docs/model.md)."""

import gc
from collections import Counter
from types import FunctionType, ModuleType

import numpy as np
import pytest
import torch
from conftest import born, grown, last, lived
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sim.faces import rendered

ALL_PROBES = (
    "probes={verification: {every: 1, at: 0, people: 3, frames: 2}, headcam: {every: 2}, "
    "false_alarms: {every: 3, people: 3, frames: 2, known_frames: 6}, "
    "reconstruction: {every: 1, frames: 4}}"
)


def arrays_within(root):
    """Every array and tensor that can be reached from an object, with what it is a view of."""
    seen, waiting = set(), [root]
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or isinstance(thing, type | ModuleType):
            continue
        seen.add(id(thing))
        if isinstance(thing, torch.Tensor):
            yield (thing if thing._base is None else thing._base).detach().float().numpy()
        elif isinstance(thing, np.ndarray):
            yield thing.base if isinstance(thing.base, np.ndarray) else thing
        elif isinstance(thing, FunctionType):
            waiting += thing.__closure__ or ()
        else:
            waiting += gc.get_referents(thing)


def holds_a_frame(brain, frames):
    """Whether any stretch of any array is a frame, in either layout and on any scale."""
    length = frames[0].size
    layouts = np.vstack([f.reshape(-1, length) for f in (frames, frames.transpose(0, 3, 1, 2))])
    for array in arrays_within(brain):
        if array.size and array.size % length == 0:
            rows = array.reshape(-1, length).astype(float)
            rows = rows[rows.std(axis=1) > 0]
            if len(rows) and np.corrcoef(rows, layouts)[: len(rows), len(rows) :].max() > 0.999:
                return True
    return False


@pytest.mark.parametrize(
    ("mode", "keeps"), [("replay", False), ("naive", False), ("batch", True), ("rehearsal", True)]
)
@pytest.mark.parametrize("labels", ["identity", "encounter"])
def test_rule_1_only_batch_and_rehearsal_keep_a_real_frame_overnight(family, mode, keeps, labels):
    life = born(family(f"brain.learning={mode}", f"brain.labels={labels}"))
    for _ in range(4):
        life.live_a_day()
        shown = np.vstack([life.world.infant.frames_of(met) for met in life.world.encounters])
        assert holds_a_frame(life.brain, shown) is keeps
    assert life.world.infant.brain is None


@pytest.mark.parametrize(
    "schedule",
    [[], ["people=null", "routines=null", "events=null", "protocol={people: 3, frames: 20}"]],
)
def test_rule_2_no_test_shares_an_encounter_with_what_the_brain_saw(family, monkeypatch, schedule):
    rooms, render = [], rendered.render

    def noting(sittings, *rest):
        rooms.extend(sitting.scene.things.tobytes() for sitting in sittings)
        return render(sittings, *rest)

    monkeypatch.setattr(rendered, "render", noting)
    life = grown(family(*schedule, "probes.recognition=null"))
    learnt, rooms[:] = set(rooms), []
    rendered.shared_lineup.cache_clear()
    rendered.stills.cache_clear()
    life = grown(family(*schedule, ALL_PROBES))
    probed = Counter(room for room in rooms if room not in learnt)
    known = len(life.brain.people)
    assert len(probed) == known * (6 + 64) + 3 * 2  # tests, galleries and strangers


def test_rule_2_rooms_and_light_do_not_give_identity_away(family, monkeypatch):
    scenes = []

    def noting(sittings, *rest):
        ((_, scene, outfit),) = sittings
        scenes.append(np.hstack([np.ravel(part) for part in (*scene, *outfit)]))

    monkeypatch.setattr(rendered, "render", noting)
    life = born(
        family("duration=150", "routines.evenings={who: dad, place: shed}", "routines.visits=null")
    )
    world = lived(life.scenario)
    for met in world.encounters:
        life.world.infant.frames_of(met)
    people, days = zip(*((met.person, met.day) for met in world.encounters), strict=True)
    guesser = make_pipeline(StandardScaler(), LogisticRegression())
    assert cross_val_score(guesser, scenes, people, groups=days, cv=GroupKFold()).mean() < 0.6


def test_rule_3_adding_probes_changes_no_result(family):
    plain, probed = grown(family()), grown(family(ALL_PROBES))
    assert [row for row in probed.rows if row[2] == "recognition"] == plain.rows
    states = [life.brain.state_dict() for life in (plain, probed)]
    torch.testing.assert_close(*(s["embedder"]["network"] for s in states), rtol=0, atol=0)
    assert states[0]["memory"]["reunions"] == states[1]["memory"]["reunions"]


def test_rule_3_arms_live_the_same_life_until_they_differ_by_design(family):
    daily = ("probes.recognition.every=1", "ties=[[mum, gran, 0.4]]")
    leaves, stays = grown(family(*daily)), grown(family(*daily, "events.move=null"))
    assert [row for row in leaves.rows if row[0] <= 4] == [row for row in stays.rows if row[0] <= 4]
    assert leaves.rows != stays.rows


def test_rule_3_a_new_routine_leaves_every_other_encounter_as_it_was(write, family):
    before = lived(family()).encounters
    after = lived(
        family("people.ann={}", "routines.a={who: ann, hours: 1, per_week: 3}")
    ).encounters
    assert [met for met in after if met.person != "ann"] == before


def test_rule_3_arms_take_the_same_tests_and_repeats_do_not(family):
    replay, naive = born(family()), born(family("brain.learning=naive"))
    assert np.array_equal(replay.faces.test("mum", 3), naive.faces.test("mum", 3))
    frames = replay.faces.test("mum", 3)
    assert np.array_equal(replay.brain.embed(frames), naive.brain.embed(frames))
    assert not np.array_equal(frames, born(family(), repeat=1).faces.test("mum", 3))


def test_rule_4_every_accuracy_has_its_floors(family):
    life = grown(family(ALL_PROBES))
    for probe, measure in (
        ("recognition", ""),
        ("recognition", "two_way/"),
        ("verification", ""),
        ("false_alarms", ""),
    ):
        assert {(measure + floor, "") for floor in ("chance", "pixels", "untrained")} <= {
            *last(life, probe)
        }
    at_birth = {row[3]: row[5] for row in life.rows if row[0] == 0}
    assert at_birth[""] == at_birth["untrained"]
