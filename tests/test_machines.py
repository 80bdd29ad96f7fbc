"""Devices, precision, memory limits and files in use, on machines other than this one."""

import threading
from pathlib import Path

import pytest
import torch
from conftest import photos, picture
from torch.torch_version import TorchVersion

import sim
from models.devices import choose_device
from models.hardware import Hardware
from sim.cli import main
from sim.files import write_text
from sim.study.execution import memory_limit as limits
from sim.study.execution.local import affordable_jobs
from sim.study.execution.memory_limit import memory_limit
from sim.study.folder import StudyFolder
from sim.study.inputs import Inputs
from sim.study.reference import reference_of, study_of

GIB = 2**30


@pytest.mark.parametrize(
    ("capabilities", "asked", "used"),
    [
        ({"avx2": True}, None, "float32"),
        ({"avx512_bf16": True}, None, "bfloat16"),
        ({"amx_bf16": True}, "bfloat16", "bfloat16"),
        ({"avx512_bf16": True}, "float32", "float32"),
    ],
)
def test_bfloat16_is_used_where_the_processor_has_it_unless_float32_is_asked_for(
    monkeypatch, capabilities, asked, used
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    assert Hardware.find("cpu", asked).precision == used


def test_bfloat16_is_refused_before_any_work_where_there_is_none(write, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    with pytest.raises(sim.UserError, match="has no bfloat16"):
        sim.run(sim.load(write(), ["precision=bfloat16"]), tmp_path / "out", device="cpu")
    assert not (tmp_path / "out").exists()


@pytest.mark.usefixtures("in_one_process")
def test_float32_reaches_the_run_its_saved_brain_and_its_reference(write, tmp_path):
    assert main([str(write()), "--precision", "float32", "--out", str(tmp_path / "out")]) == 0
    results = sim.open_study(tmp_path / "out")
    assert list(results.runs["precision"]) == ["float32"]
    assert results.brain().brain.hardware.precision == "float32"
    scenario = sim.load("diet_quick", ["precision=float32"]).scenario()
    assert study_of(reference_of(scenario)).base.precision == "float32"


@pytest.fixture
def cards(monkeypatch):
    def fit(capabilities, kernels="sm_75 sm_80 sm_86 sm_90 sm_100a"):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(capabilities))
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(capabilities))
        monkeypatch.setattr(torch.cuda, "get_device_capability", capabilities.__getitem__)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "GeForce")
        monkeypatch.setattr(torch.cuda, "get_arch_list", kernels.split)

    return fit


@pytest.mark.parametrize(
    ("capabilities", "kernels", "chosen"),
    [
        ([(6, 1)], "sm_75 sm_80 compute_80", "cpu"),
        ([(8, 9)], "sm_75 sm_86 sm_90", "cuda:0"),
        ([(12, 0)], "sm_86 sm_90", "cpu"),
        ([(12, 0)], "sm_90 compute_90", "cuda:0"),
        ([(10, 3)], "sm_100a compute_90a", "cpu"),
        ([(6, 1), (9, 0)], "sm_90a", "cuda:1"),
    ],
)
def test_auto_takes_only_a_card_that_torch_has_kernels_for(cards, capabilities, kernels, chosen):
    cards(capabilities, kernels)
    assert str(choose_device("auto")) == chosen


def test_a_card_without_kernels_is_refused_by_name(cards):
    cards([(6, 1)])
    with pytest.raises(ValueError, match="no kernels for this card, a GeForce"):
        choose_device("cuda")


def test_mps_must_be_asked_for_and_needs_a_torch_whose_gradients_are_right(cards, monkeypatch):
    cards([])
    monkeypatch.setattr(torch.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch, "__version__", TorchVersion("2.14.0"))
    assert (choose_device("auto").type, choose_device("mps").type) == ("cpu", "mps")
    monkeypatch.setattr(torch, "__version__", TorchVersion("2.9.1"))
    with pytest.raises(ValueError, match="wrong gradients"):
        choose_device("mps")


@pytest.fixture
def system(tmp_path, monkeypatch, write):
    monkeypatch.setattr(limits, "SYSTEM", tmp_path / "system")
    for name in ("MEM_PER_NODE", "MEM_PER_CPU"):
        monkeypatch.delenv(f"SLURM_{name}", raising=False)
    return lambda files: [write(str(text), f"system/{name}") for name, text in files.items()]


@pytest.mark.parametrize(
    "files",
    [
        {
            "proc/self/cgroup": "0::/\n",
            "sys/fs/cgroup/memory.max": GIB // 2,
            "sys/fs/cgroup/memory.stat": f"anon {GIB // 4}\nfile {GIB // 4}\n",
        },
        {
            "proc/self/cgroup": "0::/slurm/job_7/step_0\n",
            "sys/fs/cgroup/slurm/job_7/step_0/memory.max": "max\n",
            "sys/fs/cgroup/slurm/job_7/memory.max": GIB // 2,
            "sys/fs/cgroup/slurm/job_7/memory.stat": f"anon {GIB // 4}\n",
        },
        {
            "proc/self/cgroup": "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": GIB // 2,
            "sys/fs/cgroup/memory/memory.stat": f"cache 9\ntotal_rss {GIB // 4}\n",
        },
    ],
    ids=["container", "job", "older container"],
)
def test_a_control_groups_limit_refuses_a_study_that_cannot_fit(system, write, tmp_path, files):
    system(files)
    assert memory_limit() == (GIB // 2, GIB // 4, "this container or job")
    with pytest.raises(sim.UserError, match=r"this container or job has 0\.5"):
        sim.run(write(), tmp_path / "out", quiet=True)


@pytest.mark.parametrize(
    "given", [{"MEM_PER_NODE": "2048"}, {"MEM_PER_CPU": "512", "CPUS_ON_NODE": "4"}]
)
def test_a_slurm_jobs_memory_limits_the_jobs(system, write, tmp_path, monkeypatch, given):
    monkeypatch.setattr("sim.study.execution.local.cpu_count", lambda: 64)
    runs = StudyFolder(sim.load(write()), Inputs(), tmp_path).runs(1)
    assert memory_limit().owner == "this machine"
    for name, value in given.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert (memory_limit().total, affordable_jobs(runs)) == (2 * GIB, 1)


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path, monkeypatch):
    """As on Windows, where this is so without the patch."""
    (file := tmp_path / "run.json").write_text("old")
    reader, replace = file.open(), Path.replace

    def unless_open(draft, target):
        if not reader.closed:
            raise PermissionError(13, "The file is being used by another process")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", unless_open)
    threading.Timer(0.1, reader.close).start()
    write_text(file, "new")
    assert file.read_text() == "new"


@pytest.mark.usefixtures("in_one_process")
def test_a_file_in_use_fails_neither_a_finished_run_nor_the_photo_cache(
    write, tmp_path, monkeypatch
):
    root, unlink = photos(tmp_path / "faces", dict.fromkeys("abc", 3)), Path.unlink

    def unless_in_use(file, missing_ok=False):
        if file.name == "progress" or file.suffix == ".raw":
            raise PermissionError(13, "The file is being used by another process")
        unlink(file, missing_ok)

    monkeypatch.setattr(Path, "unlink", unless_in_use)
    study = sim.load(write(), [f"faces.photos={root}", "duration=1"])
    Inputs().read_all(study)
    picture(99).save(root / "a/frame_0.png")
    assert len(sim.run(study, tmp_path / "out", quiet=True).runs) == 1
