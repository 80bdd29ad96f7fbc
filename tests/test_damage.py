"""A damaged or stray file in a study or in the cache is remade, or else is named."""

import json
import os
import shutil
import stat

import numpy as np
import pandas as pd
import pytest
from conftest import FAMILY, copy_of, cut_short, photos, run_here

import sim
from sim.cli import main
from sim.faces.photos.cache import cache_folder
from sim.faces.photos.library import read_library
from sim.files import replacing
from sim.settings.faces import Faces
from sim.study.life.life import Life

STUDY = FAMILY.replace("frames: 6", "frames: 6, trials: true") + "repeats: 2\n"
RUN, OTHER = "runs/0-replay/repeat-0", "runs/0-replay/repeat-1"

pytestmark = pytest.mark.usefixtures("in_one_process", "no_report")


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr("sim.study.runner.write_report", lambda _: None)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    (folder / "life.yaml").write_text(STUDY)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.study.runner.run_locally", run_here)
        return sim.run(folder / "life.yaml", folder / "out", quiet=True)


@pytest.fixture
def out(whole, tmp_path):
    return copy_of(whole.folder, tmp_path / "out")


def run_again(whole, out):
    return main(
        [str(whole.folder.parent / "life.yaml"), "--out", str(out), "--checkpoint-every", "0"]
    )


def is_as_good_as_new(whole, out):
    names = ("results.csv", "trials.csv", "encounters.csv")
    return all((out / name).read_bytes() == (whole.folder / name).read_bytes() for name in names)


def overwrite_the_middle(file):
    content = file.read_bytes()
    file.write_bytes(
        content[: len(content) // 2] + b"\xff" * 99 + content[len(content) // 2 + 99 :]
    )


DAMAGE = [
    cut_short,
    overwrite_the_middle,
    lambda file: file.write_bytes(b""),
    lambda f: f.write_text("{}"),
]


@pytest.mark.parametrize("damage", DAMAGE, ids=["cut short", "overwritten", "empty", "other"])
def test_every_file_of_a_finished_study_is_remade(whole, out, damage):
    files = [
        f for f in (*out.iterdir(), *(out / RUN).iterdir()) if f.is_file() and f.name[0] != "."
    ]
    assert len(files) > 12
    for file in files:
        damage(file)
    assert run_again(whole, out) == 0
    assert is_as_good_as_new(whole, out)
    assert sim.open_study(out).brain().people == ["mum", "dad", "gran"]


@pytest.mark.parametrize("name", ["result.json", "brain.pt", "faces.npz", "trials-00004-*"])
def test_one_damaged_file_is_named_and_only_its_run_starts_again(whole, out, capsys, name):
    cut_short(file := next((out / RUN).glob(name)))
    assert run_again(whole, out) == 0
    told = capsys.readouterr().err
    assert f"{file}: this file is" in told and "1 of 2 runs to do" in told
    assert is_as_good_as_new(whole, out)


def test_what_only_reads_names_the_file(out):
    results = sim.open_study(out)
    for name, read in (
        (f"{RUN}/brain.pt", results.brain),
        (f"{RUN}/faces.npz", lambda: results.pictures(results.runs.iloc[0])),
        (f"{RUN}/result.json", lambda: cut_short(out / "people.csv") or sim.open_study(out)),
        ("run.json", lambda: sim.open_study(out)),
    ):
        cut_short(out / name)
        with pytest.raises(sim.UserError) as error:
            read()
        assert str(error.value).startswith(f"{out / name}: ")


def test_a_deleted_brain_or_pictures_start_nothing_again(whole, out, capsys):
    for name in ("brain.pt", "faces.npz"):
        (out / RUN / name).unlink()
    assert run_again(whole, out) == 0
    assert "0 of 2 runs to do" in capsys.readouterr().err


@pytest.mark.parametrize(
    "saved",
    [
        lambda table: table.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
        lambda table: table.round(2).to_csv(index=False).encode("utf-8-sig"),
        lambda table: table.query("repeat == 0").to_csv(index=False).encode(),
    ],
    ids=["semicolons", "rounded", "without a repeat"],
)
def test_a_table_that_was_saved_again_changes_no_result_and_is_kept(whole, out, capsys, saved):
    (out / "results.csv").write_bytes(theirs := saved(whole.results))
    pd.testing.assert_frame_equal(sim.open_study(out).results, whole.results)
    assert main(["plot", str(out)]) == 0
    assert "results.csv had been changed" in capsys.readouterr().err
    assert is_as_good_as_new(whole, out)
    assert (out / "results-changed-1.csv").read_bytes() == theirs


def test_a_changed_table_that_cannot_be_remade_is_named(whole, out):
    shutil.rmtree(out / "runs")
    pd.testing.assert_frame_equal(sim.open_study(out).results, whole.results)
    whole.results.query("repeat == 0").to_csv(out / "results.csv", index=False)
    with pytest.raises(sim.UserError, match=r"results\.csv: this is not as First Faces wrote it"):
        sim.open_study(out)


def test_copies_that_a_file_manager_made_are_not_counted(whole, out):
    for copy in (f"{RUN} copy", f"{RUN} (1)", "runs/0-replay - Copy/repeat-0"):
        copy_of(out / RUN, out / copy)
    shutil.copy(next((out / RUN).glob("trials-*")), out / RUN / "trials-00004 copy.csv")
    assert run_again(whole, out) == 0
    assert is_as_good_as_new(whole, out)


def test_a_result_in_another_runs_place_is_remade_or_named(whole, out, capsys):
    shutil.copy(out / RUN / "result.json", out / OTHER)
    assert run_again(whole, out) == 0
    assert is_as_good_as_new(whole, out)
    copy_of(out / RUN, stray := out / "runs/7-replay/repeat-0")
    assert run_again(whole, out) == main(["plot", str(out)]) == 2
    assert capsys.readouterr().err.count(str(stray)) == 2


@pytest.fixture
def stopped(whole, tmp_path, monkeypatch):
    """Both runs, with their checkpoints of day 6."""
    live_a_day = Life.live_a_day
    with monkeypatch.context() as patch:
        patch.setattr(
            Life, "live_a_day", lambda life: 1 / (life.world.day - 6) and live_a_day(life)
        )
        assert run_again(whole, tmp_path / "stopped") == 1
    return tmp_path / "stopped"


@pytest.mark.parametrize(
    "damage",
    [
        *DAMAGE[:3],
        lambda file: shutil.copy(file.parents[1] / "repeat-1/checkpoint.pt", file),
        lambda file: cut_short(next(file.parent.glob("trials-*"))),
    ],
    ids=["cut short", "overwritten", "empty", "another run's", "its trials"],
)
def test_a_run_with_a_damaged_checkpoint_starts_again(whole, stopped, capsys, damage):
    damage(stopped / RUN / "checkpoint.pt")
    (stopped / OTHER / "night.pt").write_text("stray")
    assert run_again(whole, stopped) == 0
    assert f"Note: {stopped / RUN}" in capsys.readouterr().err
    assert is_as_good_as_new(whole, stopped)
    assert list(sim.open_study(stopped).runs["resumes"]) == [0, 1]


def test_unfinished_runs_can_be_read_as_far_as_they_came(whole, stopped):
    reached = sim.open_study(stopped).unfinished
    assert list(reached.runs["days"]) == [6, 6]
    expected = whole.results.query("day <= 6").reset_index(drop=True)
    pd.testing.assert_frame_equal(reached.results, expected)


def test_no_checkpoint_nor_a_draft_of_one_outlives_its_run(whole, stopped, out):
    for folder in (stopped, out):  # killed during a save, and just after the result was written
        for name in (".checkpoint.pt.draft", ".night.pt.draft"):
            (folder / RUN / name).write_bytes(b"a user's photos")
    shutil.copy(stopped / RUN / "checkpoint.pt", out / RUN)
    for folder in (stopped, out):
        assert run_again(whole, folder) == 0
        assert [*folder.rglob("*.draft"), *folder.rglob("checkpoint*")] == []


def test_what_a_killed_command_shared_is_deleted_by_the_next(whole, out):
    for command in (lambda: run_again(whole, out), lambda: main(["plot", str(out)])):
        (left := out / ".shared" / "life").mkdir(parents=True)
        (left / "state").write_bytes(b"a user's photos")
        assert command() == 0
        assert not left.parent.exists()


@pytest.mark.skipif(os.name == "nt", reason="on Windows a file has its folder's permissions")
def test_a_checkpoint_is_private_from_its_first_byte(stopped):
    def mode(file):
        return stat.S_IMODE(file.stat().st_mode)

    assert mode(stopped / RUN / "checkpoint.pt") == 0o600
    (draft := stopped / ".any.draft").touch(0o644)
    with replacing(stopped / "any", private=True):
        assert mode(draft) == 0o600


@pytest.mark.parametrize("kind", ["json", "raw"])
@pytest.mark.parametrize("damage", [*DAMAGE, os.unlink])
def test_a_damaged_cache_of_photos_is_rebuilt(tmp_path, monkeypatch, kind, damage):
    monkeypatch.setenv("FIRSTFACES_CACHE", str(tmp_path / "cache"))
    root = photos(tmp_path / "faces", {"ann": 4})
    first = read_library(root, Faces(), 0).frames.copy()
    (file,) = cache_folder("faces").rglob(f"*.{kind}")
    damage(file)
    for name, text in (
        ("stray.json", json.dumps({"a": 1})),
        ("stray.raw", "?"),
        (".old.raw.draft", ""),
    ):
        (file.parent / name).write_text(text)
    assert np.array_equal(read_library(root, Faces(), 0).frames, first)
    assert not list(file.parent.glob("*stray*")) + list(file.parent.glob("*.draft"))
