"""Diets: nested cells of one pool, their effort, their reference and their analysis."""

import json
import os
import shutil
from collections import namedtuple

import numpy as np
import pandas as pd
import pingouin
import pytest
import torch
from conftest import born, copy_of, cut_short, grown, photos, simulate

import sim
from models.hardware import Hardware
from sim.faces.rendered import diet
from sim.faces.source import Pool
from sim.report.statistics.inference import one_way, regression
from sim.study.execution import progress
from sim.study.execution.worker import carry_out
from sim.study.life.life import Life
from sim.study.run import Options, Run

CELL = """\
protocol: {design: diet, people: 3, frames: 2}
faces: {size: 16}
brain:
  learning: batch
  embedder: {width: 4, updates: 3, batch: 6, dimensions: 16, anneal: true, imprint: false}
probes:
  verification: {people: 3, frames: 2}
"""
SWEEP = """\
extends: cell.yaml
repeats: 2
fewer_repeats: {above: 2}
sweep: {protocol.people: [2, 4], protocol.frames: [1, 2]}
reference: {scenario: cell.yaml, set: [protocol.population=others, faces.size=24]}
probes: {views: {people: 3}, features: {people: 3}}
"""
PLUGIN = """\
import sim
from torch import nn

@sim.backbone
def mine(side):
    return nn.Sequential(nn.Flatten(), nn.Dropout(0.2), nn.Linear(3 * side * side, 7))
"""


@pytest.fixture
def cell(write):
    return lambda *overrides: sim.load(write(CELL, "cell.yaml"), overrides).variants[0]


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diet")
    (folder / "cell.yaml").write_text(CELL)
    (folder / "sweep.yaml").write_text(SWEEP)
    return sim.run(folder / "sweep.yaml", folder / "out", jobs=1, quiet=True)


def diet_of(variant, repeat=0, pool=None):
    life = Life(variant, repeat, Hardware.find("cpu"), pool=pool)
    return np.array(
        [life.faces.pool(p, variant.scenario.protocol.frames) for p in life.world.people]
    )


def test_the_bundled_sweep_is_the_papers_grid_and_repeats():
    study = sim.load("diet_sweep", ["repeats=30"])
    assert {tuple(v.swept.values()) for v in study.variants} == {
        (people, frames)
        for people in (2, 5, 10, 50, 100, 200, 500, 1000)
        for frames in (1, 5, 10, 20, 50, 100, 200, 300)
    }
    assert len(study.runs(30)) == 5 * 8 * 30 + 3 * 8


def test_a_smaller_diet_is_a_corner_of_a_larger_one(cell):
    small, large = diet_of(cell("protocol.people=2")), diet_of(cell("protocol.frames=23"))
    assert np.array_equal(small, large[:2, :2])
    assert len({frame.tobytes() for person in large for frame in person}) == 3 * 23


def test_another_repeat_or_population_has_other_people(cell):
    def noses(variant, repeat=0):
        people = born(variant.scenario, repeat).world.people.values()
        return {person.appearance.features["nose_size"] for person in people}

    assert not noses(cell()) & (noses(cell(), 1) | noses(cell("protocol.population=reference")))


def test_a_pool_is_rendered_once_and_the_brain_does_not_copy_it(cell, tmp_path, monkeypatch):
    monkeypatch.setattr(diet, "PEOPLE_A_FILE", 2)
    pool, unshared = Pool(tmp_path / "pool", 5, 4), diet_of(cell())
    assert np.array_equal(diet_of(cell("protocol.people=5"), pool=pool)[:3], unshared)
    monkeypatch.setattr(diet, "render", None)
    life = Life(cell(), 0, Hardware.find("cpu"), pool=pool)
    life.live_a_day()
    assert np.array_equal(life.brain.learning.frames[2], unshared[2])
    assert np.shares_memory(life.brain.learning.frames[2].numpy(), life.faces.mapped[1])


def test_a_pool_that_was_cut_short_is_rendered_again(cell, tmp_path):
    pool = Pool(tmp_path / "pool", 3, 2)
    pool.folder.mkdir()
    (pool.folder / "0.raw").write_bytes(bytes(2 * 16 * 16 * 3))
    assert np.array_equal(diet_of(cell(), pool=pool), diet_of(cell()))


def test_a_diet_of_photos_is_nested_too(write, tmp_path):
    root = photos(tmp_path / "people", dict.fromkeys("abcde", 8))
    sweep = "sweep={protocol.people: [2, 3], protocol.frames: [2, 4]}"
    variants = sim.load(write(CELL), [f"faces.photos={root}", sweep]).variants
    library = sim.study.inputs.Inputs().library(variants[0].scenario)
    small, large = (Life(v, 0, Hardware.find("cpu"), library).faces for v in variants[::3])
    assert np.array_equal(small.pool("person 2", 2), large.pool("person 2", 4)[:2])


def test_effort_is_equal_updates_or_equal_epochs(cell):
    def updates(*overrides):
        return grown(cell("probes.verification=null", *overrides).scenario).brain.embedder.updates

    assert updates() == updates("protocol.frames=20") == 3
    assert updates("brain.embedder.epochs=40") == 40  # long after it stops making mistakes
    assert updates("brain.embedder.epochs=4", "protocol.frames=20") == 4 * 10


def test_the_vgg16_preset_has_the_labs_schedule_and_is_read_at_fc7(cell):
    preset = cell("brain.preset=vgg16").scenario
    assert (preset.faces.size * preset.brain.embedder.crop, preset.brain.embedder.batch) == (
        224,
        128,
    )
    small = ("faces.size=40", "brain.embedder.epochs=1", "probes.verification=null")
    life = born(cell("brain.preset=vgg16", *small).scenario)
    embedder, frames = life.brain.embedder, life.faces.test("person 1", 2)
    before = embedder.embed(frames)
    life.live_a_day()
    assert before.shape == (2, 4096)
    assert before.min() == 0
    assert not np.array_equal(before, embedder.embed(frames))
    assert [embedder.rate(epoch, 0.5) for epoch in (79, 80)] == pytest.approx([0.01, 0.001])
    assert embedder.optimiser.defaults["momentum"] == 0.9


def test_a_long_night_carries_on_from_its_checkpoint(cell, tmp_path, monkeypatch):
    variant = cell("brain.embedder={updates: 9, crop: 0.75}")
    inputs = sim.study.inputs.Inputs().fingerprint(variant)
    whole, broken = (
        Run(variant, 0, inputs, tmp_path / name / "0/repeat-0", "") for name in ("whole", "broken")
    )
    assert carry_out(whole, Options("cpu", 30)) == ""
    monkeypatch.setattr(progress, "LONG_NIGHT", -1)
    offer, done = progress.Progress.offer, []

    def stop_twice(self, share, state):
        offer(self, share, state)
        done.append(round(9 * share))
        if done[-1] in (3, 7):
            raise OSError("stopped")

    monkeypatch.setattr(progress.Progress, "offer", stop_twice)
    causes = [carry_out(broken, Options("cpu", 0)) for _ in range(3)]
    assert list(map(bool, causes)) == [True, True, False]
    assert done == list(range(1, 9))
    first, second = (torch.load(run.folder / "brain.pt")["embedder"] for run in (whole, broken))
    torch.testing.assert_close(first, second, rtol=0, atol=0)


def test_a_users_backbone_runs_in_two_workers_and_only_when_named(write, tmp_path):
    scenario, plugin = write(CELL + "repeats: 2"), write(PLUGIN, "my net.py")
    words = (scenario, "--set", "brain.embedder.backbone=mine", "--out", tmp_path / "out")
    assert "--plugin" in simulate(*words).stderr
    assert simulate(*words, "--plugin", plugin, "--jobs", 2).returncode == 0
    saved = torch.load(next((tmp_path / "out").glob("runs/*/repeat-1/brain.pt")))
    assert saved["embedder"]["1.2.weight"].shape == (7, 3 * 16 * 16)
    plugin.write_text(PLUGIN.replace("3 * side * side", "5"))
    refused = simulate(*words, "--plugin", plugin)
    assert (refused.returncode, "fails on an image of 16 pixels" in refused.stderr) == (2, True)


def test_a_sweep_gives_the_papers_tables_and_figures(swept):
    assert swept.runs.groupby("protocol.people").size().to_dict() == {2: 4, 4: 2}
    assert swept.about["runs"] == 6
    assert not (swept.folder / "pools").exists()
    cells = pd.read_csv(swept.folder / "cells.csv").set_index(["people", "images"])
    own = swept.measure("views", "to_reference").query("`protocol.people` + `protocol.frames` == 3")
    assert cells.loc[(2, 1), "views/to_reference"] == pytest.approx(own["value"].mean(), 1e-4)
    assert list(cells["repeats"]) == [2, 2, 1, 1]
    lines = pd.read_csv(swept.folder / "regressions.csv").set_index(["predictor", "outcome"])
    expected = pingouin.linear_regression(cells["features/main"], cells["views/main"])["adj_r2"][0]
    assert lines.loc[("critical features", "views"), "r2_adjusted"] == pytest.approx(
        expected, abs=0.01
    )
    assert {"verification", "views_pairs_batch", "features_pairs_batch", "regressions_batch"} | {
        "features_alone",
        "equal_totals",
    } == {file.stem for file in (swept.folder / "figures").iterdir()} - {"views", "features"}


@pytest.mark.usefixtures("in_one_process")
@pytest.mark.parametrize("cached", ["brain.pt", "result.json", "run.json", "no brain"])
def test_a_damaged_reference_is_remade(swept, tmp_path, monkeypatch, cached):
    cache = copy_of(os.environ["FIRSTFACES_CACHE"], tmp_path / "cache")
    monkeypatch.setenv("FIRSTFACES_CACHE", str(cache))
    out = copy_of(swept.folder, tmp_path / "out")
    for file in (out / "reference-0.pt", *(cache / "references").rglob(cached)):
        cut_short(file)
    for file in cache.rglob("brain.pt") if cached == "no brain" else ():
        file.unlink()
    shutil.rmtree(out / "runs/0-batch/repeat-0")
    monkeypatch.setattr("sim.study.runner.write_report", lambda _: None)
    again = sim.run(out / "scenario.yaml", out, quiet=True)
    pd.testing.assert_frame_equal(again.results, swept.results)


def test_named_weights_give_what_the_trained_reference_gave(swept, cell, write):
    named = cell(f"reference.weights={swept.folder / 'reference-0.pt'}", "probes.views.people=3")
    study = sim.load(write(json.dumps(named.scenario.plain(), default=str), "named.yaml"))
    results = sim.run(study, swept.folder.parent / "named", quiet=True)
    first = [r.measure("views", "reference")["value"].iloc[0] for r in (results, swept)]
    assert first[0] == first[1]


def test_a_state_dict_from_a_training_script_can_be_the_reference(cell, tmp_path, monkeypatch):
    from models.registry import REGISTRY
    from sim.study.reference import open_reference

    def linear(side):
        return torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(3 * side * side, 5))

    monkeypatch.setitem(REGISTRY["backbone"], "linear", linear)
    network, file = linear(16), tmp_path / "theirs.pth"
    weights = {f"module.{name}": value for name, value in network.state_dict().items()}
    torch.save({"epoch": 9, "state_dict": weights | {"classes.weight": torch.ones(2)}}, file)
    settings = cell(f"reference={{weights: {file}, backbone: linear, size: 16}}").scenario.reference
    frames = np.random.default_rng(0).integers(256, size=(2, 16, 16, 3), dtype=np.uint8)
    expected = network(torch.tensor(frames).permute(0, 3, 1, 2) / 255).detach()
    ours = open_reference(settings, file, Hardware(torch.device("cpu"), False)).embed(frames)
    np.testing.assert_allclose(ours, expected / expected.norm(dim=1, keepdim=True), atol=1e-5)


@pytest.mark.parametrize(
    ("content", "words"), [(b"notes", "plain weights"), ({"a": torch.ones(1)}, "`backbone`")]
)
def test_weights_that_cannot_be_the_reference_are_refused_first(write, tmp_path, content, words):
    file = tmp_path / "weights.pt"
    file.write_bytes(content) if isinstance(content, bytes) else torch.save(content, file)
    with pytest.raises(sim.UserError, match=words):
        sim.run(sim.load(write(CELL), [f"reference.weights={file}"]), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_pool_that_does_not_fit_the_disk_is_refused(write, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Disk", "free")(1000))
    with pytest.raises(sim.UserError, match="frames and results need"):
        sim.run(write(CELL), tmp_path / "out", quiet=True)


def test_the_anova_over_stimuli_and_the_regression_agree_with_pingouin():
    scores = np.random.default_rng(0).normal(np.arange(4) / 3, size=(15, 4))
    theirs, ours = pingouin.rm_anova(pd.DataFrame(scores), correction=True).iloc[0], one_way(scores)
    assert (ours["df"], ours["df_error"]) == (3, 42)
    assert (ours["F"], ours["epsilon"]) == pytest.approx((theirs["F"], theirs["eps"]))
    x, y = (scores[:, :2] - scores[:, :2].mean(0)).T / scores[:, :2].std(0, ddof=1)[:, None]
    theirs, ours = pingouin.linear_regression(x, y), regression(3 * x, 5 * y + 1)
    assert ours["r2_adjusted"] == pytest.approx(theirs["adj_r2"][0])
    assert ours["residual_variance"] == pytest.approx(theirs.residuals_.var(ddof=1))
