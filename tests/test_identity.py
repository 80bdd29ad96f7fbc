"""What makes two studies the same one."""

import os
import subprocess
import sys

import pytest
from conftest import FAMILY, ROOT
from pydantic import create_model

import sim
from models.settings import EmbedderSettings
from sim.cli import main
from sim.plugins import load_plugin
from sim.scenario.meaning import meaning
from sim.study.identity import identity


@pytest.mark.parametrize(
    "same",
    [
        ["title=A corrected title", "question=Why?", "routines_overlap=true"],
        ["repeats=7", "slurm.minutes=5", "figure.panels=recognition"],
        ["brain.embedder.margin=0.3", "faces.ancestry=European", "routines.home.place=home"],
        ["duration=8", "routines.home={days: daily, hours: 120 min}"],
    ],
)
def test_settings_are_compared_by_their_meaning(write, same):
    assert identity(sim.load(write(), same), []) == identity(sim.load(write()), [])


def test_order_counts_only_where_it_can_change_a_life(write):
    def study(*overrides):
        return identity(sim.load(write(), overrides), [])

    assert study("probes={headcam: {at: [1, 2]}, views: {}}") == study(
        "probes={views: {}, headcam: {at: [2, 1]}}"
    )
    assert study("people={ann: {}, bo: {}}") != study("people={bo: {}, ann: {}}")
    assert study("probes.a.type=views") != study("probes.a.type=features")
    assert study("precision=float32") != study()


def test_a_new_setting_at_its_default_leaves_the_meaning_as_it_was(family):
    scenario, later = family(), create_model("Later", __base__=EmbedderSettings, novelty=(int, 3))

    def with_setting(**given):
        embedder = later(**scenario.brain.embedder.model_dump(), **given)
        brain = scenario.brain.model_copy(update={"embedder": embedder})
        return meaning(scenario.model_copy(update={"brain": brain}))

    assert with_setting() == meaning(scenario) != with_setting(novelty=4)


def test_the_fingerprint_of_a_stored_study_never_changes(write):
    """If this fails, every folder of format 2 has become another study."""
    assert (
        identity(sim.load(write(FAMILY + "arms: {a: {}}"), ["sweep.seed=[1, 2]"]), [])
        == "b74297f70d762316"
    )


@pytest.mark.usefixtures("in_one_process")
def test_a_corrected_title_reaches_the_report_without_a_new_run(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = sim.run(sim.load(write(), ["duration=1", "title=Tittle"]), quiet=True)
    monkeypatch.setattr("sim.study.runner.run_locally", None)
    again = sim.run(sim.load(write(), ["duration=1", "title=Mended"]), quiet=True)
    assert again.folder == first.folder
    assert "Mended" in (again.folder / "report.html").read_text("utf-8")


PLUGIN = """\
import dataclasses, enum, functools, re
import numpy as np, pandas as pd, sim, torch
from math import sin as wave
import helpers

TABLE = {"mum": [1, {2.5: "a"}]}
ARRAY = np.arange(3000)
SCALAR = np.float32(0.25)
TENSOR = torch.tensor([7.0])
FRAME = pd.DataFrame({"x": [11]})
NAMES = {"ann", "bo"}
PATTERN = re.compile("m.m")
NOTHING = None
HALF = functools.partial(pow, 12)

@dataclasses.dataclass
class Options:
    gain: float = 13

class Mode(enum.Enum):
    ON = 14

def scaled(by):
    return lambda x, *, plus=15: by * x + plus

OPTIONS, DOUBLE = Options(16), scaled(17)

@functools.cache
def cached():
    return -18

@torch.no_grad()
def decorated():
    return 19

class Own(sim.Probe):
    type: str = "own"
    people: int = 20

    @property
    def level(self):
        return 21

    def measure(self, lab):
        used = TABLE, ARRAY, SCALAR, TENSOR, FRAME, NAMES, PATTERN, NOTHING, HALF, OPTIONS, Mode
        yield sim.Row(DOUBLE(cached() + decorated() + wave(helpers.SCALE)) + (used in {22, 23}), 1)
"""
EDITS = [
    *(('"a"', '"b"'), ("2.5:", "3.5:"), ("0.25", "0.5"), ("7.0", "8.0"), ('"bo"', '"cy"')),
    *(("np.arange(3000)", "np.arange(3000) * (np.arange(3000) != 1500)"), ("m.m", "d.d")),
    *(("= None", "= True"), ("import sin", "import cos"), ("+ plus", "- plus")),
    *((str(number), "99") for number in range(11, 23)),
]


@pytest.fixture
def study_with(write, monkeypatch):
    monkeypatch.syspath_prepend(write("SCALE = 1", "helpers.py").parent)
    monkeypatch.delitem(sys.modules, "helpers", raising=False)

    def study_with(code):
        load_plugin(write(code, "own.py"))
        return identity(sim.load(write(), ["probes.own={}"]), [])

    return study_with


def test_any_edit_of_a_plugin_makes_another_study_and_a_comment_does_not(study_with):
    usual = study_with(PLUGIN)
    assert study_with("# A comment\n" + PLUGIN + "UNUSED = 1") == usual
    assert [edit for edit in EDITS if study_with(PLUGIN.replace(*edit)) == usual] == []
    sys.modules["helpers"].SCALE = 2
    assert study_with(PLUGIN) != usual


def test_an_unchanged_plugin_is_the_same_study_in_a_new_process(write, tmp_path):
    code = (
        "import sys, sim; from sim.plugins import load_plugin; from pathlib import Path\n"
        "from sim.study.identity import identity; load_plugin(Path('own.py'))\n"
        "print(identity(sim.load('life.yaml', ['probes.own={}']), []))"
    )
    write(PLUGIN, "own.py"), write("SCALE = 1", "helpers.py"), write()
    found = set()
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(ROOT)}
        found.add(
            subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
        )
    assert len(found) == 1


@pytest.mark.usefixtures("in_one_process")
def test_a_folder_says_that_it_is_the_plugin_that_differs(write, tmp_path, capsys):
    code = "import sim\nW = {'a': 1}\nclass Own(sim.Probe):\n    type: str = 'own'\n"
    code += "    def measure(self, lab): yield sim.Row(W['a'], 1)\n"
    words = [str(write()), "--out", str(tmp_path / "out"), "--set", "duration=1", "probes.own={}"]
    assert main([*words, "--plugin", str(write(code, "own.py"))]) == 0
    assert main([*words, "--plugin", str(write(code.replace("1}", "2}"), "own.py"))]) == 2
    assert "a study with other plug-in code" in capsys.readouterr().err


def test_a_plugin_may_import_its_helpers_lazily(write, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write("SCALE = 0.25", "scales.py").parent))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "scales", raising=False)
    code = """
import sim
lazy import scales
class Own(sim.Probe):
    type: str = "own"
    def measure(self, lab):
        yield sim.Row(scales.SCALE, 1)
"""
    load_plugin(write(code, "own.py"))
    study = sim.load(write(), ["duration=1", "probes={own: {}}"])
    assert set(sim.run(study, tmp_path / "out", quiet=True).measure("own")["value"]) == {0.25}
    before, sys.modules["scales"].SCALE = identity(study, []), 2
    assert identity(study, []) != before
