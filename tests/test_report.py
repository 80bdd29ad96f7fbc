"""Figures and reports, for each shape of study."""

import pandas as pd
import pytest
from conftest import FAMILY

import sim
from sim.cli import main
from sim.report.text.summary import summary_table
from sim.scenario.bundled import bundled

SMALL = [
    *("faces.size=32", "brain.embedder={width: 8, updates: 1}", "brain.autoencoder.updates=1"),
    "repeats=1",
]


pytestmark = pytest.mark.usefixtures("in_one_process")


@pytest.mark.parametrize("name", bundled())
def test_every_bundled_scenario_runs_when_shortened(name, tmp_path):
    assert main(["check", name]) == 0
    base = sim.load(name).base
    counts = {"people": 3, "frames": 3, "known_frames": 3}
    few = [
        f"probes.{probe}.{key}={count}"
        for probe, settings in base.probes.items()
        for key, count in counts.items()
        if hasattr(settings, key) and settings.type != "looking"  # which shows only two
    ]
    few += ["protocol.frames=4"] if base.protocol else []
    few += ["protocol.people=3"] if base.design.name == "diet" else []
    if base.reference:
        few += ["reference.set=[protocol.people=3, protocol.frames=2, brain.embedder.updates=1]"]
        few += ["sweep={protocol.people: [2, 3], protocol.frames: [2]}"]
    few += ["sweep.onset=null", "figure.across=arm"] if name == "sensitive_window" else []
    few += ["arms.small flat code.brain.autoencoder.updates=1"] if name == "ablation" else []
    few += ["routines.day care.from=1"] if name == "critical_period" else []
    few += ["routines.grandma.per_week=7"] if name == "video_calls" else []
    few += ["sweep.duration=[3]"] if name == "kelly2007" else []
    study = sim.load(name, ["duration=3", *SMALL, *few])
    results = sim.run(study, tmp_path, jobs=1, quiet=True)
    assert len(results.runs) == len(study.variants)
    assert results.labelled(results.results.query(f"day == {study.base.days}"))[
        "variant"
    ].nunique() == len(study.variants)
    assert (tmp_path / "figures/main.pdf").exists() == bool(base.figure)


def test_names_stay_text_in_tables_figures_and_pages(write, tmp_path):
    text = FAMILY.replace("gran", "NA").replace("dad", "'<b>$x_{1</b>$'").replace("mum", "'007'")
    text += "title: <script>alert(1)</script>\narms: {_a/b: {}}\n"
    text += "sweep: {'None': {'01': {}, 'nan': {seed: 1}}}"
    results = sim.run(write(text), tmp_path / "out", quiet=True)
    assert set(results.people["person"]) == {"007", "<b>$x_{1</b>$", "NA"}
    assert set(results.results["None"]) == {"01", "nan"}
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "<script>alert" not in page
    assert "&lt;b&gt;$x_{1" in page
    assert main(["plot", str(tmp_path / "out")]) == 0


def test_a_panel_may_name_a_condition_with_a_slash_in_it(write, tmp_path):
    text = FAMILY + "figure: {panels: [recognition/two_way/pixels]}"
    sim.run(sim.load(write(text), ["duration=1"]), tmp_path / "out", quiet=True)
    assert "recognition: two way/pixels" in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_protocol_gets_the_papers_figures_and_statistics(tmp_path):
    overrides = [*SMALL, "repeats=3", "protocol={people: 4, frames: 4}", "arms.batch=null"]
    overrides += [
        "probes.verification=null",
        "probes.recognition.frames=9",
        "probes.reconstruction.frames=3",
    ]
    results = sim.run(sim.load("protocol2", overrides), tmp_path, quiet=True)
    figures = {file.stem for file in (tmp_path / "figures").iterdir()}
    assert {"recognition", "reconstruction", "recognition_by_role"} <= figures
    anova = pd.read_csv(tmp_path / "anova.csv")
    assert (
        anova[["form", "df_error"]].to_numpy().tolist() == [["within", 2]] * 3 + [["mixed", 4]] * 3
    )
    final = results.measure("recognition").query("met == 4").groupby("arm")["value"].mean()
    contrast = pd.read_csv(tmp_path / "contrasts.csv").iloc[-1]
    assert contrast["difference"] == pytest.approx(final["replay"] - final["naive"], abs=1e-5)
    assert summary_table(results).loc["recognition", "naive"].startswith(f"{final['naive']:.3f} ± ")
    assert "ANOVA within repeats" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "life",
    [
        ["routines={evenings: null, visits: null}", "duration=1"],
        ["routines={evenings: null, visits: null}", "routines.home.from=5", "duration=3"],
        ["camera.frames_per_minute=0.00001", "duration=3"],
        ["routines.visits.hours=0.00001", "brain.labels=encounter", "duration=12"],
    ],
    ids=["one person", "nobody", "no frame", "somebody unseen"],
)
def test_a_sparse_life_gets_its_report(write, tmp_path, life):
    assert main([str(write()), "--out", str(tmp_path / "out"), "--set", *life]) == 0
    assert (tmp_path / "out/figures/network.png").exists()
