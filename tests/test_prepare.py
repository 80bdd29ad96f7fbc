"""Turning raw photos and videos into crops."""

from dataclasses import replace
from fractions import Fraction

import cv2
import numpy as np
import pytest
from conftest import DATA, cut_short, needs, picture, unpacked
from filming import film, wall
from PIL import Image
from test_rendered import SOMEBODY

import sim
from sim.cli import main
from sim.faces.photos.align import TEMPLATE
from sim.faces.rendered.head import HeadBuilder
from sim.faces.rendered.renderer import Sitting, render
from sim.faces.rendered.scene import STUDIO, draw_outfit
from sim.faces.rendered.source import posing
from sim.prepare.detector import Detector, Face, aligned
from sim.prepare.following import BYSTANDER, NO_FACE, RIVALS, UNSURE, choose, doubts
from sim.prepare.tracks import Track, read_png
from sim.prepare.video import Position, Sampling, sampled_frames

YUNET = "yunet_n_dynamic.onnx"


def face(x, prominence):
    return Face(complex(x, 100), 100, np.zeros(5), prominence)


def test_a_photo_with_two_equal_faces_is_not_guessed():
    assert choose([face(0, 100), face(300, 40)]).centre.real == 0
    assert choose([face(0, 100), face(300, 90)]) == RIVALS
    assert choose([]) == NO_FACE


def test_a_track_is_the_persons_only_if_it_is_the_main_one_or_looks_like_it():
    spans = [(0, 10, 100), (3, 4, 15), (12, 30, 150), (40, 42, 20)]
    tracks = [Track(n, on, off, prominence=own) for n, (on, off, own) in enumerate(spans)]
    assert doubts(tracks, lambda _, other: other.number != 2) == ["", BYSTANDER, UNSURE, ""]
    tracks[1].prominence = 95
    assert set(doubts(tracks, lambda *_: True)) == {RIVALS}


@pytest.mark.parametrize("gain", [60, 900 * np.exp(0.4j)])
def test_landmarks_land_on_the_template_from_small_and_large_faces(gain):
    landmarks, photo = gain * TEMPLATE + (700 + 300j), np.zeros((1800, 1800, 3), np.uint8)
    rows, columns = np.mgrid[:1800, :1800] + 0.5
    photo[abs(columns + 1j * rows - landmarks[0]) < 0.06 * abs(gain)] = 255
    weight = aligned(photo, Face(0, 0, landmarks, 0), 112)[..., 0].astype(float)
    rows, columns = np.mgrid[:112, :112] + 0.5
    assert abs(np.average(columns + 1j * rows, weights=weight) - 112 * TEMPLATE[0]) < 1


@pytest.fixture(scope="module")
def head():
    rng = np.random.default_rng(0)
    sitting = Sitting(HeadBuilder(SOMEBODY).on(0), STUDIO, draw_outfit(rng))
    return Image.fromarray(render([sitting], posing(), 240, rng, 0.5)[0])


def prepare(source, out, *options):
    options += ("--rate", "5") * {"--rate", "--every"}.isdisjoint(
        options
    )  # that of the test videos
    return main(["prepare", str(source), str(out), "--detector", str(DATA / YUNET), *options])


def likeness(*files):
    crops = [np.asarray(Image.open(file))[32:96, 32:96].ravel() for file in files]
    return np.corrcoef(crops)[0, 1:].min()


@needs(YUNET)
def test_photos_and_a_video_become_crops_and_the_rest_is_listed(head, tmp_path, capsys):
    (raw := tmp_path / "raw/Zoë").mkdir(parents=True)
    exif = Image.Exif()
    exif[0x0112] = 6
    head.resize((3000, 3000)).rotate(90).save(raw / "phone.JPG", exif=exif)
    wall((200, 200)).save(raw / "wall.png")
    (raw / "broken.mp4").write_bytes(b"not a video")
    frames = [wall((400, 240)) for _ in range(12)]
    for number in set(range(12)) - {5}:
        frames[number].paste(head, (5 * number, 0))
    film(raw / "clip.avi", frames, 10, "mpeg4")

    assert prepare(raw.parent, tmp_path / "out", "--every", "1") == 0
    told, out = capsys.readouterr().out, tmp_path / "out/Zoë"
    assert all(part in told for part in ("Zoë: 12 written, 3 skipped", "wall.png", "broken.mp4"))
    kept = sorted((out / "clip.avi/track_0001").iterdir())
    assert [file.stem for file in kept] == [f"frame_{n:06d}" for n in range(12) if n != 5]
    assert likeness(out / "phone.JPG.png", kept[0]) > 0.8
    assert prepare(raw.parent, tmp_path / "out") == 2
    assert "not empty" in capsys.readouterr().err


@needs(YUNET)
def test_a_face_is_written_upright_and_unsqueezed_however_it_was_filmed(head, tmp_path):
    (raw := tmp_path / "Mrs. Ito").mkdir()
    for angle in (0, 40, 90, 135, 180, 270):
        head.rotate(angle, Image.Resampling.BICUBIC, True).save(raw / f"{angle}.png")
    film(raw / "sideways.m2ts", [head.rotate(90)] * 3)
    film(raw / "squeezed.mp4", [head.resize((160, 240))] * 3, aspect=Fraction(3, 2))
    assert prepare(raw, tmp_path / "out") == 0
    crops = sorted((tmp_path / "out/Mrs. Ito").rglob("*.png"))
    assert len(crops) == 12
    # A squeezed face would come out taller, with its eyes above their place and its mouth below.
    finder = Detector(DATA / YUNET)
    for crop in crops:
        (found,) = finder.faces(np.pad(read_png(crop), ((32, 32), (32, 32), (0, 0))), (192,))
        left, right, _, *mouth = found.landmarks
        assert abs(found.landmarks - (32 + 32j) - 128 * TEMPLATE)[:2].max() < 5
        assert abs(np.mean(mouth) - (left + right) / 2) < 1.3 * abs(right - left)


@needs(YUNET)
def test_the_detector_starts_where_opencv_has_its_logging_at_the_top(monkeypatch):
    levels = []
    monkeypatch.delattr(cv2.utils, "logging", raising=False)
    monkeypatch.setattr(cv2, "setLogLevel", levels.append, raising=False)
    assert Detector(DATA / YUNET).faces(np.zeros((64, 64, 3), np.uint8), (64,)) == []
    assert levels == [0]


@needs(YUNET)
def test_a_wider_search_finds_a_distant_face(head, tmp_path):
    (frame := wall((1920, 1080))).paste(head.resize((80, 80)), (900, 500))
    file = film(tmp_path / "far.mp4", [frame] * 2)
    assert prepare(file, tmp_path / "out", "--search", "960") == 0
    assert len(list((tmp_path / "out/far").rglob("*.png"))) == 2


def frames_and_position(file, sampling=(1000, None), at=None):
    at = at or Position()
    return [
        (at.number, round(at.time, 3)) for _ in sampled_frames(file, Sampling(*sampling), at)
    ], at


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.m2ts"])
def test_a_variable_frame_rate_and_longer_sound_are_no_damage(tmp_path, name):
    times = [0, 0.04, 0.08, 0.5, 0.54, 4, 4.04, 4.08]
    file = film(tmp_path / name, [picture(n, 64) for n in range(8)], 25, times=times, sound=9)
    frames, at = frames_and_position(file)
    assert (frames, at.damage) == (list(enumerate(times)), None)
    assert [time for _, time in frames_and_position(file, (5, None))[0]] == [0, 0.5, 4]


def test_a_video_that_is_cut_short_gives_what_it_has_and_is_called_damaged(tmp_path):
    cut_short(file := film(tmp_path / "a.mkv", [picture(n, 64) for n in range(60)]))
    frames, at = frames_and_position(file)
    assert 15 < len(frames) < 45 and at.damage == pytest.approx(len(frames) / 5, abs=1)


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp4", "libx264"), ("a.m2ts", "libx264"), ("a.avi", "mpeg4"), ("a.mpg", "mpeg2video")],
)
def test_decoding_goes_on_from_any_frame_with_the_same_pictures(tmp_path, name, codec):
    pictures = [Image.blend(picture(0, 64), picture(1, 64), n / 30) for n in range(30)]
    file, at = film(tmp_path / name, pictures, 25, codec), Position()
    whole = [(frame.copy(), replace(at)) for frame in sampled_frames(file, Sampling(1000), at)]
    assert whole[-1][1].packet > 0
    for number, (_, stopped) in enumerate(whole[:-1]):
        rest = list(sampled_frames(file, Sampling(1000), stopped))
        assert np.array_equal(rest, [frame for frame, _ in whole[number + 1 :]])
        assert stopped == at


@needs(YUNET)
@needs("london.tar.gz")
@pytest.mark.usefixtures("in_one_process")
def test_a_published_set_becomes_stimuli_and_labelled_strangers(write, tmp_path):
    raw, out = unpacked("london", tmp_path), tmp_path / "out"
    for file in raw.glob("*/*.jpg"):
        if int(file.name[:3]) > 14:
            file.unlink()
    assert prepare(raw, out, "--layout", "{clip}/{person}_*.jpg") == 0
    assert len(list(out.glob("0*/*/*.png"))) == len(list(raw.glob("*/*.jpg"))) > 100
    overrides = [f"faces.photos={out}", f"faces.labels={next(raw.glob('*.csv'))}", "duration=1"]
    overrides += [f"probes.views={{path: '{out}', quarter: 45, half: 90}}"]
    overrides += ["probes.verification={sex: female}"]
    results = sim.run(sim.load(write(), overrides), tmp_path / "study", quiet=True)
    assert results.people["sex"].tolist() == ["female", "male", "female"]
    assert results.runs["stranger_source"].item() == "photos"
    assert results.measure("views")["n"].item() == len(list(out.glob("0*"))) - 3
    assert 0.5 <= results.measure("verification")["value"].item() <= 1


def test_a_sparse_sample_keeps_real_times_and_goes_on_after_a_stop(tmp_path):
    pictures = [Image.blend(picture(0, 64), picture(1, 64), n / 90) for n in range(90)]
    file, at = film(tmp_path / "a.mp4", pictures, 30), Position()
    stops = [replace(at) for _ in sampled_frames(file, Sampling(3), at)]
    assert [stop.time for stop in stops] == pytest.approx(np.arange(9) / 3, abs=0.15)
    assert [stop.number for stop in stops] == [round(30 * stop.time) for stop in stops]
    rest = frames_and_position(file, (3, None), replace(stops[4]))[0]
    assert [number for number, _ in rest] == [stop.number for stop in stops[5:]]
