"""The lab's tests of strangers, given to observers whose answers are known."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from conftest import born, grown, last, photos, picture
from PIL import Image

import sim
from sim.cli import main
from sim.faces.photos.labels import read_labels
from sim.faces.track import TEST_VIEW
from sim.probes import Habituation, Inversion, Matching, OneEncounter, Sorting, Spacing
from sim.probes.looking.design import Procedure
from sim.probes.looking.visits import among, draw_traits, visit
from sim.probes.sorting import sort
from sim.probes.spacing import SAMPLES
from sim.settings.kinds import ANYONE, Kind
from sim.settings.looks import AS_BORN, Look
from sim.study.inputs import Inputs
from sim.world.sight import blurred

FEW = {"people": 6, "frames": 4}
LABELS = "Person;Group;Sex;Age\n" + "".join(
    f"{group}{n};{group.title()};{'FM'[n % 2]};{20 + n},5\n"
    for group in ("north", "south")
    for n in range(6)
)


def values(lab, probe):
    return {row.condition: row.value for row in lab.run(probe)}


def with_oracle(life, *lineups):
    """Make the infant's embedding a person's number for upright frames, and noise for others."""
    who = {f.tobytes(): p for own in lineups for f, p in zip(own.frames, own.people, strict=True)}

    def embed(frames):
        noise = np.random.default_rng(0).normal(size=(len(frames), 300))
        vectors = [
            np.eye(300)[who[f.tobytes()]] if f.tobytes() in who else n
            for f, n in zip(frames, noise, strict=True)
        ]
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)

    life.lab.observers[""] = embed
    return life.lab


def test_inversion_is_upright_minus_inverted_and_pixels_have_none(family):
    life, probe = born(family()), Inversion(people=12, frames=4)
    found = values(with_oracle(life, probe.lineup(life.lab)), probe)
    assert (found["upright"], found["inverted"]) == pytest.approx((1, 0.5), abs=0.08)
    assert found[""] == found["upright"] - found["inverted"]
    assert found["pixels"] == pytest.approx(0, abs=1e-3)


def test_strangers_are_of_the_kind_asked_for(family, monkeypatch):
    faces, met = born(family()).faces, []
    new_builder = faces.new_builder
    monkeypatch.setattr(
        faces, "new_builder", lambda person: met.append(person) or new_builder(person)
    )
    faces.photograph_strangers(5, 2, Kind("asian", "male", (4, 9)), 0, AS_BORN, TEST_VIEW)
    assert {(p.sex, tuple(p.ancestry), 4 <= p.age <= 9) for p in met} == {("male", (0, 1, 0), True)}


def test_one_encounter_is_tested_on_other_sittings_and_leaves_memory_alone(family):
    life, probe = born(family()), OneEncounter(**FEW, choices=3, meeting=5)
    lineup = probe.lineup(life.lab, 5)
    assert list(lineup.first_sittings) == ([True] * 5 + [False] * 4) * 6
    found = values(with_oracle(life, lineup), probe)
    assert (found[""], found["chance"]) == pytest.approx((1, 1 / 3))
    assert not life.brain.memory.people


def test_habituation_is_what_the_model_of_looking_expects(family):
    life, probe = born(family()), Habituation(people=12, frames=2, gain=2)
    found = values(with_oracle(life, probe.lineup(life.lab, 1)), probe)
    procedure = Procedure(familiarise={"seconds": 20}, model={"gain": 2})
    rng, apart = np.random.default_rng(1), among(np.eye(2)[[0, 0, 1]])
    visits = visit(procedure, draw_traits(procedure.model, 4000, rng), apart, np.ones(3), True, rng)
    assert found[""] == pytest.approx(visits.preference.mean(), abs=0.01) and found[""] > 0.6
    photo = values(life.lab, Habituation(**FEW, same_photo=True))
    assert photo["old_distance/pixels"] == 0 < found["old_distance/pixels"]
    life.lab.observers[""] = lambda frames: np.ones((len(frames), 1), np.float32)
    assert values(life.lab, Habituation(people=5, frames=2))[""] == 0.5


def test_the_human_value_is_for_the_infants_own_group_or_another(family):
    probes = [f"probes.{name}={{type: habituation, people: 3}}" for name in ("own", "other")]
    life = grown(family(*probes, "probes.other.ancestry=asian", "duration=1", "events=null"))
    assert [last(life, probe)["human", ""] for probe in ("own", "other")] == [0.573, 0.561]


def test_piles_merge_when_alike_and_mixed_ones_are_counted():
    people = np.array([0, 0, 0, 1, 1, 1])
    looks = np.array([0, 0, 1, 1, 2, 3])
    assert sort((looks[:, None] == looks) * 1.0, people, 0.5) == (4, 1)
    assert sort((people[:, None] == people) * 2.0, people, 0.5) == (2, 0)


def test_memory_is_what_gives_familiar_faces_their_advantage(family, monkeypatch):
    lab = grown(family()).lab
    friends = lab.stimuli.familiar_and_not(6, 4, ANYONE)["familiar"]

    def distances(frames, observer):
        known = frames is friends.frames
        return 1.0 - np.eye(3)[friends.people] if known else np.full((len(frames), 3), np.inf)

    monkeypatch.setattr(lab.memories, "distances", distances)
    del lab.observers["pixels"], lab.observers["untrained"]
    found = values(lab, Matching(**FEW))
    assert found["familiar"] == 1 > found["familiar_without_memory"]
    assert found["unfamiliar"] == found["unfamiliar_without_memory"]
    assert values(lab, Sorting(**FEW))["familiar"] == 2


def clips_of_nobody(root, people, clips, frames=4):
    """Frames of one clip are nearly the same, and nothing links two clips of one person."""
    for person, clip, frame in product(range(people), range(clips), range(frames)):
        (folder := root / f"s{person}/clip {clip}").mkdir(parents=True, exist_ok=True)
        shot = Image.blend(
            picture([person, clip], 16), picture([person, clip, frame + 1], 16), 0.05
        )
        shot.save(folder / f"{frame}.png")
    return [f"faces.photos={root}", "faces.size=16", "faces.test_share=0.5"]


def test_clips_with_no_identity_in_them_give_known_people_no_advantage(family, tmp_path):
    probes = "probes={matching: {}, sorting: {}, recognition: null}"
    scenario = family(*clips_of_nobody(tmp_path / "f", 15, 8), probes, "duration=1")
    lives = [grown(scenario, repeat) for repeat in range(12)]
    matching, sorting = (
        pd.DataFrame(last(life, p) for life in lives).mean() for p in scenario.probes
    )
    for observer in ("", "pixels", "untrained"):
        assert abs(matching[observer, ""]) < 0.05
    assert sorting["familiar/pixels", ""] == pytest.approx(sorting["pixels", ""], rel=0.25)
    library = lives[0].faces.library
    clip_of = {
        library.frames[photo.row].tobytes(): (name, photo.clip)
        for name, folder in library.folders.items()
        for photo in folder.test
    }
    for lineup in lives[0].lab.stimuli.familiar_and_not(60, 8, ANYONE).values():
        assert set(np.bincount(lineup.people)) == {4}
        assert len({clip_of[frame.tobytes()] for frame in lineup.frames}) == len(lineup.frames)


@pytest.mark.parametrize("probe", ["matching", "sorting"])
def test_people_with_one_held_out_clip_cannot_be_matched_and_check_says_so(
    write, tmp_path, capsys, probe
):
    overrides = [*clips_of_nobody(tmp_path / "f", 6, 2), f"probes.{probe}={{}}"]
    assert main(["check", str(write()), "--set", *overrides]) == 2
    assert "need two held-out clips" in capsys.readouterr().err


def test_a_probes_own_arrays_never_get_the_embeddings_of_earlier_ones(family):
    life = born(family())
    lab, frames = life.lab, life.faces.test("mum", 20)
    for observer, embed in lab.observers.items():
        reused = frames[:1].copy()
        for number in range(20):
            reused[:] = frames[number]
            expected = embed(reused)
            assert np.array_equal(lab.embed(frames[[number]], observer), expected)
            assert np.array_equal(lab.embed(reused, observer), expected)
    with pytest.raises(ValueError, match="read-only"):
        lab.strangers(2, 2).frames[:] = 0


def test_floors_and_a_rebuilt_memory_enrol_people_as_the_infant_saw_them(family):
    screen = "routines.visits={look: {mask: true}, view: {blur: 9, turn: 3}}"
    life = grown(family(screen, "events.cut={at: 6, changes: [gran, dad], look: {hat: true}}"))
    lab, gallery, view = life.lab, life.faces.gallery, replace(TEST_VIEW, blur=9, turn=3)
    masked = blurred(gallery("gran", 64, Look(mask=True), view), 9)  # she left before her hat
    assert np.array_equal(lab.stimuli.gallery("gran"), masked)
    both = [gallery("dad", 32), gallery("dad", 32, Look(hat=True), TEST_VIEW, 32)]
    assert np.array_equal(lab.stimuli.gallery("dad"), np.vstack(both))
    assert np.array_equal(lab.stimuli.gallery("mum"), gallery("mum", 64))


def test_a_floors_memory_follows_a_new_look_whenever_it_was_first_tested(family):
    cut = "events.cut={at: 5, changes: dad, look: {mask: true}}"
    often, once = (grown(family(cut, f"probes.recognition.every={n}")) for n in (1, 8))
    assert last(often) == last(once)


def test_somebody_who_is_not_in_memory_is_a_guess_in_a_two_way_choice(family):
    newcomer = ("people.aunt={}", "routines.aunt={who: aunt, hours: 1, from: 6}")
    frozen = "events.stop={at: 6, freeze: [memory, embedder]}"
    with_her, without = last(grown(family(frozen, *newcomer))), last(grown(family(frozen)))
    assert (with_her["", "aunt"], with_her["two_way", "aunt"]) == (0, 0.5)
    assert with_her["two_way", "mum"] == without["two_way", "mum"]  # she gets no free wins either


def test_somebody_met_too_briefly_for_a_frame_does_not_shift_the_others_names(family):
    glimpse = "routines.home={who: ann, hours: 0.00001}"
    with_her = last(grown(family("people.ann={}", glimpse)))
    without = last(grown(family("routines.home=null")))
    assert (with_her["", "ann"], with_her["two_way", "ann"]) == (0, 0.5)
    assert [with_her["", name] for name in ("mum", "dad", "gran")] == [
        without["", name] for name in ("mum", "dad", "gran")
    ]


def test_spacing_and_feature_changes_are_equal_in_pixels(family):
    lab, probe = born(family("faces.size=64")).lab, Spacing(people=4)
    people = probe.stimuli(lab).reshape(4, SAMPLES + 3, -1).astype(float)
    changes = np.linalg.norm(people[:, 1:3] - people[:, :1], axis=2)
    assert changes[:, 0] == pytest.approx(changes[:, 1], rel=0.05)
    lab.observers[""] = lambda frames: np.ones((len(frames), 1), np.float32)
    assert values(lab, probe)[""] == 0.5


@pytest.fixture
def labelled(tmp_path):
    root = photos(tmp_path / "people", {f"{g}{n}": 5 for g in ("north", "south") for n in range(6)})
    (tmp_path / "labels.csv").write_text(LABELS)
    return [f"faces.photos={root}", f"faces.labels={tmp_path / 'labels.csv'}"]


def test_the_crossover_runs_on_photos_labelled_by_group(labelled):
    small = ("people={relatives: {count: 3}, visitors: {count: 3}}", "duration=2", "faces.size=16")
    groups = ("faces.groups={european: north, asian: South}", "probes.third=null")
    for variant in sim.load("other_race", [*labelled, *small, *groups]).variants[2:4]:
        Inputs().fingerprint(variant)
        life, home = (
            grown(variant.scenario),
            {"european": "north", "asian": "south"}[variant.swept["home"]],
        )
        assert {f[:5] for name, f in life.faces.cast.items() if "relatives" in name} == {home}
        library, own = life.faces.library, variant.scenario.probes["own"].lineup(life.lab)
        spare = [
            f
            for name, f in library.folders.items()
            if home in name and name not in life.faces.real_names
        ]
        theirs = {library.frames[p.row].tobytes() for f in spare for p in f.train + f.test}
        assert {frame.tobytes() for frame in own.frames} <= theirs
        others = variant.scenario.probes["other"].lineup(life.lab).frames
        away = [f for name, f in library.folders.items() if home not in name]
        assert {frame.tobytes() for frame in others} <= {
            library.frames[p.row].tobytes() for f in away for p in f.train + f.test
        }
        assert last(life, "other")["", ""] != last(life, "own")["", ""]


def test_labelled_folders_are_cast_by_sex(family, labelled):
    cast = born(family(*labelled)).faces.cast
    assert [int(cast[name][-1]) % 2 for name in ("mum", "dad", "gran")] == [0, 1, 0]


def test_labels_may_be_unknown_but_a_row_needs_a_person_and_a_folder_a_row(write):
    file = write("Our people\nperson,sex,age\nAnn_Lee,NA,n/a\nbo,Woman,7\n", "labels.csv")
    assert read_labels(file, ["ann lee", "bo"]) == {
        "ann lee": ("", "", None),
        "bo": ("", "female", 7),
    }
    with pytest.raises(sim.UserError, match="have no row: cy"):
        read_labels(file, ["cy"])
    with pytest.raises(sim.UserError, match="line 2: this row names no person"):
        read_labels(write("person,sex\n,f\n", "labels.csv"), [])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (["probes.verification.ancestry=asian"], r"North \(6\), South \(6\)"),
        (["probes.verification.ages=[60, 70]"], "aged 60 to 70"),
        (["probes.verification.sex=male", "faces.labels=null"], "`faces.labels`"),
        (["people.mum.ancestry=african"], "no folder is left for mum"),
    ],
)
def test_photos_that_cannot_give_a_kind_say_so_before_the_study(write, labelled, change, words):
    with pytest.raises(sim.UserError, match=words):
        Inputs().fingerprint(sim.load(write(), [*labelled, *change]).variants[0])
