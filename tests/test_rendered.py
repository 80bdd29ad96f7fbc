"""Rendered people."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import born
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import integers

import sim
from sim.faces.casting import cast_people, stranger
from sim.faces.photos.align import TEMPLATE
from sim.faces.rendered import mesh
from sim.faces.rendered.head import HeadBuilder
from sim.faces.rendered.raster import TRIANGLE_MASK, draw_bald
from sim.faces.rendered.renderer import Sitting, cameras, render
from sim.faces.rendered.scene import STUDIO, draw_outfit
from sim.faces.rendered.source import posing
from sim.settings.features import FEATURES, HairStyle
from sim.streams import Stream

SOMEBODY = replace(stranger(Stream((1,)), ["european"]), glasses=False, beard="none", hair="short")


def portrait(person, size=96):
    rng = np.random.default_rng(0)
    return (
        render([Sitting(HeadBuilder(person).on(0), STUDIO, draw_outfit(rng))], posing(), size, rng)[
            0
        ]
        / 255
    )


def with_feature(name, value):
    return replace(SOMEBODY, age=50, features=dict.fromkeys(FEATURES, 0.0) | {name: value})


@pytest.mark.parametrize("feature", FEATURES)
def test_every_named_feature_changes_the_face(feature):
    low, high = (portrait(with_feature(feature, value)) for value in (-2.5, 2.5))
    assert (abs(low - high).max(axis=2) > 0.02).sum() >= 8


def test_eye_colour_changes_the_eyes_and_nothing_else():
    low, high = (portrait(with_feature("eye_colour", value)) for value in (-2, 2))
    rows, columns = np.nonzero(abs(low - high).max(axis=2))
    assert abs((columns + 1j * rows)[:, None] - 96 * TEMPLATE[:2]).min(axis=1).max() < 7


def test_every_haircut_beards_and_glasses_show():
    looks = [{"hair": style} for style in HairStyle.__args__]
    looks += [{"glasses": True}, {"beard": "full"}, {"beard": "moustache"}]
    pictures = np.array([portrait(replace(SOMEBODY, **look), 48) for look in looks])
    changed = (abs(pictures[:, None] - pictures).max(axis=4) > 0.05).sum(axis=(2, 3))
    assert changed[np.triu_indices(len(looks), 1)].min() > 10


def test_a_frontal_face_lands_on_the_arcface_template():
    head = HeadBuilder(SOMEBODY).on(0)
    (camera,) = cameras(head, posing(), np.eye(3)[None], np.zeros((1, 3, 5)), 112, 1)
    x, y, depth = camera @ np.vstack([head.vertices[:3, mesh.base_head().landmarks], np.ones(5)])
    assert abs((x + 1j * y) / depth + (0.5 + 0.5j) - 112 * TEMPLATE).max() < 5


def test_the_nearer_triangle_wins_and_a_square_has_no_crack():
    square = [[1, 1, 0], [1, 6, 0], [6, 6, 0], [6, 1, 0]]
    screen = np.float32([*square, [0, 0, 1], [0, 3, 1], [3, 0, 1]]).T.copy()
    pixels = draw_bald(screen, np.int32([[4, 5, 6], [0, 1, 2], [0, 2, 3]]), 8)
    assert pixels[1:7, 1:7].all()
    assert not pixels[7].any()
    assert (pixels[1, 1] & TRIANGLE_MASK, pixels[5, 2] & TRIANGLE_MASK) == (0, 1)


@given(arrays(np.int8, (2, 3), elements=integers(-20, 60)))
def test_a_triangle_covers_the_pixels_inside_it_wherever_it_lies(corners):
    x, y = corners + np.float32([[0.31], [0.47]])
    screen, (rows, columns) = np.float32([x, y, 0 * x]), np.indices((40, 40))
    sides = [
        (x[k - 1] - x[k]) * (rows - y[k]) - (y[k - 1] - y[k]) * (columns - x[k]) for k in range(3)
    ]
    depth = np.maximum(np.min(sides, axis=0), -np.max(sides, axis=0))
    covered = draw_bald(screen, np.int32([[0, 1, 2], [0, 2, 1]]), 40) > 0
    assert covered[depth > 0].all()
    assert not covered[depth < -1].any()


def test_lives_share_test_frames_only_where_they_would_have_made_the_same(family):
    def frames(*overrides):
        return born(family(*overrides)).faces.test("mum", 2)

    assert frames() is frames("brain.learning=naive")
    for other in ("seed=1", "faces.spread.all=2", "people.mum.age=50", "people.mum.look.mask=true"):
        assert not np.array_equal(frames(), frames(other)), other
    with pytest.raises(ValueError, match="read-only"):
        frames()[0] = 0


def test_kin_resemble_each_other_by_their_relatedness():
    scenario = sim.load("headcam").base
    casts = [cast_people(scenario, Stream((0, repeat))) for repeat in range(60)]

    def likeness(a, b):
        scores = [[list(cast[name].features.values()) for cast in casts] for name in (a, b)]
        return np.corrcoef(np.reshape(scores, (2, -1)))[0, 1]

    expected = {
        ("mum", "sister"): 0.5,
        ("mum", "aunt"): 0.5,
        ("grandma", "aunt"): 0.5,
        ("grandma", "sister"): 0.25,
        ("mum", "dad"): 0,
        ("neighbour", "sitter"): 0,
    }
    assert {pair: likeness(*pair) for pair in expected} == pytest.approx(expected, abs=0.06)


def test_what_a_scenario_says_of_a_person_is_kept_and_children_mix_their_parents_ancestry():
    mum = "people.mum={ancestry: asian, features: {nose_size: 2}, look: {hair: bob, glasses: true}}"
    cast = cast_people(sim.load("headcam", [mum]).base, Stream((0, 0)))
    assert (cast["mum"].features["nose_size"], cast["mum"].hair, cast["mum"].glasses) == (
        2,
        "bob",
        True,
    )
    assert cast["grandma"].ancestry.tolist() == [0, 1, 0]
    assert cast["sister"].ancestry.tolist() == [0, 0.5, 0.5]


def test_adding_a_relative_changes_nobody_elses_face(family):
    before, after = (
        cast_people(family(*more), Stream((0, 0))) for more in ([], ["people.uncle.sibling_of=mum"])
    )
    for name, person in before.items():
        assert after[name].features == pytest.approx(person.features)
