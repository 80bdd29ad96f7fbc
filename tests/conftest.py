import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from hypothesis import settings
from PIL import Image
from threadpoolctl import threadpool_limits

import sim
from models.hardware import Hardware
from sim.scenario.expansion import Variant
from sim.study.inputs import Inputs
from sim.study.life import Life
from sim.study.local import warm_up
from sim.study.worker import carry_out
from sim.world.model import World

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)
threadpool_limits(1)

FAMILY = """\
duration: 8 days
people:
  mum: {sex: female, age: 31}
  dad: {sex: male, age: 33}
  gran: {sex: female, age: 62, parent_of: mum}
routines:
  home: {who: mum, hours: 2}
  evenings: {who: [mum, dad], hours: 1}
  visits: {who: gran, days: [mon, wed, sat], hours: 1}
events:
  move: {at: 4, leaves: gran}
faces: {size: 24}
brain:
  embedder: {width: 8, updates: 2, batch: 12, dimensions: 72}
  autoencoder: {updates: 2, batch: 8}
probes:
  recognition: {every: 4 days, frames: 6}
"""


def pytest_collection_finish():
    warm_up("cpu")  # as a worker does, which spares the garbage collector all that is imported


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIRSTFACES_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def in_one_process(monkeypatch):
    """Saves starting a worker, in tests that are not about workers."""

    def run_here(runs, options, jobs, quiet):
        return {str(run): cause for run in runs if (cause := carry_out(run, options))}

    monkeypatch.setattr("sim.study.conduct.run_locally", run_here)


@pytest.fixture
def write(tmp_path):
    def write(text=FAMILY, name="life.yaml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text if isinstance(text, str) else yaml.safe_dump(text), encoding="utf-8")
        return path

    return write


@pytest.fixture
def family(write):
    """The small scenario above, with overrides."""
    return lambda *overrides: sim.load(write(), overrides).variants[0].scenario


def lived(scenario, repeat=0):
    world = World(scenario, repeat)
    world.run_model()
    return world


def born(scenario, repeat=0, device="cpu"):
    variant = Variant("", {}, scenario, scenario.kinds)
    return Life(variant, repeat, Hardware.find(device), Inputs().library(scenario))


def grown(scenario, repeat=0, device="cpu"):
    life = born(scenario, repeat, device)
    while life.world.running:
        life.live_a_day()
    return life


def last(life, probe="recognition"):
    """The last day's values of a probe, by condition and person."""
    rows = [row for row in life.rows if row[0] == life.world.day and row[2] == probe]
    return {(condition, person): value for *_, condition, person, value, _ in rows}


def command(*words):
    return [sys.executable, str(ROOT / "simulate.py"), *map(str, words)]


def simulate(*words, **options):
    return subprocess.run(command(*words), capture_output=True, text=True, timeout=300, **options)


def picture(seed, size=40):
    """A smooth picture that is different for each seed."""
    coarse = np.random.default_rng(seed).integers(30, 225, (4, 4, 3), np.uint8)
    return Image.fromarray(coarse).resize((size, size), Image.Resampling.BICUBIC)


def photos(root, layout):
    """Fill folders with distinct pictures: {"ann/monday": 3} makes three there."""
    for number, (folder, count) in enumerate(layout.items()):
        (root / folder).mkdir(parents=True, exist_ok=True)
        for frame in range(count):
            picture([number, frame]).save(root / folder / f"frame_{frame}.png")
    return root


def needs(name):
    return pytest.mark.skipif(not (DATA / name).exists(), reason=f"{name} is not at hand")
