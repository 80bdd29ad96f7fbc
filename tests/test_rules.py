"""The rules that make the science trustworthy (docs/model.md)."""

import gc
from types import FunctionType, ModuleType

import numpy as np
import pytest
import torch
from conftest import BUILT_IN_PROBES, FAMILY, born, grown, last, lived, photos
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import sim
from sim.faces.rendered import source as rendered
from sim.probes import sorting
from sim.probes.base import FLOORS, condition
from sim.probes.lab import pairs
from sim.probes.profile import Profile

# These measure the world or the autoencoder, which no other observer has.
NO_OBSERVERS = ("headcam", "reconstruction")


@pytest.fixture(params=BUILT_IN_PROBES)
def kind(request):
    return request.param


@pytest.fixture(autouse=True)
def few_strangers_to_set_a_criterion(monkeypatch):
    monkeypatch.setattr(sorting, "CRITERION", (4, 3))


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
    ("mode", "keeps"),
    [("replay", False), ("naive", False), ("ewc", False), ("batch", True), ("rehearsal", True)],
)
@pytest.mark.parametrize("labels", ["identity", "encounter"])
def test_rule_1_only_batch_and_rehearsal_keep_a_real_frame_overnight(family, mode, keeps, labels):
    life = born(family(f"brain.learning={mode}", f"brain.labels={labels}"))
    for _ in range(4):
        life.live_a_day()
        shown = np.vstack([life.world.infant.frames_of(met) for met in life.world.encounters])
        assert holds_a_frame(life.brain, shown) is keeps
    assert life.world.infant.brain is None


def test_rule_1_no_probe_leaves_a_frame_in_the_brain(family, every_probe):
    life, shown = born(family(*every_probe.values(), "duration=2")), []
    seen = life.lab.showing.seen
    life.lab.showing.seen = lambda frames: shown.append(frames[:2]) or seen(frames)
    life.live_a_day()
    life.live_a_day()
    assert {row[2] for row in life.rows} == set(every_probe)
    assert not holds_a_frame(life.brain, np.vstack(shown))


PROTOCOL = ["people=null", "routines=null", "events=null", "protocol={people: 3, frames: 20}"]


@pytest.mark.parametrize("schedule", [[], PROTOCOL], ids=["routines", "protocol"])
def test_rule_2_no_probe_shows_a_frame_from_a_room_that_the_brain_saw(
    family, every_probe, monkeypatch, schedule
):
    rooms, render = {}, rendered.render

    def noting(sittings, *rest):
        frames = render(sittings, *rest)
        rooms.update((frame.tobytes(), sittings[0].scene.things.tobytes()) for frame in frames)
        return frames

    monkeypatch.setattr(rendered, "render", noting)
    rendered.photographed.cache_clear()
    rendered.stills.cache_clear()
    life = grown(family(*schedule, "probes.recognition=null"))
    learnt, seen, shown = set(rooms.values()), life.lab.showing.seen, []
    monkeypatch.setattr(
        life.lab.showing, "seen", lambda frames: shown.extend(frames) or seen(frames)
    )
    monkeypatch.setattr(life.lab.cache, "about", lambda stimuli, key, make, observer="": make())
    probes = family(
        *schedule, *every_probe.values(), f"probes.preference.of.who={life.lab.met[0]}"
    ).probes
    for kind, probe in probes.items():
        shown.clear()
        life.lab.run(probe)
        theirs = {rooms.get(frame.tobytes()) for frame in shown}  # none, if from the studio
        assert learnt.isdisjoint(theirs), kind
        assert bool(shown) == (kind != "headcam"), kind
        assert bool(theirs - {None}) == probe.poses_faces, kind


def test_rule_2_no_probe_pairs_frames_of_one_clip_or_tests_on_a_learnt_one(
    family, every_probe, tmp_path, monkeypatch
):
    root = photos(tmp_path / "f", {f"s{n}/{clip}": 3 for n in range(7) for clip in "abcdef"})
    life = grown(family(f"faces.photos={root}", "probes.recognition=null", "duration=2"))
    lab, library, judged, shown = life.lab, life.faces.library, [], []
    clips = {
        library.frames[photo.row].tobytes(): (name, photo.clip)
        for name, folder in library.folders.items()
        for photo in folder.train + folder.test
    }
    learnt = {(name, p.clip) for name in life.faces.real_names for p in library.folders[name].train}
    verdict, seen = pairs.verdict, lab.showing.seen
    for module in ("sim.probes.lab.observers", "sim.probes.matching"):
        monkeypatch.setattr(
            f"{module}.verdict", lambda *own: judged.append(own[1]) or verdict(*own)
        )
    galleries = [lab.stimuli.gallery(person) for person in lab.met]
    monkeypatch.setattr(lab.showing, "seen", lambda frames: shown.append(frames) or seen(frames))
    for probe in family(*every_probe.values()).probes.values():
        lab.run(probe)
    tests = (frames for frames in shown if not any(frames is gallery for gallery in galleries))
    assert learnt.isdisjoint(clips.get(frame.tobytes()) for frames in tests for frame in frames)
    upright = [lineup for lineup in judged if lineup.frames[0].tobytes() in clips]
    assert any(lineup.names for lineup in upright) and not all(lineup.names for lineup in upright)
    for lineup in upright:  # which pairs only frames whose sittings differ
        own = [clips[frame.tobytes()] for frame in lineup.frames]
        assert len(set(zip(own, lineup.sittings, strict=True))) == len(set(own))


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


@pytest.fixture(scope="module", params=["identity", "encounter"])
def probed(request, tmp_path_factory, every_probe):
    """A life with every probe, tested from birth, and the overrides that give it without them."""
    (file := tmp_path_factory.mktemp("rules") / "life.yaml").write_text(FAMILY)
    plain = [f"brain.labels={request.param}", "duration=4", "probes.recognition=null"]
    plain += ["vision.acuity=[[0, 1], [4, 9]]"]
    often = [f"probes.{kind}.at=[0, 2]" for kind in every_probe]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sorting, "CRITERION", (4, 3))
        return grown(sim.load(file, [*plain, *every_probe.values(), *often]).scenario()), plain


def test_rule_3_no_probe_changes_the_brain(family, probed):
    life, plain = probed
    states = [own.brain.state_dict() for own in (life, grown(family(*plain)))]
    assert states[0].pop("people") == states[1].pop("people")
    for state in states:  # these hold settings too
        state["embedder"] = state.pop("own")["embedder"][1]
        state["embedder"]["loss"] = [value for _, value in state["embedder"]["loss"].values()]
        del state["embedder"]["optimiser"]["param_groups"]
        del state["past"]["autoencoder"]["optimiser"]["param_groups"]
    torch.testing.assert_close(*states, rtol=0, atol=0)


def test_rule_3_a_probe_gives_the_same_alone_as_among_others_and_after_a_resume(
    family, every_probe, probed, kind
):
    life, plain = probed
    scenario = family(*plain, every_probe[kind])
    alone, resumed = born(scenario), born(scenario)
    for _ in range(3):
        alone.live_a_day()
    resumed.load_state_dict(alone.state_dict())
    resumed.live_a_day()
    assert resumed.rows == [row for row in life.rows if row[0] == 4 and row[2] == kind] != []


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


# Conditions that are no observer's accuracy, or whose floors equal the infant's by design.
WITHOUT_FLOORS = {"rebuilt", "hits", "people", "people/truth", "people_left_out", "pairs_left_out"}
WITHOUT_FLOORS |= {"critical_share", "non_critical_share", "to_pixels", "human", "familiar/human"}
WITHOUT_FLOORS |= {"excluded", "expected_excluded", "expected_sd"}


@pytest.mark.parametrize("kind", [kind for kind in BUILT_IN_PROBES if kind not in NO_OBSERVERS])
def test_rule_4_every_accuracy_has_its_floors(probed, kind):
    life, _ = probed
    found = {name: value for (name, person), value in last(life, kind).items() if not person}
    measures = {name for name in found if name.rpartition("/")[2] not in FLOORS} - WITHOUT_FLOORS
    assert "" in measures
    for measure in measures:
        assert {condition(measure, "pixels"), condition(measure, "untrained")} <= set(found)
    # A count of piles or a distance has no level of chance.
    others = {"sorting": measures, "habituation": {"old_distance", "new_distance"}}.get(kind, set())
    if isinstance(probe := life.scenario.probes[kind], Profile):
        others = measures - set(probe.indices)
    assert {condition(measure, "chance") for measure in measures - others} <= set(found)
    at_birth = {row[3]: row[5] for row in life.rows if (row[0], row[2], row[4]) == (0, kind, "")}
    assert at_birth.get("") == at_birth.get("untrained")
