"""What the infant sees: acuity, colour, deprivation, and people whose look changes."""

import numpy as np
import pytest
from conftest import born, grown, last, lived, photos
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.settings.units import MONTH
from sim.world.sight import CLEAR, Sight, sight_at, typical_acuity

NORMS = {0.5: 0.66, 2: 2.02, 4: 5.48, 6: 7.44, 8: 9.81, 12: 11.08, 24: 14.64}


def grating(cycles, size=48):
    wave = 128 + 100 * np.cos(2 * np.pi * cycles * (np.arange(size) + 0.5) / size)
    return np.broadcast_to(wave.round()[:, None], (1, size, size, 3)).astype(np.uint8)


def contrast(frames):
    return frames.std() / grating(1).std()


def test_acuity_follows_the_published_norms():
    fitted = [typical_acuity(months * MONTH) for months in NORMS]
    assert fitted == pytest.approx(list(NORMS.values()), rel=0.08)


def test_a_grating_at_the_acuity_limit_is_at_threshold_at_any_image_size():
    distance = 0.1 / np.tan(np.radians(10))  # a frame is then 20 degrees wide
    for size in (32, 96):
        limit, half = (contrast(Sight(0.5).see(grating(c, size), distance)) for c in (10, 5))
        assert (limit, half) == pytest.approx((1 / 50, 50**-0.5), abs=0.005)  # half a grey level


@given(st.floats(0.5, 15), st.floats(0.3, 1.5), st.integers(4, 20))
def test_blur_is_graded_and_grows_with_distance_and_with_fineness(acuity, distance, cycles):
    def seen(acuity=acuity, distance=distance, cycles=cycles):
        return Sight(acuity).gain(np.array([[cycles]]), distance).item()

    assert (
        0
        <= max(seen(acuity / 2), seen(distance=2 * distance), seen(cycles=cycles + 1))
        < seen()
        < 1
    )


def test_colour_is_an_option_and_clear_sight_changes_nothing(family):
    frames = born(family()).faces.test("mum", 2)
    assert sight_at(family(), 0).see(frames, 1) is frames
    pale = sight_at(family("vision.colour=growing"), 0).see(frames, 1)
    assert np.ptp(pale, axis=3).mean() == pytest.approx(
        0.1 * np.ptp(frames, axis=3).mean(), rel=0.15
    )
    assert sight_at(family("vision.colour=Growing"), 122) == CLEAR


def test_sight_returns_at_once_or_gradually(family):
    def acuities(deprivation):
        event = f"events.cataract={{at: 2, for: 98, deprivation: {deprivation}}}"
        scenario = family("duration=300", "vision.acuity=growing", event)
        return [sight_at(scenario, day).acuity for day in (1, 2, 99, 100, 130, 160)]

    typical = [typical_acuity(day) for day in (1, 100, 130, 160)]
    assert acuities("{}") == [typical[0], 0.05, 0.05, *typical[1:]]
    newborn = typical_acuity(0)
    assert acuities("{recovery: 60}")[3:] == pytest.approx(
        [newborn, (newborn * typical[2]) ** 0.5, typical[3]]
    )


def test_the_brain_gets_only_what_the_eyes_leave(family):
    def detail(*overrides):
        life = grown(family("brain.learning=batch", "duration=2", "events=null", *overrides))
        return abs(np.diff(life.brain.learning.frames[0][:8].numpy().astype(int), axis=1)).mean()

    assert detail("events.dark={at: 0, deprivation: {}}") < 0.3 * detail("vision.acuity=growing")
    assert detail("vision.acuity=growing") < 0.7 * detail()


def test_a_probe_and_its_floors_use_present_or_clear_sight(family):
    pairs = "type: verification, people: 8, frames: 4, at: 1"
    sights = {"now": "present", "clear": "clear", "dim": 0.2}
    probes = [f"probes.{name}={{{pairs}, vision: {sight}}}" for name, sight in sights.items()]
    life = grown(family(*probes, "vision.acuity=[[1, 0.2], [8, 30]]"))
    pixels = {(r[2], r[0]): r[5] for r in life.rows if r[3] == "auc/pixels"}
    assert pixels["now", 1] == pixels["dim", 1] == pixels["dim", 8] != pixels["clear", 1]
    assert pixels["now", 8] == pixels["clear", 8] == pixels["clear", 1]


def test_a_look_changes_on_its_day_in_life_and_in_tests(family):
    shaven = (
        "people.dad.look.beard=none",
        "probes.old={type: recognition, frames: 6, look: {beard: none}}",
    )
    change = "events.beard={at: 3, for: 5, changes: dad, look: {beard: full}}"
    same, bearded = grown(family(*shaven)), grown(family(*shaven, change))
    changed = [
        (a.person, a.day)
        for a, b in zip(same.world.encounters, bearded.world.encounters, strict=True)
        if not np.array_equal(same.world.infant.frames_of(a), bearded.world.infant.frames_of(b))
    ]
    assert changed == [("dad", day) for day in range(3, 8)]
    assert not np.array_equal(bearded.lab.test("dad", 6), same.lab.test("dad", 6))
    shave = bearded.scenario.probes["old"].look
    bearded.lab.showing.look = shave
    assert np.array_equal(bearded.lab.test("dad", 6), same.lab.test("dad", 6))
    assert last(same, "old") == last(same)
    assert not lived(family(change, "duration=9")).people["dad"].look.given


def test_photos_refuse_a_new_look_and_a_wrong_acuity_is_named(family, tmp_path):
    root = photos(tmp_path / "people", dict.fromkeys("abc", 3))
    with pytest.raises(sim.UserError, match="photos cannot be given"):
        family(f"faces.photos={root}", "events.cut={at: 1, changes: mum, look: {hair: bob}}")
    with pytest.raises(sim.UserError, match="must be clear, growing"):
        family("vision.acuity=blurry")


def test_a_deprivation_reaches_the_probes_only_once_a_day_of_it_has_been_lived(family):
    probe = "probes.verification={every: 1, people: 4, frames: 3}"
    lives = [
        grown(family(probe, *e)) for e in ([], ["events.dark={at: 3, for: 2, deprivation: {}}"])
    ]
    usual, deprived = ({r[0]: r[5] for r in life.rows if r[3] == "auc/pixels"} for life in lives)
    assert [day for day in usual if usual[day] != deprived[day]] == [4, 5]
    assert [r for r in lives[0].rows if r[0] <= 3] == [r for r in lives[1].rows if r[0] <= 3]
