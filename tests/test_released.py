"""Folders that release 0.1.0 made still open whole, and are never mixed with newer runs."""

import json
import re
import shutil
import tarfile

import numpy as np
import pandas as pd
import pytest
from conftest import copy_of, cut_short
from matplotlib.figure import Figure

import sim
from sim.cli import main
from sim.study.identity import meaning_in_format_1, settings_of

HOURS = "routines.home.hours"
FRAMES = np.random.default_rng(0).integers(256, size=(3, 16, 16, 3), dtype=np.uint8)


@pytest.fixture
def stored(request, tmp_path):
    with tarfile.open(request.path.parent / "data/format1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name[0] != ".")
    return {file: file.read_bytes() for file in files}


def test_its_tables_open_as_they_were_saved(stored):
    results = sim.open_study(stored / "finished")
    for name in ("results", "encounters", "people", "ties", "events", "runs"):
        saved = pd.read_csv(stored / f"finished/{name}.csv")
        assert [
            c for c in getattr(results, name) if not c.endswith((".used", ".description"))
        ] == list(saved)
        numbers = saved.select_dtypes("number").dropna(axis=1, how="all")
        pd.testing.assert_frame_equal(getattr(results, name)[list(numbers)], numbers)
    assert (results.about["model"], len(results.runs), len(results.results)) == (1, 8, 784)


def test_its_trained_brains_answer_as_they_did(stored):
    results = sim.open_study(stored / "finished")
    distances = results.brain("replay", 1, {HOURS: 2}).distances(FRAMES).to_numpy()
    assert distances[np.triu_indices(3, 1)] == pytest.approx([0.0785, 0.0627, 0.0565], abs=0.005)
    assert (
        results.brain("no teacher", 0, {HOURS: 1})
        .recognise(FRAMES)["person"]
        .str.startswith("somebody")
        .all()
    )


def test_plot_redraws_it_and_leaves_its_tables_alone(stored, capsys):
    folder = stored / "finished"
    before = {file: text for file, text in contents(folder).items() if file.name != "run.json"}
    assert main(["plot", str(folder)]) == 0
    assert "from version 1 of the model" in capsys.readouterr().out
    page = (folder / "report.html").read_text("utf-8")
    assert "First Faces 0.1.0 (model version 1" in page and re.search(
        r"In [^:]*no teacher[^:]*: Each night[^:]*rate 0.0005", page
    )
    assert (folder / "figures/replay.pdf").exists()
    assert contents(folder).items() >= before.items()
    assert json.loads((folder / "run.json").read_bytes())["format"] == 1


def test_its_scenario_yaml_is_the_scenario_that_made_it(stored):
    resolved = sim.load(stored / "finished/scenario.yaml")
    made_it = sim.load(stored / "life.yaml")
    assert settings_of(resolved, meaning_in_format_1) == settings_of(made_it, meaning_in_format_1)
    assert resolved.variants[0].scenario.brain.embedder.optimiser == "adamw"
    assert (resolved.base.repeats, resolved.remarks) == (2, [])


def test_running_a_finished_one_again_returns_it_and_says_whose_it_is(stored, capsys):
    study = sim.load(stored / "life.yaml", ["title=A better title"])
    results = sim.run(study, stored / "finished")
    assert (results.about["model"], len(results.runs)) == (1, 8)
    assert "version 1 of the model" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("folder", "change"),
    [("unfinished", "repeats=1"), ("finished", "repeats=3"), ("finished", "seed=1")],
)
def test_no_run_of_this_model_is_added_to_it(stored, capsys, folder, change):
    before = contents(stored)
    assert main([str(stored / "life.yaml"), "--out", str(stored / folder), "--set", change]) == 2
    told = capsys.readouterr().err
    assert all(words in told for words in ("version 1 of the model", "--out", "First Faces 0.1.0"))
    assert contents(stored) == before


@pytest.mark.usefixtures("in_one_process")
def test_the_same_command_starts_a_folder_of_its_own_and_says_so(stored, monkeypatch, capsys):
    monkeypatch.chdir(stored)
    monkeypatch.setattr("sim.study.runner.write_report", lambda _: None)
    earlier = copy_of(stored / "unfinished", stored / "results/life-a598caf3")
    before, results = contents(earlier), sim.run("life.yaml")
    assert "life-a598caf3 holds this study from version 1" in capsys.readouterr().err
    assert (results.about["model"], len(results.runs)) == (sim.MODEL_VERSION, 4)
    assert contents(earlier) == before
    shutil.copy(
        earlier / "runs/0-replay/repeat-0/result.json", results.folder / "runs/0-replay/repeat-0"
    )
    (results.folder / "results.csv").unlink()
    with pytest.raises(sim.UserError, match="result of another run, study or model"):
        sim.open_study(results.folder)


def test_what_its_unfinished_runs_had_reached_can_be_read(stored, capsys):
    results, whole = (sim.open_study(stored / name) for name in ("unfinished", "finished"))
    reached = results.unfinished
    assert len(results.runs) == 1
    assert reached.runs[["arm", HOURS, "days"]].to_numpy().tolist() == [
        ["replay", 2, 5],
        ["no teacher", 1, 3],
    ]
    same = whole.results.merge(reached.runs[["arm", "repeat", HOURS, "days"]]).query("day <= days")
    pd.testing.assert_frame_equal(reached.results, same.drop(columns="days").reset_index(drop=True))
    assert reached.brain("replay").people == ["mum", "dad", "gran"]
    assert reached.brain("no teacher").embed(FRAMES).shape == (3, 16)
    assert reached.plot("recognition", ax=Figure().subplots()).lines
    assert main(["plot", str(stored / "unfinished")]) == 0
    assert (
        "no teacher, routines.home.hours = 1, repeat 0, had reached day 3"
        in capsys.readouterr().out
    )
    assert len(pd.read_csv(stored / "unfinished/unfinished/results.csv")) == len(same)
    assert len(list(stored.rglob("checkpoint.pt"))) == 2


def test_plot_removes_a_draft_that_was_left_in_a_finished_run(stored):
    (draft := stored / "unfinished/runs/0-replay/repeat-0/.checkpoint.pt.draft").write_bytes(
        b"faces"
    )
    assert main(["plot", str(stored / "unfinished")]) == 0
    assert not draft.exists()


def test_its_tables_and_its_results_each_stand_in_for_the_other(stored):
    folder = stored / "finished"
    whole, table = sim.open_study(folder).results, (folder / "results.csv").read_bytes()
    whole.query("repeat == 0").to_csv(folder / "results.csv", index=False)
    pd.testing.assert_frame_equal(sim.open_study(folder).results, whole)
    cut_short(folder / "runs/0-replay/repeat-1/result.json")
    with pytest.raises(sim.UserError, match=r"results\.csv: this is not as First Faces wrote it"):
        sim.open_study(folder)
    (folder / "results.csv").write_bytes(table)
    pd.testing.assert_frame_equal(sim.open_study(folder).results, whole)
    shutil.rmtree(folder / "runs")
    assert main(["plot", str(folder)]) == 0
    assert (folder / "results.csv").read_bytes() == table
