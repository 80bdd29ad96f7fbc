"""Photos as a source of faces."""

import io
import os
import shutil

import numpy as np
import pytest
from conftest import born, copy_of, grown, last, photos, picture
from PIL import Image

import sim
from models.hardware import Hardware
from sim.faces.photos import cache
from sim.faces.photos.images import BrokenPicture, central_square, open_picture
from sim.faces.photos.library import read_library
from sim.settings.faces import Faces
from sim.study.inputs import Inputs
from sim.study.life import record
from sim.study.life.life import Life
from sim.study.life.pictures import pictures


def library(root, seed=0):
    return read_library(root, Faces(size=24), seed)


def as_saved(image, tmp_path, name, **options):
    image.save(tmp_path / name, **options)
    return np.asarray(central_square(open_picture(tmp_path / name), 24)).astype(int)


@pytest.mark.parametrize(
    ("mode", "name", "options", "tolerance"),
    [
        ("RGBA", "a.PNG", {}, 0),
        ("CMYK", "a.tif", {}, 0),
        ("CMYK", "a.JPG", {"quality": 100}, 3),
        ("RGB", "a.webp", {"lossless": True}, 0),
        ("RGB", "no extension", {"format": "PNG"}, 0),
        ("RGB", "really a png.jpg", {"format": "PNG"}, 0),
        ("RGB", "a.heic", {"quality": -1, "chroma": 444}, 3),
    ],
)
def test_colour_formats_give_the_clean_face(tmp_path, mode, name, options, tolerance):
    clean = as_saved(picture(0), tmp_path, "clean.png")
    assert (
        abs(as_saved(picture(0).convert(mode), tmp_path, name, **options) - clean).max()
        <= tolerance
    )


def test_a_gif_gives_the_clean_face(tmp_path):
    indexed = picture(0).quantize()
    clean = as_saved(indexed.convert("RGB"), tmp_path, "clean.png")
    assert (as_saved(indexed, tmp_path, "a.gif") == clean).all()


@pytest.mark.parametrize("name", ["a.png", "a.pgm", "a.tif"])
def test_grey_of_8_and_16_bits_gives_the_clean_face(tmp_path, name):
    grey = picture(0).convert("L")
    clean = as_saved(grey.convert("RGB"), tmp_path, "clean.png")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    assert (as_saved(grey, tmp_path, name) == clean).all()
    assert (as_saved(deep, tmp_path, name) == clean).all()


def test_a_photo_taken_sideways_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = as_saved(
        picture(0).rotate(90), tmp_path, "a.jpg", exif=exif, quality=100, subsampling=0
    )
    assert abs(sideways - as_saved(picture(0), tmp_path, "clean.png")).max() <= 3


def test_heic_without_its_extra_names_the_extra(tmp_path, monkeypatch):
    picture(0).save(photos(tmp_path, {"ann": 2}) / "ann/phone.HEIC")
    monkeypatch.delitem(Image.OPEN, "HEIF")
    with pytest.raises(sim.UserError, match=r"phone.HEIC.*\[heic\]"):
        library(tmp_path)


def test_frames_keep_their_order_and_clutter_changes_nothing(tmp_path):
    root = photos(tmp_path, {"Zoe\u0308 B": 12})
    clean = library(root)
    expected = [np.asarray(central_square(picture([0, frame]), 24)) for frame in range(12)]
    assert np.array_equal(clean.frames, expected)
    photos(root, {".trash": 2, "__MACOSX": 2, "Zoe\u0308 B/.thumbnails": 2})
    for name in (".DS_Store", "._frame_1.png", "Thumbs.db", "a note.txt"):
        (root / "Zoe\u0308 B" / name).write_text("not a picture")
    cluttered = library(root)
    assert (list(cluttered.folders), cluttered.fingerprint) == (["Zoë B"], clean.fingerprint)
    assert len(cluttered.remarks) == 1
    assert "a note.txt" in cluttered.remarks[0]


def test_every_unreadable_photo_is_named(tmp_path):
    root = photos(tmp_path, {"ann": 3})
    picture(0, 200).save(whole := io.BytesIO(), "JPEG")
    (root / "ann/cut.jpg").write_bytes(whole.getvalue()[:2000])
    (root / "ann/empty.png").touch()
    with pytest.raises(sim.UserError, match=r"(?s)2 of the photos.*cut\.jpg.*empty\.png"):
        library(root)


def test_the_cache_decodes_only_what_changed(tmp_path, monkeypatch):
    root, opened = photos(tmp_path, {"ann": 3}), []
    changed = root / "ann/frame_1.bmp"
    picture(7).save(changed)
    first, status = library(root), changed.stat()
    monkeypatch.setattr(
        cache, "open_picture", lambda path: opened.append(path) or open_picture(path)
    )
    assert library(root).fingerprint == first.fingerprint
    assert opened == []
    picture(8).save(changed)  # the same number of bytes, and below the same time
    os.utime(changed, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert library(root).fingerprint != first.fingerprint
    assert opened == [changed]


def test_whole_clips_are_held_out_and_loose_photos_are_split_by_seed(tmp_path):
    root = photos(tmp_path, {"ann/a": 4, "ann/b": 5, "ann/c": 3, "bob": 10})
    ann, bob = library(root).folders.values()
    assert {p.clip for p in ann.train}.isdisjoint(p.clip for p in ann.test)
    assert (ann.split, len(ann.train + ann.test)) == ("by clip", 12)
    assert (bob.split, len(bob.train), len(bob.test)) == ("by photo", 7, 3)
    assert library(root).folders["bob"] == bob != library(root, seed=1).folders["bob"]


@pytest.mark.parametrize("layout", [("train/ann", "Test/ann"), ("ann/train", "ann/test")])
def test_a_given_split_is_kept_but_a_copy_of_a_learnt_photo_is_no_test(tmp_path, layout):
    root = photos(tmp_path, dict(zip(layout, (2, 5), strict=True)))
    shutil.copy(root / layout[0] / "frame_0.png", root / layout[1] / "copy.png")
    ann = library(root).folders["ann"]
    assert (ann.split, len(ann.train), len(ann.test)) == ("given", 2, 5)
    assert "copy.png" in library(root).remarks[0]


def test_people_get_the_folder_with_their_name_or_else_one_by_seed(family, tmp_path):
    named = photos(tmp_path / "named", {"Mum": 2, "dad": 2, "GRAN": 2, "other": 2})
    cast = born(family(f"faces.photos={named}")).faces.cast
    assert cast == {"mum": "Mum", "dad": "dad", "gran": "GRAN"}
    unnamed = photos(tmp_path / "unnamed", {f"s{n}": 2 for n in range(9)} | {"lone": 1})
    casts = [born(family(f"faces.photos={unnamed}"), repeat).faces.cast for repeat in (0, 0, 1)]
    assert casts[0] == casts[1] != casts[2]
    assert len(set(casts[0].values()) - {"lone"}) == 3


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({"a": 3, "b": 3, "c": 1}, r"3 people, and only 2 folders.*a, b.*c \(under 2 photos\)"),
        ({"mum": 3, "dad": 3, "nana": 3}, "2 of the 3 people.*none: gran.*nana"),
        ({"mum": 3, "dad": 3, "gran/only": 5}, r"gran \(5 photos, all in one clip\)"),
        ({"mum": 3, "dad": 3, "gran": 0}, "none: gran"),
        ({"": 3}, "a folder of their own"),
    ],
)
def test_too_few_people_or_photos_or_a_partial_match_is_explained(write, tmp_path, layout, message):
    root = photos(tmp_path / "faces", layout)
    with pytest.raises(sim.UserError, match=message):
        Inputs().fingerprint(sim.load(write(), [f"faces.photos={root}"]).variants[0])


def test_an_arm_without_somebody_keeps_the_other_faces_and_the_strangers(write, tmp_path):
    root = photos(tmp_path / "faces", {f"s{n}": 2 for n in range(6)})
    arms = "arms={both: {}, single: {people.dad: null, routines.evenings: null}}"
    both, single = (
        Life(variant, 0, Hardware.find("cpu"), library(root)).faces
        for variant in sim.load(write(), [f"faces.photos={root}", arms]).variants
    )
    assert np.array_equal(both.test("gran", 9), single.test("gran", 9))
    assert np.array_equal(both.strangers(9, 2).frames, single.strangers(9, 2).frames)


def test_a_life_on_photos_never_learns_a_test_or_a_stranger(family, tmp_path):
    root = photos(tmp_path / "faces", {f"s{n}/{clip}": 6 for n in range(5) for clip in "ab"})
    life = grown(family(f"faces.photos={root}", "probes.verification={}", "probes.headcam={}"))
    faces = life.faces

    def marks(*sets):
        return {frame.tobytes() for frames in sets for frame in frames}

    learnt = marks(*map(life.world.infant.frames_of, life.world.encounters))
    galleries = marks(*(faces.gallery(name, 64) for name in faces.cast))
    tests = marks(*(faces.test(name, 100) for name in faces.cast))
    strangers = marks(faces.strangers(60, 8).frames)
    assert (len(tests), len(strangers)) == (18, 16)
    assert not (learnt | galleries) & (tests | strangers)
    assert record.summary(life)["distinct_images"] == len(learnt) <= 18
    assert 0.5 <= last(life, "verification")["", ""] <= 1


def test_photos_leave_no_face_in_the_output_unless_the_scenario_asks(write, family, tmp_path):
    root = photos(tmp_path / "faces", {f"s{n}": 5 for n in range(3)})
    results = sim.run(sim.load(write(), [f"faces.photos={root}"]), tmp_path / "out", quiet=True)
    assert not list(results.folder.rglob("replay.*"))
    assert all(a.ndim < 3 for a in results.pictures(results.runs.iloc[0]).values())
    assert not list(results.folder.rglob("checkpoint*"))
    assert b"/Subtype /Image" not in (results.folder / "figures/network.pdf").read_bytes()
    page = (results.folder / "report.html").read_text("utf-8")
    assert "photo by photo" in page
    assert "distinct images" in page
    assert "replayed" in pictures(grown(family(f"faces.photos={root}", "faces.show_photos=true")))


def test_changed_photos_make_another_study_and_moved_ones_do_not(write, tmp_path):
    root = photos(tmp_path / "faces", {f"s{n}": 5 for n in range(3)})

    def fingerprint(folder):
        return Inputs().fingerprint(sim.load(write(), [f"faces.photos={folder}"]).variants[0])

    before, moved = fingerprint(root), copy_of(root, tmp_path / "moved")
    picture(99).save(root / "s0/frame_0.png")
    assert fingerprint(moved) == before != fingerprint(root)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("height", [8_000, 90_000])
def test_a_photo_past_the_limit_is_refused_from_its_header(tmp_path, height):
    (file := tmp_path / "huge.pgm").write_text(f"P5 20000 {height} 255 ")
    with pytest.raises(BrokenPicture, match="over the limit of 150,000,000 pixels"):
        open_picture(file)
