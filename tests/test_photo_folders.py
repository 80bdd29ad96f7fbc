"""Folders of photos as labs have them: their layouts, near copies and shared clips."""

import numpy as np
import pytest
from conftest import born, photos
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageEnhance, ImageOps

import sim
from sim.cli import main
from sim.faces.photos.images import open_picture
from sim.faces.photos.library import read_library
from sim.probes.views import Views
from sim.settings.faces import Faces
from sim.settings.holding_out import clips_to_hold_out
from sim.settings.layout import fields_in
from sim.streams import Stream

EDITS = {
    "brighter": lambda photo: ImageEnhance.Brightness(photo).enhance(1.03),
    "smaller": lambda photo: photo.resize((48, 48)),
    "mirrored": ImageOps.mirror,
    "grey": ImageOps.grayscale,
}


def detailed(*seed):
    """Like a photo, it has detail at every scale that a perceptual hash looks at."""
    coarse = np.random.default_rng(seed).integers(30, 225, (20, 20, 3), np.uint8)
    return Image.fromarray(coarse).resize((80, 80), Image.Resampling.BICUBIC)


def save(root, pictures):
    for name, own in pictures.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        own.save(root / name)
    return root


def sides(root, seed=0, **settings):
    """Each person's files to learn, and to test on."""
    library = read_library(root, Faces(size=24, **settings), seed)
    files = [file.relative_to(root).as_posix() for file in library.places]
    return {
        person: [{files[photo.row] for photo in side} for side in (own.train, own.test)]
        for person, own in library.folders.items()
    }


def test_train_and_val_are_sides_and_the_cast_is_printed(write, tmp_path, capsys):
    root = photos(tmp_path / "f", {f"{s}/s{n}": 2 for s in ("train", "val") for n in (1, 2, 3)})
    assert sides(root)["s1"][1] == {"val/s1/frame_0.png", "val/s1/frame_1.png"}
    assert main(["check", str(write()), "--set", f"faces.photos={root}", "repeats=2"]) == 0
    told, life = capsys.readouterr().out, sim.load(write(), [f"faces.photos={root}"]).scenario()
    for repeat in (0, 1):
        assert ", ".join(f"{f} as {p}" for p, f in born(life, repeat).faces.cast.items()) in told


@pytest.mark.parametrize(
    ("tops", "inside"),
    [
        (("female", "male", "children"), "ab"),
        (("2026-03-01", "2026-03-02", "2026-03-09"), "ab"),
        (("session1", "session2", "session3"), "ab"),
        (("oslo", "rome", "kyiv"), ("s1", "s2")),
        (("a", "b", "c"), ("mum", "dad")),
    ],
)
def test_folders_above_the_person_are_not_cast_as_people(family, tmp_path, tops, inside):
    root = photos(tmp_path / "f", {f"{top}/{own}": 2 for top in tops for own in inside})
    with pytest.raises(sim.UserError, match=r"may not be people.*faces\.layout"):
        born(family(f"faces.photos={root}"))
    cast = born(family(f"faces.photos={root}", "faces.layout={person}")).faces.cast
    assert set(cast.values()) == set(tops)
    assert set(sides(root, layout="{clip}/{person}")) == set(inside)


@pytest.mark.parametrize(
    ("layout", "path", "fields"),
    [
        ("{clip}/{person}_*.jpg", "smiling_front/001_08.JPG", ("001", "smiling_front")),
        ("{clip}/{person}_*.jpg", "a/001_08.jpg.png", ("001", "a")),
        ("{person}_#.jpg", "Ann_Lee_12.jpg", ("Ann_Lee", None)),
        ("**/?{person:3}*", "x/y/AF01ANS.jpg", ("F01", None)),
        ("*\\{person}", "f/Mrs. Ito (2)/1.jpg", ("Mrs. Ito (2)", None)),
        ("{person}/{person}-{clip}.png", "a/b-c.png", None),
    ],
)
def test_a_layout_finds_the_person_and_the_clip(layout, path, fields):
    found = fields_in(path, layout)
    assert (found and (found["person"], found.get("clip"))) == fields


@pytest.mark.parametrize(
    ("layout", "words"),
    [
        ("*/{person}_*.png", "could be 'Ann' or 'Ann_Lee'"),
        ("{person}.gif", "no file fits.*a/Ann_Lee_1.png"),
        ("{clip}/*", "needs {person}"),
        ("{preson}/*", "Did you mean 'person'"),
        ("{side}/{person}.png", "must be train or test"),
    ],
)
def test_a_layout_that_is_wrong_or_unclear_gets_a_message(family, tmp_path, layout, words):
    root = save(tmp_path / "f", {"a/Ann_Lee_1.png": detailed(0)})
    with pytest.raises(sim.UserError, match=words):
        born(family(f"faces.photos={root}", f"faces.layout={layout}"))


def test_a_probes_stimuli_take_a_layout_and_views_in_words(tmp_path):
    views = ("front", "left_3quarter", "right_profile")
    folders = [f"{mood}_{view}" for mood in ("neutral", "smiling") for view in views]
    pictures = {f"{f}/00{p}_{n}.png": detailed(p, n) for n, f in enumerate(folders) for p in (1, 2)}
    probe = Views(path=save(tmp_path, pictures), layout="{clip}/{person}_*", quarter=45, half=90)
    first, _ = probe.read(tmp_path, 80)[0]
    shown = [first.reference, *(frame for own in first.pictures.values() for frame in own)]
    assert np.array_equal(shown, [detailed(1, n) for n in (0, 3, 4, 5)])


@pytest.mark.parametrize("edit", EDITS)
def test_a_photo_and_its_edited_copy_fall_on_one_side(tmp_path, edit):
    pictures = {f"ann/{n}.jpg": detailed(n) for n in range(8)}
    save(tmp_path, pictures | {f"{k[:-4]}-edited.jpg": EDITS[edit](p) for k, p in pictures.items()})
    for seed in range(4):
        train, test = ({name[4] for name in side} for side in sides(tmp_path, seed)["ann"])
        assert (len(train), len(test), train & test) == (5, 3, set())


def test_a_near_copy_is_no_test_in_another_clip_side_or_person(tmp_path):
    pictures = {f"{s}/{p}/{n}.png": detailed(len(s), len(p), n) for n in range(3)
                for s in ("train", "test") for p in ("al", "bob")}  # fmt: skip
    copy = EDITS["brighter"](pictures["train/bob/0.png"])
    clean = sides(save(tmp_path / "given", pictures))
    assert sides(save(tmp_path / "given", {"test/bob/x.png": copy, "test/al/x.png": copy})) == clean
    clips = {
        f"ann/{clip}/{n}.png": detailed(len(clip), n) for clip in ("a", "bb") for n in range(4)
    }
    clips["ann/bb/x.png"] = EDITS["brighter"](clips["ann/a/0.png"])
    train, test = sides(save(tmp_path / "clips", clips))["ann"]
    assert not test & {"ann/a/0.png", "ann/bb/x.png"}
    assert len(train | test) == 8


def test_loose_frames_of_one_video_are_one_sitting(tmp_path):
    def video(name, seed):
        steps = np.linspace(0, 1, 7)
        return {
            f"ann/{name}_{n}.png": Image.blend(detailed(seed, 0), detailed(seed, 1), step)
            for n, step in enumerate(steps)
        }

    library = read_library(save(tmp_path, video("bath", 0)), Faces(), 0)
    assert "frames of one video" in library.folders["ann"].shortage
    found = sides(save(tmp_path, video("park", 1)))["ann"]
    assert sorted(map(sorted, found)) == [sorted(video("bath", 0)), sorted(video("park", 1))]


def test_clips_that_people_share_are_held_out_for_all_of_them(tmp_path):
    clips = {"ann": "monday bath tea", "bob": "Monday.mp4 bath tea", "cy": "bath tea park"}
    photos(tmp_path, {f"{p}/{clip}": 2 for p, own in clips.items() for clip in own.split()})
    splits = set()
    for seed in range(8):
        found = sides(tmp_path, seed).values()
        train, test = (
            {name.split("/")[1][:3].lower() for own in side for name in own}
            for side in zip(*found, strict=True)
        )
        assert all(map(all, found)) and not train & test
        splits.add(frozenset(test))
    assert len(splits) > 1


@given(
    st.lists(st.dictionaries(st.sampled_from("abcde"), st.integers(1, 9), min_size=1), min_size=1),
    st.floats(0.05, 0.95),
    st.integers(0, 9),
)
def test_whoever_has_several_clips_keeps_one_to_learn_from(people, share, seed):
    clips = {clip for own in people for clip in own}
    held = clips_to_hold_out(people, clips, share, Stream((seed,)))
    assert held < clips and bool(held) == (len(clips) > 1)
    assert all(own.keys() - held for own in people if len(own) > 1)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_as_its_exif_says_even_if_another_tag_is_odd(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = orientation, "maker"
    detailed(0).save(tmp_path / "clean.jpg", exif=exif)
    # The maker's name becomes a resolution, which should be a number.
    odd = exif.tobytes().replace(b"\x01\x0f\x00\x02", b"\x01\x1a\x00\x02")
    assert odd != exif.tobytes()
    detailed(0).save(tmp_path / "odd.jpg", exif=odd)
    with Image.open(tmp_path / "clean.jpg") as clean:
        assert np.array_equal(open_picture(tmp_path / "odd.jpg"), ImageOps.exif_transpose(clean))
