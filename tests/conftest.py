import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import get_origin
from urllib.parse import unquote

import matplotlib
import numpy as np
import pandas as pd
import pytest
import torch
import yaml
from hypothesis import settings
from PIL import Image
from threadpoolctl import threadpool_limits

import sim
from models.hardware import Hardware
from models.registry import REGISTRY, is_users
from sim.probes import PROBES
from sim.scenario.expansion import Variant
from sim.scenario.keys import fields_of, model_in
from sim.scenario.meaning import NOT_THE_RUN
from sim.study.execution.local import warm_up
from sim.study.execution.worker import carry_out
from sim.study.inputs import Inputs
from sim.study.life.life import Life
from sim.world.model import World

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"
BUILT_IN_PROBES = dict(PROBES)  # before any test has added its own

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
matplotlib.use("agg")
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


def run_here(runs, options, jobs, quiet):
    return {str(run): cause for run in runs if (cause := carry_out(run, options))}


@pytest.fixture(autouse=True, scope="module")
def own_registry():
    """What one file's tests register is gone for the next."""
    yield
    for parts in REGISTRY.values():
        for name in [name for name, part in parts.items() if is_users(part)]:
            del parts[name]


@pytest.fixture
def in_one_process(monkeypatch):
    """Saves starting a worker, in tests that are not about workers."""
    monkeypatch.setattr("sim.study.runner.run_locally", run_here)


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


@pytest.fixture(params=["float32", "bfloat16"])
def precision(request):
    """Each that this processor has, as an override. Rounding sends a life on another course."""
    if request.param == "bfloat16" and not Hardware.find("cpu").bfloat16:
        pytest.skip("this processor has no bfloat16")
    return f"precision={request.param}"


def lived(scenario, repeat=0):
    world = World(scenario, repeat)
    world.run_model()
    return world


def born(scenario, repeat=0, device="cpu"):
    variant = Variant("", {}, scenario, scenario.kinds)
    return Life(
        variant, repeat, Hardware.find(device, scenario.precision), Inputs().library(scenario)
    )


def grown(scenario, repeat=0, device="cpu"):
    life = born(scenario, repeat, device)
    while life.world.running:
        life.live_a_day()
    return life


def last(life, probe="recognition"):
    """The last day's values of a probe, by condition and person."""
    rows = [row for row in life.rows if row[0] == life.world.day and row[2] == probe]
    return {(condition, person): value for *_, condition, person, value, _ in rows}


def over_lives(scenario, lives, probe="recognition"):
    """The means of `last` over so many repeats."""
    return pd.DataFrame([last(grown(scenario, n), probe) for n in range(lives)]).mean().to_dict()


def command(*words):
    return [sys.executable, str(ROOT / "simulate.py"), *map(str, words)]


def simulate(*words, **options):
    return subprocess.run(command(*words), capture_output=True, text=True, timeout=300, **options)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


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


def copy_of_lfw(root, people, size=112):
    """Two photos each of some made-up people, laid out as LFW is."""
    for number, name in enumerate(people):
        (root / name).mkdir(parents=True)
        for shot in (1, 2):
            photo = Image.blend(picture(number, size), picture([number, shot, 1], size), 0.1)
            photo.save(root / name / f"{name}_{shot:04d}.jpg")
    return root


@pytest.fixture(scope="session")
def every_probe(tmp_path_factory):
    """By its type, the override that adds each registered probe at a small size."""
    people = [f"Some_One{letter}" for letter in "ABCD"]
    lfw = copy_of_lfw(tmp_path_factory.mktemp("lfw"), people, 32)
    pairs = [f"{name} 1 2\n{name} 1 {people[n - 1]} 2\n" for n, name in enumerate(people)]
    (lfw / "pairs.txt").write_text("".join(pairs))
    own = {"lfw": {"path": str(lfw)}, "preference": {"of": {"who": "mum"}}}
    own["looking"] = {"familiarise": {"until": "habituated"}, "exclude": {"unhabituated": False}}
    few = {"people": 4, "frames": 3, "known_frames": 3}
    found = {}
    for kind, probe in BUILT_IN_PROBES.items():
        settings = {key: count for key, count in few.items() if key in probe.model_fields}
        found[kind] = f"probes.{kind}={json.dumps(settings | own.get(kind, {}))}"
    return found


def settings_in(model, above=()):
    """Every setting of a schema, with * for a name of the user's."""
    for name, field in fields_of(model).items():
        key, nested = (*above, name), model_in(field.annotation)
        if key in NOT_THE_RUN:
            continue
        if not nested:
            yield key, field
        elif key == ("probes",):
            for kind, probe in BUILT_IN_PROBES.items():
                yield from settings_in(probe, (*key, kind))
        else:
            yield from settings_in(
                nested, (*key, "*") if get_origin(field.annotation) is dict else key
            )


def copy_of(folder, target):
    return shutil.copytree(folder, target, copy_function=shutil.copy)  # Wine lacks what copy2 calls


def cut_short(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def needs(name):
    return pytest.mark.skipif(not (DATA / name).exists(), reason=f"{name} is not at hand")


def unpacked(name, folder):
    with tarfile.open(DATA / f"{name}.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / name


def in_browser(page, script, *options):
    """What a script at the end of a page leaves as JSON in its title."""
    copy = page.with_name(f"tried-{page.name}")
    copy.write_bytes(page.read_bytes() + script.encode())
    options += ("--headless", "--disable-background-networking", "--dump-dom")
    options += ("--no-sandbox",) * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        words = ["chromium", *options, f"--user-data-dir={profile}", copy.as_uri()]
        dom = subprocess.run(words, capture_output=True, text=True, timeout=90).stdout
    copy.unlink()
    return json.loads(unquote(re.search("<title>(.*?)</title>", dom)[1]))
