"""Turning raw photos and videos into crops."""

import cv2
import numpy as np
import pytest
from conftest import DATA, needs
from PIL import Image
from test_rendered import SOMEBODY

from sim.cli import main
from sim.faces.photos.align import TEMPLATE
from sim.faces.rendered.head import HeadBuilder
from sim.faces.rendered.renderer import Sitting, render
from sim.faces.rendered.scene import STUDIO, draw_outfit
from sim.faces.rendered.source import posing
from sim.prepare.detector import Face, aligned
from sim.prepare.following import BYSTANDER, NO_FACE, RIVALS, choose, follow

YUNET = "yunet_n_dynamic.onnx"


def face(x, prominence):
    return Face(complex(x, 100), 100, np.zeros(5), prominence)


def test_a_photo_with_two_equal_faces_is_not_guessed():
    assert choose([face(0, 100), face(300, 40)]).centre.real == 0
    assert choose([face(0, 100), face(300, 90)]) == RIVALS
    assert choose([]) == NO_FACE


def test_a_bystander_stays_one_when_closer_or_alone_and_the_person_is_found_again():
    frames = {n: [face(5 * n, 100)] for n in range(30)}
    frames[10].insert(0, face(500, 150))
    frames |= {11: [face(505, 150)], 12: [], 60: [face(900, 100)]}
    chosen = follow(frames, longest_gap=5)
    assert [chosen[n].centre.real for n in (10, 13, 60)] == [50, 65, 900]
    assert (chosen[11], chosen[12]) == (BYSTANDER, NO_FACE)
    assert set(follow({n: [face(0, 100), face(400, 95)] for n in range(9)}, 5).values()) == {RIVALS}


@pytest.mark.parametrize("gain", [60, 900 * np.exp(0.4j)])
def test_landmarks_land_on_the_template_from_small_and_large_faces(gain):
    landmarks, photo = gain * TEMPLATE + (700 + 300j), np.zeros((1800, 1800, 3), np.uint8)
    rows, columns = np.mgrid[:1800, :1800] + 0.5
    photo[abs(columns + 1j * rows - landmarks[0]) < 0.06 * abs(gain)] = 255
    weight = aligned(photo, Face(0, 0, landmarks, 0), 112)[..., 0].astype(float)
    rows, columns = np.mgrid[:112, :112] + 0.5
    assert abs(np.average(columns + 1j * rows, weights=weight) - 112 * TEMPLATE[0]) < 1


@needs(YUNET)
def test_photos_and_a_video_become_crops_and_the_rest_is_listed(tmp_path, capsys):
    rng, raw = np.random.default_rng(0), tmp_path / "raw/Zoë"
    raw.mkdir(parents=True)
    head = render(
        [Sitting(HeadBuilder(SOMEBODY).on(0), STUDIO, draw_outfit(rng))], posing(), 240, rng, 0.5
    )[0]
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(head).resize((3000, 3000)).rotate(90).save(raw / "phone.JPG", exif=exif)
    Image.new("RGB", (200, 200), "grey").save(raw / "wall.png")
    (raw / "broken.mp4").write_bytes(b"not a video")
    video = cv2.VideoWriter(str(raw / "clip.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, (400, 240))
    for number in range(12):
        frame = np.full((240, 400, 3), 128, np.uint8)
        frame[:, 5 * number : 5 * number + 240] = head[..., ::-1] if number != 5 else 128
        video.write(frame)
    video.release()

    words = ["prepare", str(raw.parent), str(tmp_path / "out"), "--detector", str(DATA / YUNET)]
    assert main(words) == 0
    told, out = capsys.readouterr().out, tmp_path / "out/Zoë"
    assert all(part in told for part in ("Zoë: 12 written, 3 skipped", "wall.png", "broken.mp4"))
    kept = sorted(file.stem for file in (out / "clip.avi").iterdir())
    assert kept == [f"frame_{n:06d}" for n in range(12) if n != 5]
    crops = [np.asarray(Image.open(out / n)) for n in ("phone.JPG.png", f"clip.avi/{kept[0]}.png")]
    assert np.corrcoef([crop[32:96, 32:96].ravel() for crop in crops])[0, 1] > 0.8
    assert main(words) == 2
    assert "not empty" in capsys.readouterr().err
