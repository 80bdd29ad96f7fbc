"""Each arm is shown with its own floors, and each test at its own age."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import FAMILY, run_here
from matplotlib.figure import Figure

import sim
from sim.report.figures import diets, people, trajectories
from sim.report.figures.main_figure import main_figure
from sim.report.statistics.inference import last_day
from sim.report.text.answer import level, rounded
from sim.report.text.methods import methods
from sim.report.text.summary import grids, summary_table
from sim.settings.units import MONTH

SIZES = """\
repeats: 3
arms: {few: {}, many: {people.club.count: 5, routines.club: {who: club, hours: 1}}}
sweep: {brain.embedder.updates: [1, 2]}
sample: {routines.home.hours: {uniform: [1, 2]}}
"""


def studied(folder, text, *overrides):
    (folder / "life.yaml").write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.study.runner.run_locally", run_here)
        patch.setattr("sim.study.runner.write_report", lambda _: None)
        return sim.run(sim.load(folder / "life.yaml", overrides), folder / "out", quiet=True)


@pytest.fixture(scope="module")
def sizes(tmp_path_factory):
    small = ("duration=2", "events=null", "probes.recognition.every=1", "faces.size=16")
    return studied(tmp_path_factory.mktemp("sizes"), FAMILY + SIZES, *small)


def chance_in(figure):
    lines = [line for axes in figure.axes for line in axes.lines if line.get_gid() == "chance"]
    return sorted({round(float(y), 4) for line in lines for y in line.get_ydata()})


@pytest.mark.parametrize("across", ["age", "arm", "brain.embedder.updates", "routines.home.hours"])
def test_the_main_figure_draws_each_arms_chance(sizes, across):
    plan = {"figure": {"panels": ["recognition"], "across": across}}
    (plate,) = main_figure(replace(sizes, about=sizes.about | plan))
    assert chance_in(plate.figure) == [0.125, 0.3333]


@pytest.mark.parametrize("shown", [[], ["mum", "dad"]])
def test_so_do_the_other_figures(sizes, shown):
    (plate,) = trajectories.trajectories(sizes)
    axes = sizes.plot("recognition", people=shown, ax=Figure().subplots())
    assert chance_in(plate.figure) == chance_in(axes.figure) == [0.125, 0.3333]
    drawn = {round(line.get_ydata()[-1], 6) for line in axes.lines if line.get_gid() == "pixels"}
    own = last_day(sizes.measure("recognition", "pixels", bool(shown)))
    own = own[own["person"].isin(shown or [""])].groupby(["variant", "person"])["value"].mean()
    assert drawn == set(own.round(6))


def test_arms_that_share_a_floor_share_its_line(sizes):
    axes = sizes.plot("recognition", "two_way", ax=Figure().subplots())
    assert [line.get_color() for line in axes.lines if line.get_gid() == "chance"] == ["#666666"]


def test_each_diet_has_its_own_chance(tmp_path):
    diet = ["people=null", "routines=null", "events=null", "protocol={design: diet, frames: 2}"]
    results = studied(tmp_path, FAMILY, *diet, "sweep.protocol.people=[2, 5]", "faces.size=16")
    (plate,) = diets.accuracy(results)
    assert chance_in(plate.figure) == [0.2, 0.5]
    assert list(grids(results)["recognition, replay: chance"]["x 2"]) == ["0.500", "0.200"]
    words = level(results, last_day(results.measure("recognition")))
    assert (
        "in '2 people x 2' are chance 0.50" in words
        and "in '5 people x 2' are chance 0.20" in words
    )


def test_the_answer_gives_each_arms_floors(sizes):
    words = level(sizes, last_day(sizes.measure("recognition")))
    assert "'few, embedder.updates = 2' are chance 0.33" in words
    assert "'many, embedder.updates = 2' are chance 0.12" in words
    assert (rounded(1 / 252), rounded(0)) == ("0.004", "0.00")


def test_a_mean_of_fewer_repeats_than_the_caption_says_is_marked(sizes):
    rows = sizes.results
    table = summary_table(replace(sizes, results=rows.query("person != 'gran' or repeat == 0")))
    assert table.loc["  gran"].str.endswith("(of 1)").all()
    assert not table.loc["  mum"].str.contains("of").any()


@pytest.mark.parametrize("tests", [[91], [7, 14, 15, 16, 91], [30, 61, 91]])
def test_the_heat_map_paints_each_test_at_its_own_age(sizes, tests):
    last = sizes.results.query("day == 2")
    rows = pd.concat([last.assign(day=day, value=day / 100) for day in tests])
    (plate,) = people.people_by_age(replace(sizes, results=rows, runs=sizes.runs.assign(days=91)))
    mesh = plate.figure.axes[0].collections[0]
    edges, values = mesh.get_coordinates()[0, :, 0] * MONTH, mesh.get_array()[0]
    painted = [(edges[n], edges[n + 1], 100 * values[n]) for n in np.flatnonzero(~values.mask)]
    assert [day for *_, day in painted] == pytest.approx(tests)
    assert all(day - 5 < start < day < end < day + 5 for start, end, day in painted)


def test_an_untaught_run_records_the_settings_that_it_used(tmp_path):
    rule = ["brain={labels: encounter, embedder: {margin: 0.5, dimensions: 80}}", "duration=1"]
    run = studied(tmp_path, FAMILY, *rule).runs.iloc[0]
    used = {
        "margin": 0,
        "scale": 16,
        "learning_rate": 0.0015,
        "local_contrast": True,
        "dimensions": 72,
    }
    assert {key: run[f"brain.embedder.{key}"] for key in used} == used
    assert run["brain.replay.present"] == 0.85
    (swept := tmp_path / "swept").mkdir()
    results = studied(swept, FAMILY, *rule, "sweep.brain.embedder.learning_rate=[0.002, 0.004]")
    assert re.findall(r"learning rate ([\d.]+)\)", methods(results)) == ["0.001", "0.002"]
    assert list(results.runs["brain.embedder.learning_rate.used"]) == [0.001, 0.002]
