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


def grating(cycles, size=48, contrast=1.0, angle=0.0, phase=0.0):
    line = (np.arange(size) + 0.5) / size
    along = np.cos(angle) * line + np.sin(angle) * line[:, None]
    wave = 127.5 * (1 + contrast * np.cos(2 * np.pi * cycles * along + phase))
    return np.broadcast_to(wave.round()[..., None], (1, size, size, 3)).astype(np.uint8)


def left_of(frames, sight, degrees):
    """The share of their contrast that is seen, where they are so many degrees wide."""
    return sight.see(frames, 0.1 / np.tan(np.radians(degrees / 2))).std() / frames.std()


def test_acuity_follows_the_published_norms():
    fitted = [typical_acuity(months * MONTH) for months in NORMS]
    assert fitted == pytest.approx(list(NORMS.values()), rel=0.08)


@given(st.integers(0, 365), st.sampled_from([48, 96]), st.floats(0, np.pi), st.floats(0, np.pi))
def test_a_grating_is_seen_below_the_acuity_of_the_age_and_not_above(day, size, angle, phase):
    sight, limit = Sight(typical_acuity(day)), size / 3  # in cycles across the frame
    distance, seen = 0.1 / np.tan(np.radians(limit / sight.acuity / 2)), []
    for frames in (grating(share * limit, size, 1, angle, phase) for share in (0.7, 1.3)):
        shown, left = ((own - own.mean()).ravel() for own in (frames, sight.see(frames, distance)))
        seen.append(shown @ left / (shown @ shown))
    assert seen[0] > 0.3 and seen[1] < 0.01


@pytest.mark.parametrize("day", [0, 30, 91])
def test_a_staircase_of_gratings_finds_the_acuity(day):
    sight, degrees = Sight(typical_acuity(day)), 40 / typical_acuity(day)
    seen = [n for n in range(1, 60) if left_of(grating(n, 128), sight, degrees) > 0]
    assert seen == [*range(1, 40)]


def test_a_faint_pattern_is_lost_for_good_and_an_older_infant_sees_it():
    faint, strong = grating(4, contrast=0.1), grating(4, contrast=0.5)
    newborn, older = Sight(typical_acuity(0)), Sight(typical_acuity(91))
    assert left_of(faint, newborn, 25) == 0
    assert min(left_of(strong, newborn, 25), left_of(faint, older, 25)) > 0.5
    # Nor does it come through on top of a coarse pattern that is seen.
    coarse = grating(1, contrast=0.6)
    both = (coarse + (faint - 127.5)).round().astype(np.uint8)
    assert abs(newborn.see(both, 0.45).astype(int) - newborn.see(coarse, 0.45)).max() <= 1


@given(st.floats(0.5, 15), st.floats(0.3, 1.5), st.integers(1, 20))
def test_sensitivity_falls_with_distance_and_with_fineness(acuity, distance, cycles):
    def seen(acuity=acuity, distance=distance, cycles=cycles):
        return Sight(acuity).sensitivity(np.array([cycles]), distance).item()

    assert max(seen(acuity / 2), seen(distance=2 * distance), seen(cycles=cycles + 1)) <= seen()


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
