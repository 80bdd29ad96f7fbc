"""Whole studies, through the command line: their folder, and that work is never lost."""

import json
import os
import shutil
import signal
import subprocess
import time

import pandas as pd
import psutil
import pytest
import torch
from conftest import FAMILY, command, copy_of, simulate, wait_for

import sim
from sim.cli import main
from sim.files import locked
from sim.scenario.layers import TAKEN
from sim.study.execution.resources import jobs_on_gpu
from sim.study.folder import StudyFolder
from sim.study.inputs import Inputs

MODES = ("replay", "naive", "batch", "rehearsal")
STUDY = (
    FAMILY.replace("8 days", "24 days")
    + "arms:\n"
    + "".join(f"  {mode}: {{brain.learning: {mode}}}\n" for mode in MODES)
)
WAITS = """\
import pathlib, time, sim

class Waits(sim.Person):
    def step(self):
        hold = pathlib.Path("FOLDER", f"hold {self.model.scenario.brain.learning}")
        while self.model.day == 23 and hold.exists():
            time.sleep(0.02)
"""
IS_POSIX = os.name == "posix"
TABLES = ("results.csv", "encounters.csv", "people.csv")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    (folder / "life.yaml").write_text(STUDY)
    done = simulate("life.yaml", "--jobs", 1, cwd=folder)
    assert done.returncode == 0, done.stderr
    (out,) = (folder / "results").iterdir()
    return out


def same_tables(a, b):
    return all((a / name).read_bytes() == (b / name).read_bytes() for name in TABLES)


def is_past(out, run, day):
    folder = out / "runs" / run / "repeat-0"
    try:
        return float((folder / "progress").read_text()) >= day
    except OSError, ValueError:
        return (folder / "result.json").exists()


@pytest.fixture
def held(write, tmp_path):
    """The words for a study whose runs can be kept from finishing, so as to be stopped first."""
    plugin = write(WAITS.replace("FOLDER", tmp_path.as_posix()), "waits.py")
    return [str(write(STUDY)), "--plugin", str(plugin), "--set", "people.mum.agent=Waits"]


def hold_up(out, run):
    """The run waits on its last day until the file that this returns is deleted."""
    (file := out.parent / f"hold {run.partition('-')[2]}").touch()
    return file


def test_the_folder_holds_everything(unbroken):
    names = {*TABLES, "runs.csv", "scenario.yaml", "run.json", "report.html"}
    assert names <= {file.name for file in unbroken.iterdir()}
    figures = (
        "recognition",
        "recognition_by_person",
        "face_diet",
        "network",
        "replay",
        "face_space",
    )
    drawn = {file.name for file in (unbroken / "figures").iterdir()}
    assert drawn == {f"{name}.{kind}" for name in figures for kind in ("png", "pdf")}
    header = (unbroken / "results.csv").read_text().partition("\n")[0]
    assert header == "arm,repeat,day,met,probe,condition,person,value,n"
    columns = {name for file in unbroken.glob("*.csv") for name in pd.read_csv(file)}
    assert {name for name in columns if "." not in name} <= TAKEN  # no sweep can overwrite one
    runs = pd.read_csv(unbroken / "runs.csv")
    assert (list(runs["brain.learning"]), set(runs["updates"])) == (list(MODES), {48})
    about = json.loads((unbroken / "run.json").read_text())
    assert (about["format"], about["threads"], about["machines"][0]["torch"][:2]) == (2, [1], "2.")
    assert "told who each face is" in (unbroken / "report.html").read_text("utf-8")


def test_the_resolved_scenario_is_the_same_study_and_more_repeats_add_only_new_runs(
    unbroken, tmp_path
):
    out = copy_of(unbroken, tmp_path / "out")
    before = {file: file.stat().st_mtime_ns for file in out.rglob("result.json")}
    assert main([str(unbroken / "scenario.yaml"), "--out", str(out), "--repeats", "2"]) == 0
    assert all(file.stat().st_mtime_ns == then for file, then in before.items())
    assert (out / "results.csv").read_text().startswith((unbroken / "results.csv").read_text())
    assert len(pd.read_csv(out / "contrasts.csv")) == 6 * 6
    assert main([str(unbroken / "scenario.yaml"), "--out", str(out)]) == 0
    assert len(pd.read_csv(out / "runs.csv")) == 8


def test_a_study_killed_again_and_again_ends_as_an_unbroken_one(unbroken, held, tmp_path):
    out = tmp_path / "out"
    words = [*held, "--out", out, "--checkpoint-every", 0]
    for run, day, stop, whole_group in (
        ("0-replay", 3, "SIGINT", True),
        ("0-replay", 12, "SIGKILL", True),
        ("1-naive", 6, "SIGTERM", False),
        ("2-batch", 6, "SIGKILL", False),
        ("3-rehearsal", 9, "SIGKILL", True),
    ):
        hold = hold_up(out, run)
        process = psutil.Popen(
            command(*words, "--jobs", 1),
            start_new_session=True,
            stderr=subprocess.PIPE,
            preexec_fn=heed_ctrl_c if IS_POSIX else None,
        )
        wait_for(lambda run=run, day=day: is_past(out, run, day))
        workers = process.children(recursive=True)
        if IS_POSIX:
            (os.killpg if whole_group else os.kill)(process.pid, getattr(signal, stop))
        else:  # Windows has no signals to send
            process.kill()
        told = process.communicate(timeout=60)[1].decode()
        if IS_POSIX and stop != "SIGKILL":
            assert (process.returncode, "Traceback" in told) == (130, False)
        wait_for(lambda workers=workers: not any(map(is_alive, workers)))
        hold.unlink()
    # As if the last checkpoint had been written on another machine.
    (checkpoint,) = out.rglob("checkpoint.pt")
    state = torch.load(checkpoint, weights_only=True)
    state["machines"][0]["torch"] = "2.11.0"
    torch.save(state, checkpoint)
    assert simulate(*words).returncode == 0
    assert same_tables(out, unbroken)
    runs = sim.open_study(out).runs
    assert runs["resumes"].min() >= 1
    assert list(runs["changed_on_resume"]) == ["", "", "", "torch"]


def heed_ctrl_c():
    """A shell's background jobs ignore it, and so would whatever they start."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_two_jobs_carry_on_after_a_full_disk_to_the_same_results(unbroken, write, tmp_path):
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of files")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    words = [write(STUDY), "--out", tmp_path / "out", "--checkpoint-every", 0, "--jobs", 2]
    full = simulate(*words, preexec_fn=small_disk)
    assert (full.returncode, "File too large" in full.stderr) == (1, True)
    assert simulate(*words).returncode == 0
    assert same_tables(tmp_path / "out", unbroken)
    assert sim.open_study(tmp_path / "out").runs["resumes"].max() == 1


def test_a_failed_run_gives_its_cause_and_the_others_finish(write, tmp_path, capsys):
    arms = "arms: {wild: {brain.embedder.learning_rate: 1e30}, tame: {}}"
    assert main([str(write(FAMILY + arms)), "--out", str(tmp_path / "out"), "--jobs", "1"]) == 1
    assert (
        "wild, repeat 0: On day 0: the embedder's loss is not a number" in capsys.readouterr().err
    )
    assert sim.open_study(tmp_path / "out").arms == ["tame"]


def test_a_study_that_cannot_fit_says_so_before_it_starts(write, tmp_path, monkeypatch):
    huge = ["duration=100 years", "faces.size=256", "camera.frames_per_minute=60"]
    study = sim.load(write(), [*huge, "brain.learning=batch"])
    with pytest.raises(sim.UserError, match="this disk has"):
        sim.run(study, tmp_path / "out", quiet=True)
    monkeypatch.setattr("sim.study.runner.check_disk", lambda *_: None)
    with pytest.raises(
        sim.UserError, match=r"GB of memory, and this (machine|container or job) has"
    ):
        sim.run(study, tmp_path / "out", quiet=True)
    assert not (tmp_path / "out/runs").exists()


def test_a_small_gpu_gets_fewer_jobs_or_refuses_the_study(tmp_path):
    def runs(*overrides):
        return StudyFolder(sim.load("diet_sweep", overrides), Inputs(), tmp_path).runs(1)

    assert 1 <= jobs_on_gpu(runs(), 8e9) < jobs_on_gpu(runs(), 80e9) < 80
    with pytest.raises(sim.UserError, match="GB on the GPU, and this one has 8"):
        jobs_on_gpu(runs("faces.size=224"), 8e9)


def test_a_worker_that_is_killed_fails_its_own_run_only(held, tmp_path):
    out = tmp_path / "out"
    hold_up(out, "0-replay")
    process = psutil.Popen(command(*held, "--out", out, "--jobs", 1), stderr=subprocess.PIPE)
    wait_for(lambda: is_past(out, "0-replay", 1))
    max(process.children(recursive=True), key=lambda child: child.memory_info().rss).kill()
    assert (
        "replay, repeat 0: its process was killed" in process.communicate(timeout=200)[1].decode()
    )
    assert (process.returncode, sim.open_study(out).arms) == (1, list(MODES[1:]))


def test_a_folder_that_is_busy_or_holds_something_else_is_refused_untouched(
    unbroken, write, tmp_path, capsys
):
    def contents():
        return {file: file.read_bytes() for file in unbroken.rglob("*") if file.is_file()}

    file, before = str(write(STUDY)), contents()
    with locked(unbroken):
        assert main([file, "--out", str(unbroken)]) == 2
    assert main([file, "--out", str(unbroken), "--seed", "1"]) == 2
    assert main([file, "--out", str(tmp_path)]) == 2
    told = capsys.readouterr().err
    assert all(why in told for why in ("another command", "other settings", "other files"))
    assert contents() == before


@pytest.mark.parametrize(
    "mistake",
    [["--set", "brain.learning=magic"], ["--device", "abacus"], ["--set", "faces.photos=nowhere"]],
)
def test_a_mistake_exits_2_before_any_work(write, tmp_path, mistake):
    assert main([str(write()), "--out", str(tmp_path / "out"), *mistake]) == 2
    assert not (tmp_path / "out").exists()


@pytest.fixture
def slurm(tmp_path_factory, monkeypatch, request):
    if not shutil.which("slurmctld") or os.geteuid() != 0:
        pytest.skip("a private Slurm needs root and Debian's packages")
    folder = tmp_path_factory.mktemp("slurm")
    cluster = subprocess.Popen([request.config.rootpath / "tools/one_node_slurm.sh", folder])
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))

    def ask(*words):
        return subprocess.run(words, capture_output=True, text=True, timeout=60).stdout

    try:
        wait_for(lambda: (folder / "slurmd.log").exists() and "idle" in ask("sinfo"), 60)
        yield ask
    finally:
        ask("scancel", "--user=root")
        cluster.terminate()
        cluster.wait(30)


def task_of(out, index):
    """The Python process of one task in this study's job array."""
    (task,) = (
        process
        for process in psutil.process_iter(["name", "cmdline", "environ"])
        if process.info["name"].startswith("python")
        and str(out / "slurm") in (process.info["cmdline"] or ())
        and process.info["environ"]["SLURM_ARRAY_TASK_ID"] == index
    )
    return task


def test_slurm_gives_the_same_results_through_a_requeue(unbroken, held, tmp_path, slurm):
    out = tmp_path / "out"
    words = [*held, "--out", str(out), "--slurm", "--checkpoint-every", "0"]
    assert main([*words, "--set", "slurm.partition=nowhere"]) == 2
    words += ["--set", "slurm={partition: main, minutes: 5}"]
    timed_out, preempted = hold_up(out, "0-replay"), hold_up(out, "2-batch")
    assert main(words) == 0
    tickets = {file: file.read_text() for file in sorted(out.rglob("job"))}
    assert main(words) == 0
    assert {file: file.read_text() for file in out.rglob("job")} == tickets  # none is sent twice
    first, _, third, _ = tickets.values()
    wait_for(lambda: is_past(out, "0-replay", 2))
    # What Slurm sends just before the time limit. Sent by scancel, it can arrive twice.
    task_of(out, "0").send_signal(signal.SIGUSR2)
    wait_for(lambda: "PENDING" in slurm("squeue", "--format=%T", "--jobs", first))
    timed_out.unlink(missing_ok=True)
    wait_for(lambda: is_past(out, "2-batch", 2))
    slurm("scontrol", "requeue", third)  # what pre-emption does
    wait_for(lambda: "PENDING" in slurm("squeue", "--format=%T", "--jobs", third))
    preempted.unlink(missing_ok=True)
    wait_for(lambda: time.sleep(0.5) or not slurm("squeue", "--noheader"), 240)
    assert main(words) == 0
    assert same_tables(out, unbroken)
    assert list(sim.open_study(out).runs["resumes"]) == [1, 0, 1, 0]
