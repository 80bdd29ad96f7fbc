"""Arms that share a life share its work, and their results are those of each arm alone."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from conftest import photos, run_here
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.faces.rendered import source as rendered
from sim.probes.lab import observers
from sim.settings.events import Event
from sim.shared_work import SharedWork
from sim.study.execution import local
from sim.study.execution.turns import in_turns
from sim.study.life.life import Life
from sim.study.sharing import branch_points

SMALL = ["vision.acuity=growing", "probes.verification={people: 3, frames: 2, every: 4}"]
SMALL += ["probes.encounter_alarms={people: 2, frames: 2, known_encounters: 2}"]
FROZEN = {
    f"day {day}": f"{{events.stop: {{at: {day}, freeze: embedder}}}}" for day in (6, 0, 2, 3)
} | {"never": "{}"}
OTHERS = {
    "blind": "{events.stop: {at: 5, deprivation: {}}}",
    "newcomer": "{events.stop: {at: 5, arrives: dad}}",
    "masks": "{events.stop: {at: 3, changes: mum, look: {mask: true}}}",
    "wide": "{brain.embedder.width: 12}",
    "plain": "{brain.memory.distance: cosine}",
    "batch": "{brain.learning: batch}",
}


def arms(chosen):
    return "arms={" + ", ".join(f"{name}: {own}" for name, own in chosen.items()) + "}"


def of_arm(results, table, arm):
    rows = pd.read_csv(results.folder / f"{table}.csv", dtype=str)
    return rows[rows["arm"] == arm].reset_index(drop=True)


@pytest.fixture
def without_report(monkeypatch):
    monkeypatch.setattr("sim.study.runner.write_report", lambda results: None)


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_arm_gives_what_it_gives_alone(write, tmp_path, request, without_report, jobs):
    every = FROZEN | OTHERS
    together = sim.run(sim.load(write(), [*SMALL, arms(every)]), tmp_path / "all", jobs=jobs)
    assert not (together.folder / ".shared").exists()
    request.getfixturevalue("in_one_process")
    for arm, own in every.items():
        alone = sim.run(sim.load(write(), [*SMALL, arms({arm: own})]), tmp_path / arm)
        for table in ("results", "encounters"):
            assert of_arm(together, table, arm).equals(of_arm(alone, table, arm)), arm


def test_frames_floors_and_days_are_worked_out_once(
    write, tmp_path, monkeypatch, in_one_process, without_report
):
    shots, days, floors = Counter(), Counter(), []
    shoot, live, pixels = rendered.shoot, Life.live_a_day, observers.pixels
    monkeypatch.setattr(rendered, "shoot", lambda *how: shots.update([how[-1]]) or shoot(*how))
    monkeypatch.setattr(Life, "live_a_day", lambda own: days.update([own.world.day]) or live(own))
    monkeypatch.setattr(observers, "pixels", lambda frames: floors.append(1) or pixels(frames))
    sim.run(sim.load(write(), [*SMALL, arms(FROZEN)]), tmp_path / "all")
    assert [days[day] for day in range(8)] == [2, 2, 3, 4, 4, 4, 5, 5]
    lived = [count for stream, count in shots.items() if "routine" in stream.key]
    assert len(lived) > sum(count > 1 for count in lived) == 0
    together = len(floors)
    sim.run(sim.load(write(), SMALL), tmp_path / "one")
    assert together == len(floors) - together


def test_a_shared_life_of_photos_leaves_none_behind(write, tmp_path, in_one_process):
    root = photos(tmp_path / "faces", {f"s{n}": 6 for n in range(3)})
    settings = [f"faces.photos={root}", "brain.learning=batch", arms(FROZEN)]
    folder = sim.run(sim.load(write(), settings), tmp_path / "out").folder
    assert {file.name for file in folder.rglob("*.pt")} == {"brain.pt"}
    assert not (folder / ".shared").exists()


@pytest.mark.parametrize("own", ["save_brains=[3]", "probes.recognition={every: 3, trials: true}"])
def test_no_days_are_shared_once_an_arm_writes_files_of_its_own(write, own):
    scenarios = [variant.scenario for variant in sim.load(write(), [own, arms(FROZEN)]).variants]
    assert {day for points in branch_points(scenarios) for day in points} == {2}


@pytest.fixture(scope="module")
def base():
    return sim.load("small_family", ["duration=8"]).scenario()


@given(st.lists(st.frozensets(st.integers(0, 7), max_size=3), min_size=2, max_size=5, unique=True))
def test_arms_share_a_state_just_where_their_earlier_events_agree(base, starts):
    events = [{f"e{day}": Event(at=day, freeze="memory") for day in sorted(own)} for own in starts]
    points = branch_points([base.model_copy(update={"events": own}) for own in events])
    for first, one in zip(starts, points, strict=True):
        for second, other in zip(starts, points, strict=True):
            parting = min(first ^ second, default=8)
            shared = [day for day in one if other.get(day) == one[day]]
            assert first == second or max(shared, default=0) == parting


@pytest.mark.parametrize("kept", [0, 10, 150, -30])
def test_a_damaged_array_is_made_again(tmp_path, kept):
    shared = SharedWork(tmp_path)
    shared.array("key", lambda: np.arange(40))
    assert shared.array("key", lambda: np.zeros(1)).tolist() == list(range(40))
    (file,) = (file for file in tmp_path.iterdir() if not file.suffix)
    file.write_bytes(file.read_bytes()[:kept])
    assert shared.array("key", lambda: np.ones(2)).tolist() == [1, 1]


def test_nothing_is_shared_on_a_nearly_full_disk(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.shared_work.RESERVE", float("inf"))
    shared = SharedWork(tmp_path)
    assert [shared.array("key", lambda n=n: np.array(n)) for n in (1, 2)] == [1, 2]


def test_runs_that_take_turns_give_the_same_tables(write, tmp_path, monkeypatch, without_report):
    monkeypatch.setattr("sim.study.execution.turns.SHORTEST_TURN", 0)
    planned = []
    monkeypatch.setattr(local, "in_turns", lambda *how: planned.extend(in_turns(*how)) or planned)
    three = {mode: f"{{brain.learning: {mode}}}" for mode in ("replay", "naive", "batch")}
    study = sim.load(write(), [*SMALL, arms(three), "brain.embedder.updates=4"])
    turns = sim.run(study, tmp_path / "turns", jobs=2)
    assert [run.pause for run in planned] == [4, 4, 4, None, None, None]
    assert turns.runs["resumes"].tolist() == [0, 0, 0]
    monkeypatch.setattr("sim.study.runner.run_locally", run_here)
    whole = sim.run(study, tmp_path / "whole")
    for table in ("results.csv", "encounters.csv"):
        assert (turns.folder / table).read_text() == (whole.folder / table).read_text()
