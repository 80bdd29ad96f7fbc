"""From a head camera's dated recordings to a life of those very tracks."""

import csv
import io
import shutil
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from conftest import born, grown, in_browser, last, needs, photos, unpacked
from filming import film, wall
from PIL import Image
from test_prepare import YUNET, prepare

import sim
from sim.cli import main
from sim.faces.photos.images import UNSORTED, central_square, files_under, open_picture
from sim.prepare import tracks
from sim.prepare.detector import Detector
from sim.prepare.recordings import date_in

PEOPLE = {"mum": "person10", "dad": "person12", "gran": "person14"}  # none was tuned on
# Each recording's series, its turns, and who follows whom. None is a pan away.
RECORDINGS = {
    "2026-03-02_0900.mp4": (1, (-45, -30, -15, 0), ["mum", "dad", None, "gran", "mum"]),
    "2026-03-02_1500.mp4": (1, (0, 15, 30, 45), ["gran", "mum"]),
    "2026-03-04/a.m2ts": (1, (45, 30, 15, 0), ["dad", None, "mum", "gran"]),
    "VID_20260307_101500.mp4": (2, (-30, -15, 0, 15), ["dad", "gran", "mum"]),
}
LIFE = """\
schedule: {file: out/tracks.csv, birth: 2026-03-01}
faces: {photos: out, size: 24}
brain: {embedder: {width: 8, updates: 2, batch: 12}, autoencoder: {updates: 2, batch: 8}}
probes: {recognition: {}, headcam: {}}
"""
NAME_ALL = """<script>
const typed = %s;
facts.cards.forEach(({row}, index) => {
  document.querySelectorAll("#cards button")[index].click();
  who.value = typed[row];
  form.requestSubmit();
});
const bold = document.querySelectorAll("#known b").length;
document.title = encodeURIComponent(JSON.stringify([table(), count.textContent, bold]));
</script>"""


def needs_footage(test):
    return needs(YUNET)(needs("pointing04.tar.gz")(test))


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """The folder with raw/ and out/, and whom each frame of each recording shows."""
    place, truth = tmp_path_factory.mktemp("footage"), {}
    frames = unpacked("pointing04", place) / "frames"
    for name, (series, pans, order) in RECORDINGS.items():
        shots = [(who, f"series{series}/tilt+0_pan{pan:+}.jpg") for who in order for pan in pans]
        pictures = [
            open_picture(frames / PEOPLE[who] / file) if who else wall((384, 288))
            for who, file in shots
        ]
        # The camera sits askew in one recording.
        film(place / "raw" / name, [p.rotate(100 * name.endswith("ts")) for p in pictures])
        truth[name] = [who for who, _ in shots]
    film(place / "raw/asleep.mp4", [wall((384, 288))] * 10, creation_time="2026-03-04T20:00:00Z")
    assert prepare(place / "raw", place / "out", "--headcam") == 0
    return place, truth


def shown_in_tracks(place, truth):
    table = pd.read_csv(place / "out/tracks.csv").dropna(subset="track")
    return [
        {
            truth[row.recording][int(f.stem[6:])]
            for f in files_under(place / "out/tracks" / row.track)
        }
        for row in table.itertuples()
    ]


@needs_footage
def test_no_track_holds_two_people_and_the_times_are_real(footage):
    place, truth = footage
    table, shown = pd.read_csv(place / "out/tracks.csv"), shown_in_tracks(*footage)
    assert all(len(own) == 1 and None not in own for own in shown)
    visits = sum(bool(who) for *_, order in RECORDINGS.values() for who in order)
    assert visits <= len(shown) <= 1.5 * visits
    seconds = (table["offset (s)"] - table["onset (s)"]).groupby(table["recording"]).sum()
    expected = {name: sum(map(bool, own)) / 5 for name, own in truth.items()} | {"asleep.mp4": 0}
    assert seconds.to_dict() == pytest.approx(expected)
    assert table["date"].str[8:13].unique().tolist() == [
        "02 09",
        "02 15",
        "04 00",
        "04 20",
        "07 10",
    ]


@needs_footage
@pytest.mark.usefixtures("in_one_process")
def test_named_tracks_are_lived_and_reported_taught_and_untaught(footage, tmp_path):
    place, names = footage[0], [own.pop() for own in shown_in_tracks(*footage)]
    out = shutil.copytree(place / "out", tmp_path / "out", copy_function=shutil.copy)
    table = pd.read_csv(out / "tracks.csv")
    table.loc[table["track"].notna(), "person"] = names
    table.to_csv(out / "tracks.csv", index=False)
    (tmp_path / "life.yaml").write_text(LIFE + "arms: {a: {}, b: {brain.labels: encounter}}")
    test = "schedule.test=VID_20260307_101500.mp4"
    results = sim.run(sim.load(tmp_path / "life.yaml", [test]), tmp_path / "study", quiet=True)
    lived = table[table["track"].notna() & (table["date"] < "2026-03-07")]
    for _, met in results.encounters.groupby("arm"):
        assert (
            met[["person", "frames"]].values.tolist() == lived[["person", "frames"]].values.tolist()
        )
        assert 60 * met["face_minutes"].sum() == pytest.approx(7.2)
    assert results.measure("recognition")["n"].tolist() == [12, 12]
    assert results.measure("headcam")["value"].tolist() == pytest.approx([60 * 7.2 / 10.8] * 2)
    assert "whole recordings held out" in (results.folder / "report.html").read_text("utf-8")


@needs_footage
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_saves_the_table_with_the_names_that_were_typed(footage):
    out = footage[0] / "out"
    before = list(csv.reader(io.StringIO((out / "tracks.csv").read_text("utf-8-sig"))))
    names = [f'<b>"Zoë", {row}' for row in range(len(before))]
    text, count, bold = in_browser(out / "name-tracks.html", NAME_ALL % names)
    saved = list(csv.reader(io.StringIO(text.lstrip("\ufeff"))))
    assert saved == [
        [*row[:-1], row[-1] or name] for row, name in zip(before, ["", *names], strict=False)
    ]
    assert count.startswith(f"{len(before) - 2} of {len(before) - 2} named") and not bold


@needs_footage
@pytest.mark.parametrize("options", [["--headcam"], []])
def test_a_stopped_command_carries_on_to_the_same_files(footage, tmp_path, monkeypatch, options):
    raw, looks, faces = footage[0] / "raw/2026-03-02_0900.mp4", [], Detector.faces

    def stopping(*given, **more):
        looks.append(None)
        if len(looks) in (7, 15):
            raise KeyboardInterrupt
        return faces(*given, **more)

    def contents(folder):
        return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}

    assert prepare(raw, tmp_path / "whole", *options) == 0
    monkeypatch.setattr(tracks, "SAVE_EVERY", -1)
    monkeypatch.setattr(Detector, "faces", stopping)
    assert prepare(raw, tmp_path / "out", *options) == 130
    assert prepare(raw, tmp_path / "out", *options, "--rate", "2") == 2
    assert [prepare(raw, tmp_path / "out", *options) for _ in range(2)] == [130, 0]
    assert len(looks) == 20 + 2
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


@needs_footage
def test_somebody_who_appears_after_a_pan_is_not_filed_as_the_first(footage, tmp_path):
    name = "2026-03-04/a.m2ts"
    assert prepare(footage[0] / "raw" / name, tmp_path) == 0
    filed, unsorted = (
        {footage[1][name][int(file.stem[6:])] for file in (tmp_path / own).rglob("*.png")}
        for own in ("a", UNSORTED)
    )
    assert (filed, unsorted - {"dad"}) == ({"dad"}, {"mum", "gran"})


@needs(YUNET)
def test_a_recording_without_a_date_is_refused_before_any_work(tmp_path, capsys):
    film(tmp_path / "raw/GX010042.mp4", [wall((64, 64))])
    assert prepare(tmp_path / "raw", tmp_path / "out", "--headcam") == 2
    assert "no date: GX010042.mp4" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("2026-01-01/VID_20260314_101500.mp4", datetime(2026, 3, 14, 10, 15)),
        ("2026/03/14/a.mp4", datetime(2026, 3, 14)),
        ("2026-03-14 10.15.07.mov", datetime(2026, 3, 14, 10, 15, 7)),
        ("20260314_9999.mp4", datetime(2026, 3, 14)),
        ("03-04-2026.mp4", None),
    ],
)
def test_a_date_is_read_from_a_name_only_if_the_year_comes_first(name, date):
    assert date_in(name) == date


# Day, recording and person. Gran is met once, and the nurse is only in the recording for tests.
TRACKS = [(2, "a", "mum"), (2, "a", ""), (2, "a", "dad"), (2, "a", "mum"), (2, "a", "no face")]
TRACKS += [(3, "b", "gran"), (3, "b", "dad"), (3, "c", "mum")]
TRACKS += [(5, "d", "dad"), (5, "d", "nurse"), (5, "d", ""), (5, "d", "mum")]


@pytest.fixture
def life(write, tmp_path):
    """A scenario on made-up tracks, with overrides."""
    photos(tmp_path / "out/tracks", {f"t{number}": 3 for number in range(len(TRACKS))})
    rows = [
        f"t{n},{recording},2026-03-0{day},3600,{10 * n},{10 * n + 6},0.2,0.5,{who}\n"
        for n, (day, recording, who) in enumerate(TRACKS)
    ]
    header = "track,recording,date,length (s),onset (s),offset (s),size,frontal,person\n"
    write(header + "".join(rows[::-1]), "out/tracks.csv")
    return lambda *overrides: sim.load(write(LIFE), overrides)


@pytest.mark.parametrize("labels", ["identity", "encounter"])
def test_the_brain_gets_those_very_frames_in_their_order(life, tmp_path, labels):
    one, given = born(life("schedule.test=d", f"brain.labels={labels}").scenario()), []
    one.brain.see = given.append
    while one.world.running:
        one.live_a_day()
    numbers = [0, 2, 3, 5, 6, 7] if labels == "identity" else [0, 1, 2, 3, 5, 6, 7]
    files = (files_under(tmp_path / f"out/tracks/t{number}") for number in numbers)
    expected = [[central_square(Image.open(file), 24) for file in own] for own in files]
    assert np.array_equal([track.frames for track in given], expected)
    assert [track.minutes for track in given] == pytest.approx([0.1] * len(numbers))
    assert {track.person for track in given} == ({None} if labels == "encounter" else {*PEOPLE})


def test_headcam_describes_the_tracks_and_only_those_with_a_test_are_tested(life):
    one = grown(life("schedule.test=d").scenario())
    found = {key: value for (key, person), value in last(one, "headcam").items() if not person}
    assert found == pytest.approx(
        {"": 0.7 / 3, "people": 3, "top_three": 6 / 7, "unnamed": 1 / 7}
        | {"track_seconds": 6, "size": 0.2, "frontal": 0.5}
    )
    assert {person for _, person in last(one)} == {"", "mum", "dad"}
    assert last(one)["chance", ""] == pytest.approx(1 / 3)


def test_a_days_recordings_are_held_out_together_and_never_lived(life):
    found = set()
    for seed in range(6):
        one = grown(life(f"seed={seed}").scenario())
        found.add(held := "".join(sorted(one.scenario.design.held_out)))
        assert {met.place for met in one.world.encounters} == set("abcd") - set(held)
        seen = {f.tobytes() for m in one.world.encounters for f in one.world.infant.frames_of(m)}
        assert seen.isdisjoint(f.tobytes() for p in one.lab.tested for f in one.lab.test(p, None))
    assert len(found) > 1 and all(("b" in held) == ("c" in held) for held in found)


@pytest.mark.usefixtures("in_one_process")
@pytest.mark.parametrize("is_named", [True, False])
def test_every_probe_and_page_copes_with_tracks(life, every_probe, tmp_path, is_named):
    table, overrides = tmp_path / "out/tracks.csv", ["brain.labels=encounter"]
    if not is_named:
        pd.read_csv(table).assign(person="").to_csv(table, index=False)
        with pytest.raises(sim.UserError, match="no track is named"):
            life()
    left_out = {"matching", "sorting"} | (set() if is_named else {"preference"})
    overrides += [own for kind, own in every_probe.items() if kind not in left_out]
    overrides += ["schedule.test=d", "faces.show_photos=true", "vision.acuity=growing"]
    results = sim.run(life(*overrides), tmp_path / "study", quiet=True)
    assert len(results.measure("verification")) == 1
    assert len(results.measure("recognition")) == is_named
    page = str(tmp_path / "p.html")
    assert main(["preview", str(tmp_path / "life.yaml"), "--out", page, "--set", *overrides]) == 0


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("schedule.test=e", "no recording 'e'"),
        ("schedule.test=[a, b, c, d]", "no track is left"),
        ("faces.size=16", "missing or empty: t3"),
    ],
)
def test_tracks_that_cannot_be_lived_get_a_message(life, tmp_path, override, words):
    shutil.rmtree(tmp_path / "out/tracks/t3")
    with pytest.raises(sim.UserError, match=words):
        born(life(override).scenario())
