"""The probes of views and of features, and their stimuli."""

import numpy as np
import pytest
import torch
from conftest import born, grown, last, picture

import sim
from models.hardware import Hardware
from models.networks.augment import augment
from sim.faces.appearance import with_spread
from sim.faces.rendered.head import HeadBuilder
from sim.faces.stimuli.studio import sitter
from sim.probes import Features, Views
from sim.settings.faces import Faces
from sim.settings.features import FEATURE_SETS
from sim.settings.looks import AS_BORN
from sim.streams import Stream


def save(root, names):
    for number, name in enumerate(names):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        picture(number).save(root / name)
    return root


@pytest.mark.parametrize("spread", [{}, {"critical": 0.5}, {"all": 2}])
def test_both_sets_of_features_change_the_pixels_equally(spread):
    for person in Features(people=4).render(Faces(size=64, spread=spread), Stream((5,))):
        original = person.pictures["same"][0].astype(float)
        changes = [np.linalg.norm(person.pictures[name][0] - original) for name in FEATURE_SETS]
        assert changes[0] == pytest.approx(changes[1], rel=0.04)
        assert max(person.facts.values()) == 1


def test_eye_colour_and_lips_can_be_seen_at_the_size_of_the_sweep():
    faces = sim.load("diet_sweep").base.faces
    people = Features(people=6).render(faces, Stream((5,)))
    for feature in ("eye_colour", "lip_thickness"):
        changes = [abs(p.edits[feature] - p.pictures["same"][0].astype(int)) for p in people]
        assert np.median([(change.max(axis=2) >= 8).sum() for change in changes]) >= 6


def test_an_edit_of_shape_does_not_comb_the_hair_anew():
    person = sitter(Stream((1,)), Faces(), "male")
    longer = with_spread(person, {"face_proportion": 3})
    original = HeadBuilder(person)
    assert np.array_equal(HeadBuilder(longer, original).on(0).uv, original.on(0).uv)


def test_spread_multiplies_what_the_renderer_is_given(family):
    plain = born(family()).faces.builder("mum", AS_BORN).person.features
    wider = born(family("faces.spread={all: 2, critical: 0.25}")).faces.builder("mum", AS_BORN)
    assert wider.person.features["eye_colour"] == plain["eye_colour"] / 2
    assert wider.person.features["nose_size"] == plain["nose_size"] * 2


def test_augmentation_can_leave_colours_alone():
    grey = torch.full((20, 3, 8, 8), 0.4)
    for recolour in (True, False):
        images = augment(grey, np.random.default_rng(0), Hardware.find("cpu"), recolour)
        assert torch.equal(images[:, 0], images[:, 2]) is not recolour


def test_the_probes_follow_the_papers_normalisations_at_every_age(family):
    life = grown(family("probes={views: {people: 4, every: 4}, features: {people: 3, at: 0}}"))
    assert {row[0] for row in life.rows if row[2] == "views"} == {4, 8}
    values, types = last(life, "views"), ("same", "quarter", "half", "different")
    people = life.scenario.probes["views"].sitters(life.lab)
    frames = [[p.reference, *(p.pictures[t][0] for t in types[:3])] for p in people]
    vectors = np.array(frames, float).reshape(4, 4, -1)
    others = np.concatenate([vectors[:, 1:], np.roll(vectors[:, :1], 1, axis=0)], axis=1)
    distances = np.linalg.norm(others - vectors[:, :1], axis=2)
    pixels = (distances / distances.max()).mean(axis=0)
    assert [values[f"{t}/pixels", ""] for t in types] == pytest.approx(pixels, rel=1e-4)
    assert max(value for (kind, who), value in values.items() if who and kind in types) == 1
    own = np.array([values[t, ""] for t in types])
    assert values["", ""] == pytest.approx(own[3] - own[1])
    gap = np.linalg.norm(own / own.sum() - pixels / pixels.sum())
    assert values["to_pixels", ""] == pytest.approx(gap, rel=1e-3)
    values = last(life, "features")
    assert values["", ""] == pytest.approx(values["critical", ""] - values["same", ""])
    assert all(values[name, ""] > 0 for name in FEATURE_SETS["non_critical"])


@pytest.mark.parametrize(
    "name", ["s{s}/tilt+0_pan{p:+}.png", "S{s}/Yaw {p}.PNG", "{s}/person01{s}46+0{p:+}.png"]
)
def test_posed_photos_are_paired_across_sittings_by_the_nearest_turn(tmp_path, name):
    pans = (0, 15, -30, 45, 60)
    files = [f"{who}/{name.format(s=s, p=p)}" for who in "abc" for s in (1, 2) for p in pans]
    save(tmp_path, [*files, "a/s1/tilt+15_pan+0.png"])
    (tmp_path / "notes.txt").write_text("taken in March")
    first = Views().read(tmp_path, 40)[0][0]
    chosen = [first.reference, *(frame for own in first.pictures.values() for frame in own)]
    numbers = [next(n for n in range(10) if np.array_equal(picture(n), f)) for f in chosen]
    assert (numbers[:2], sorted(numbers[2:4]), numbers[4:]) == ([0, 5], [6, 7], [9])


@pytest.mark.parametrize("layout", ["{who}/{what}.png", "{what}/{who}.bmp"])
def test_a_labs_edited_photos_are_read_in_either_layout(family, tmp_path, layout):
    kinds = ("Reference", "original", "Non-Critical", "critical", "eye color")
    names = [layout.format(who=who, what=what) for who in ("=a", "b", "c") for what in kinds]
    root = save(tmp_path / "stimuli", names)
    values = last(grown(family(f"probes.features.path={root}", "duration=1")), "features")
    assert values["eye_colour", ""] > 0
    assert {who for _, who in values} == {"", "'=a", "b", "c"}
    first = Features().read(root, 40)[0][0]
    assert np.array_equal(first.pictures["non_critical"][0], picture(2))


@pytest.mark.parametrize(
    ("probe", "names", "words"),
    [
        (Views, ["a/photo.png"], "turn in its name"),
        (Views, ["a/pan0.png", "a/pan22.png", "a/pan67.png"], "no second frontal"),
        (Views, ["a/pan0.png", "a/pan1.png", "a/pan22.png"], "turned by 67.5"),
        (Views, ["a/pan0.png", "a/pan1.png", "a/pan22.png", "a/pan67.png"], "needs 3 people"),
        (Features, ["a/reference.png", "a/original.png", "a/critical.png"], r"a \(non_critical\)"),
        (Features, ["a/reference.png", "a/reference.jpg"], "same name"),
        (Features, ["critical.png"], "person's folder"),
        (Features, [], "folder of photos"),
    ],
)
def test_a_folder_of_stimuli_that_is_not_whole_gets_a_message(tmp_path, probe, names, words):
    with pytest.raises(sim.UserError, match=words):
        probe(path=save(tmp_path, names)).read_inputs(16)
