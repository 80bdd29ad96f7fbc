"""Where the infant looks, and how people answer."""

import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest
from conftest import born, command, grown, lived, photos, simulate, wait_for
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.cli import main
from sim.faces.track import TEST_VIEW, film
from sim.settings.features import EXPRESSIONS
from sim.world.agents import INFANT
from sim.world.gaze import divided, fixated
from sim.world.responses import tie_after

TOGETHER = ("events=null", "routines.evenings.hours=4", "routines.home.hours=6")
FEEDBACK = (
    *("attention={faces: 0.8, eyes: 0.7, prefers: novel}", "sleep={naps: 2, replay: 0.4}"),
    *("people.mum.responsiveness=1", "people.dad.responsiveness=0.5"),
    "brain.embedder.updates=null",
)
shares = st.floats(0, 1)


def table(world):
    return pd.DataFrame(
        {"distance": met.view.distance, "expression": met.view.expression} | vars(met)
        for met in world.encounters
    )


def test_by_default_all_is_taken_and_arms_share_one_life(family):
    others = ["brain.learning=naive", "brain.labels=encounter", "sleep={naps: 3, effort: 0.5}"]
    worlds = [grown(family(own, "probes={}")).world for own in others]
    assert all(world.encounters == lived(family()).encounters for world in worlds)
    assert all(met.face_minutes == met.offered_minutes for met in worlds[0].encounters)


def test_the_infant_takes_its_share_by_age_and_for_the_length_of_an_event(family):
    change = "events.ill={at: 5, for: 2, attention: {faces: 10%}}"
    usual, own = (
        table(lived(family(*more))) for more in ([], ["attention.faces=[[0, 1], [4, 0]]", change])
    )
    assert own["offered_minutes"].equals(usual["face_minutes"])
    taken = (own["face_minutes"] / own["offered_minutes"]).groupby(own["day"]).mean()
    assert taken.tolist() == pytest.approx([1, 0.75, 0.5, 0.25, 0, 0.1, 0.1, 0])
    assert own["frames"].sum() == pytest.approx(0.5 * own["face_minutes"].sum(), abs=4)


@pytest.mark.usefixtures("in_one_process")
@pytest.mark.parametrize("labels", ["identity", "encounter"])
def test_an_infant_who_never_looks_is_run_and_reported(write, tmp_path, every_probe, labels):
    words = ["--set", "attention.faces=0", f"brain.labels={labels}", *every_probe.values()]
    assert main([str(write()), "--out", str(tmp_path / "out"), *words]) == 0
    results = sim.open_study(tmp_path / "out")
    assert results.runs[["frames", "updates"]].to_numpy().tolist() == [[0, 0]]
    assert results.results["value"].notna().all()
    assert main(["preview", str(write()), "--out", str(tmp_path / "p.html"), *words]) == 0


@pytest.mark.parametrize("size", [32, 96])
def test_detail_falls_off_from_the_eyes_or_from_the_mouth(size):
    stripes = 128 + 60 * np.cos(2 * np.pi * 10 * (np.arange(size) + 0.5) / size)
    frames = np.broadcast_to(stripes[:, None], (2, size, size, 3)).astype(np.uint8)
    middle = fixated(frames, np.array([True, False]))[:, :, size * 2 // 5 : size * 3 // 5]
    left = middle.std(axis=(2, 3)) / stripes.std()
    top, eyes, mouth = left[:, [0, int(0.47 * size), int(0.83 * size)]].T
    assert min(eyes[0], mouth[1]) > 0.85 and max(eyes[1], mouth[0], *top) < 0.3


def test_eyes_is_the_share_of_frames_fixated_there(family):
    def frames(eyes):
        life = born(family(f"attention.eyes={eyes}", "camera.frames_per_minute=2"))
        life.world.run_model()
        return np.vstack([life.world.infant.frames_of(met) for met in life.world.encounters])

    on_eyes, on_mouth, mixed = map(frames, (1, 0, 0.25))
    like = [(mixed == own).all(axis=(1, 2, 3)) for own in (on_eyes, on_mouth)]
    assert (like[0] ^ like[1]).all() and like[0].mean() == pytest.approx(0.25, abs=0.05)


def test_comparing_a_fixating_infant_with_one_who_sees_evenly_gets_a_note(write):
    arms = "arms={usual: {}, mouth: {attention.eyes: 0}}"
    assert "whole face evenly" in sim.load(write(), [arms]).remarks[0]
    assert sim.load(write(), [arms, "arms.usual.attention.eyes=0.8"]).remarks == []


@given(st.lists(st.tuples(st.floats(0.1, 60), st.floats(0.1, 1e4)), min_size=2, max_size=6))
def test_a_preference_divides_the_same_face_time(people):
    minutes, familiar = np.transpose(people)
    for prefers, favourite in (("familiar", familiar.argmax()), ("novel", familiar.argmin())):
        own = divided(minutes, familiar, prefers)
        assert own.sum() == pytest.approx(minutes.sum())
        assert own[favourite] >= minutes[favourite] - 1e-9


def test_its_own_brain_turns_the_infant_to_the_familiar_or_the_novel(family, precision):
    def dads_share(prefers, repeat):
        brain = "brain={learning: naive, embedder: {width: 16, updates: 6, learning_rate: 0.005}}"
        scenario = family(*TOGETHER, brain, f"attention.prefers={prefers}", precision, "probes={}")
        met, even = table(grown(scenario, repeat).world), table(lived(scenario, repeat))
        assert met["face_minutes"].sum() == pytest.approx(even["face_minutes"].sum())
        late = (met["person"] == "dad") & (met["day"] > 4)
        return met.loc[late, "face_minutes"].sum() / even.loc[late, "face_minutes"].sum()

    familiar, novel = (np.mean([dads_share(p, n) for n in range(4)]) for p in ("familiar", "novel"))
    assert familiar < 0.9 < 1.1 < novel


@given(shares, shares, shares)
def test_a_tie_stays_in_bounds_and_follows_being_looked_at(tie, responsiveness, looked_at):
    assert 0 <= tie_after(tie, responsiveness, looked_at) <= 1
    assert tie_after(tie, responsiveness, 0) <= tie_after(tie, responsiveness, looked_at)
    assert tie_after(0.5, 0, looked_at) == tie_after(0.5, responsiveness, 0.5) == 0.5


@pytest.mark.parametrize(
    ("attention", "looked_at"), [("{faces: 1}", 1), ("{faces: 0.2}", 0.2), ("{eyes: 0.1}", 0.1)]
)
def test_a_responsive_person_gives_more_when_looked_at_and_less_when_not(
    family, attention, looked_at
):
    life = ("duration=90", f"attention={attention}")
    world = lived(family(*life, "people.mum.responsiveness=0.8"))
    own, usual = table(world), table(lived(family(*life)))
    tie, late = 0.5 + 0.8 * (looked_at - 0.5), (own["person"] == "mum") & (own["day"] > 80)
    assert world.network.edges[INFANT, "mum"]["strength"] == pytest.approx(tie, abs=0.001)
    for column, factor in {"offered_minutes": 2 * tie, "expression": 2 * tie}.items():
        assert (own[column] / usual[column])[late].to_numpy() == pytest.approx(factor, abs=0.002)
    assert (own["distance"] / usual["distance"])[late].mean() == pytest.approx(1.5 - tie, abs=0.01)
    others = own["person"] != "mum"
    assert own["offered_minutes"][others].equals(usual["offered_minutes"][others])


def test_nobody_offers_more_than_there_is_time_for(family):
    keen = [f"people.{name}.responsiveness=1" for name in ("mum", "dad")]
    met = table(lived(family(*keen, "duration=40", "routines.evenings.face_share=90%")))
    evenings = met[[occasion.key[3] == "evenings" for occasion in met["occasion"]]]
    assert evenings.groupby("day")["offered_minutes"].sum().max() == pytest.approx(60)


def test_an_event_changes_somebodys_answers_for_a_while(family):
    event = "{at: 30, for: 40, changes: mum, responsiveness: 0, view: {expression: flat}}"
    world = lived(family("duration=110", "people.mum.responsiveness=1", f"events.low={event}"))
    mum = table(world).query("person == 'mum'").groupby("day")[["tie", "expression"]].mean()
    assert mum["tie"][[0, 30, 70, 109]].tolist() == pytest.approx([0.5, 1, 0.5, 1], abs=0.03)
    assert mum.index[mum["expression"] == 0].tolist() == [*range(30, 70)]


def test_a_flat_face_only_blinks_and_a_lively_one_moves_further(family):
    flat, usual, lively = (
        film(replace(TEST_VIEW, expression=own), 200, np.random.default_rng(0)) for own in (0, 1, 2)
    )
    assert np.flatnonzero(flat.expression.any(axis=0)).tolist() == [EXPRESSIONS.index("blink")]
    assert lively.expression.sum() > 1.3 * usual.expression.sum() and lively.expression.max() == 1
    assert np.array_equal(flat.angles, lively.angles)
    life = grown(family("routines.visits.view.expression=[[0, flat], [2, Lively]]"))
    assert table(life.world).query("person == 'gran'")["expression"].tolist() == [0, 2]


def test_a_recorded_schedule_is_taken_in_part_too(family, write):
    file = write("day,person,minutes\n0,mum,40\n0,dad,8\n", "days.csv")
    life = ("routines=null", "events=null", "duration=1", f"schedule.file={file}")
    met = table(lived(family(*life, "attention.faces=0.5")))
    taken = met.set_index("person")[["offered_minutes", "face_minutes", "frames"]]
    assert taken.loc[["mum", "dad"]].to_numpy().tolist() == [[40, 20, 10], [8, 4, 2]]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("attention.faces=50", "a number from 0 to 1"),
        ("attention.faces=true", "a number from 0 to 1"),
        ("attention.faces=.nan", "a number from 0 to 1"),
        ("attention.eyes=[[2 months, 1], [1 month, 0]]", "in order of age"),
        ("attention.eyes=[0.2, 0.8]", r"\[age, value\] pairs"),
        ("attention.prefers=familar", "Did you mean 'familiar'"),
        ("sleep.naps=-1", "from 0 to 12"),
        ("routines.home.view.expression=sad", "flat, usual, lively, a number"),
        ("events.low={at: 1, responsiveness: 0}", "needs both who and what"),
        ("events.low={at: 1, sleep: {}}", "needs one of naps, effort, replay"),
        ("events.low={at: 1, sleep: {nap: 2}}", "Did you mean 'naps'"),
    ],
)
def test_a_wrong_value_is_named(family, change, words):
    with pytest.raises(sim.UserError, match=words):
        family(change)


def test_photos_refuse_another_expression(family, tmp_path):
    root = photos(tmp_path / "people", dict.fromkeys("abc", 3))
    with pytest.raises(sim.UserError, match="expression: photos have their own"):
        family(f"faces.photos={root}", "routines.home.view.expression=flat")


def test_preview_says_what_needs_a_brain(write, tmp_path, capsys):
    page = tmp_path / "preview.html"
    for more, is_said in ((FEEDBACK[1:], False), (FEEDBACK, True)):
        assert main(["preview", str(write()), "--out", str(page), "--set", *more]) == 0
        for text in (capsys.readouterr().out, page.read_text("utf-8")):
            assert ("cannot show whom the infant prefers" in text) == is_said
            assert "minutes offered" in text


def test_with_feedback_a_killed_run_resumes_to_the_same_tables(write, tmp_path):
    spell = "events.low={at: 3, for: 9, changes: mum, responsiveness: 0, attention: {eyes: 0.1}}"
    words = [write(), "--checkpoint-every", 0, "--set", *FEEDBACK, spell, "duration=40", "--out"]
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    assert simulate(*words, whole).returncode == 0
    process = psutil.Popen(command(*words, killed), stderr=subprocess.DEVNULL)
    wait_for(lambda: days_lived(killed) >= 6)
    for own in [process, *process.children(recursive=True)]:
        own.kill()
    process.wait()
    assert simulate(*words, killed).returncode == 0
    results = sim.open_study(killed)
    assert results.runs["resumes"].tolist() == [1]
    for name in ("results", "encounters", "people"):
        assert (killed / f"{name}.csv").read_bytes() == (whole / f"{name}.csv").read_bytes()
    assert (results.encounters["face_minutes"] < results.encounters["offered_minutes"]).all()
    page = (killed / "report.html").read_text("utf-8")
    assert "From day 3 to 11, the share of the infant" in page
    assert "The responsiveness of dad was 0.5." in page


def days_lived(folder):
    return max((float(file.read_text() or 0) for file in folder.rglob("progress")), default=0)
