"""The docs say what the product does, and their commands and code run."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys

import jsonschema
import nbformat
import pandas as pd
import pytest
import yaml
from conftest import FAMILY, ROOT, copy_of, photos
from nbclient import NotebookClient
from yamlcore import CoreLoader

import sim
from sim.cli import main
from sim.scenario.bundled import bundled
from sim.settings.features import FEATURES

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
QUICK = ["faces.size=24", "brain.embedder={width: 8, updates: 1}", "brain.autoencoder.updates=1"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(c, comments=True)[2:] for c in lines if c.startswith("python simulate.py")]


def test_the_generated_files_are_current():
    for file, text in runpy.run_path(ROOT / "tools/write_reference.py")["FILES"].items():
        assert (ROOT / file).read_text(encoding="utf-8") == text(), file


def test_the_json_schema_accepts_every_scenario_and_marks_an_unknown_key():
    schema = json.loads((ROOT / "scenarios/scenario.schema.json").read_text("utf-8"))
    jsonschema.Draft7Validator.check_schema(schema)
    is_valid = jsonschema.Draft7Validator(schema).is_valid
    texts = [file.read_text("utf-8") for file in bundled().values()]
    for text in (*texts, *blocks("docs/tutorial.md", "yaml")):
        assert is_valid(yaml.load(text, CoreLoader)), text
    for wrong in (
        "peple: {}",
        "routines: {a: {huors: 1}}",
        "probes: {recognition: {ancestry: asian}}",
        "probes: {a: {type: lfw, frames: 3}}",
        "arms: {a: {brain: {lerning: naive}}}",
    ):
        assert not is_valid(yaml.load(wrong, CoreLoader)), wrong


def test_every_feature_is_listed():
    page = (ROOT / "docs/model.md").read_text(encoding="utf-8")
    assert [name for name in FEATURES if f"`{name}`" not in page] == []


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, part in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if part else [""]
            anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert part in anchors, f"{page.name}: {file}#{part}"


def test_no_command_needs_one_kind_of_shell():
    """zsh and PowerShell do not split a variable into words, and PowerShell has no backslash."""
    lines = (line for page in PAGES for line in page.read_text("utf-8").splitlines())
    assert [line for line in lines if "simulate.py" in line and re.search(r"\$|\\$", line)] == []


def test_the_guides_examples_make_one_scenario(write):
    examples = [text for text in blocks("docs/scenarios.md", "yaml") if "schedule:" not in text]
    study = sim.load(write("".join(examples)))
    assert len(study.variants) * study.base.repeats == 90


@pytest.mark.usefixtures("in_one_process")
@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_a_page_can_be_followed(page, tmp_path, monkeypatch):
    """As it is written, but with a small brain and, for the README's year, three days."""
    monkeypatch.chdir(tmp_path)
    copy_of(ROOT / "scenarios", tmp_path / "scenarios")
    (tmp_path / "nanny.yaml").write_text(blocks("docs/tutorial.md", "yaml")[0])
    assert commands(page)
    for words in commands(page):
        is_run = words[0].endswith(".yaml")
        short = ["duration=3"] if page == "README.md" else ["probes.recognition.frames=5"]
        assert main([*words, *(["--set", *QUICK, *short] if is_run else [])]) == 0
    for code in blocks(page, "python"):
        exec(code, {})
    assert list(tmp_path.glob("results/*/report.html"))
    if page != "README.md":
        for made in (
            "nanny.pdf",
            "results/nanny-preview.html",
            "results/nanny/plots/recognition.pdf",
        ):
            assert (tmp_path / made).stat().st_size > 5000


@pytest.mark.parametrize("way", ["script", "notebook"])
def test_the_python_page_runs_without_a_main_guard(way, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))  # so that it need not be installed
    photos(tmp_path, {"my_faces": 3})
    cells = blocks("docs/python.md", "python")
    cells = [cell.replace('"arms.stays=null"', f'"arms.stays=null", *{QUICK}') for cell in cells]
    if way == "script":
        (tmp_path / "mine.py").write_text("\n".join(cells))
        environment = os.environ | {"MPLBACKEND": "agg"}
        subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, env=environment, check=True)
    else:
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        client = NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
        client.km = client.create_kernel_manager()
        if os.name == "posix":  # Windows has only the loopback port
            client.km.transport, client.km.ip = "ipc", str(tmp_path / "kernel")
        client.execute(cleanup_kc=True)
        assert any("image/png" in out.get("data", {}) for out in notebook.cells[1].outputs)
    assert pd.read_csv(tmp_path / "distances.csv", index_col=0).shape == (3, 3)
    assert pd.read_csv(tmp_path / "embedding.csv", index_col=0).shape == (3, 3)
    own = sim.open_study(tmp_path / "results/own")
    assert own.measure("symmetry", "pixels")["day"].tolist() == [7, 14, 21] * 2
    assert own.events.query("event == 'winter'")["day"].tolist() == [7, 14] * 2
    visits = own.encounters.query("arm == 'naive' and minutes == 180 and person == 'dad'")
    assert 0 < len(visits) < 6  # he is due on six days


@pytest.mark.usefixtures("in_one_process")
def test_the_second_tutorial_ends_in_a_sample_size(tmp_path, monkeypatch):
    """From photos that are already prepared, with short lives and a small brain."""
    page = "docs/sample-size.md"
    turns = {f"stimuli/{name}/{turn}": 1 for name in "ab" for turn in ("front", "pan+45")}
    monkeypatch.chdir(photos(tmp_path, turns))
    (tmp_path / "turned.yaml").write_text(blocks(page, "yaml")[0])
    short = ["--set", *QUICK, "repeats=2", "sweep.duration=[1, 2]"]
    for words in commands(page)[1:]:
        assert main([*words, *(short if words[0].endswith(".yaml") else [])]) == 0
    assert len(list(tmp_path.glob("results/*/figures/power.pdf"))) == 2


def test_the_looking_pages_designs_are_valid(write):
    text = FAMILY[: FAMILY.index("probes:")] + blocks("docs/looking.md", "yaml")[0]
    photos(write(text).parent, {"stimuli/ann": 1, "stimuli/bea": 1})
    study = sim.load(write(text), ["duration=6 months", "vision.acuity=growing"])
    assert len(study.scenario().probes) == 3 and study.remarks == []
