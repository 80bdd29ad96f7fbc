"""The version of the model rises whenever the same settings would give other numbers.

If a test here fails and the change is meant, raise it in sim/version.py, say in CHANGELOG.md which
results differ, and run `python tests/test_model_version.py`. That also records new settings.
"""

import json
import tempfile
from pathlib import Path

import pytest
from conftest import FAMILY, grown, settings_in

import sim
from sim.scenario.schema import Scenario

RECORD = Path(__file__).parent / "data/model.json"
# Short lives and smooth measures, so that rounding on another processor moves them very little.
SHORT = ["duration=2", "events=null", "precision=float32", "probes.recognition=null"]
SHORT += ["vision.acuity=growing", "brain.embedder.learning_rate=0.01"]
SHORT += ["probes={reconstruction: {frames: 4}, habituation: {people: 3, frames: 2}, headcam: {}}"]
SHORT += ["probes={views: {people: 3}, preference: {of: {sex: male}, people: 2, frames: 2}}"]
LIVES = {
    **{mode: [f"brain.learning={mode}"] for mode in ("replay", "naive", "batch", "rehearsal")},
    "by dose": ["brain.embedder.updates=null", "attention={faces: 0.8, eyes: 0.5}", "sleep.naps=1"],
    "ewc": ["brain.learning=ewc"],
    "time contrastive": ["brain.embedder.loss=time_contrastive", "brain.learning=naive"],
    "untaught": ["brain.labels=encounter", "probes.preference=null"],
    "protocol": ["people=null", "routines=null", "protocol={people: 3, frames: 6}"],
}


def numbers(name, folder):
    (folder / "life.yaml").write_text(FAMILY)
    life = grown(sim.load(folder / "life.yaml", [*SHORT, *LIVES[name]]).scenario())
    rows = (row for row in life.rows if not row[4])
    found = {
        f"{probe}/{condition}": round(value, 5) for _, _, probe, condition, _, value, _ in rows
    }
    return found | {f"frames/{person}": n for person, n in life.world.infant.frames_seen.items()}


def defaults():
    fields = ((key, field) for key, field in settings_in(Scenario) if not field.is_required())
    return json.loads(json.dumps({".".join(key): field.default for key, field in fields}))


@pytest.fixture(scope="module")
def record():
    record = json.loads(RECORD.read_bytes())
    assert record["model"] == sim.MODEL_VERSION
    return record


def test_no_default_has_changed(record):
    assert defaults() == record["defaults"]


@pytest.mark.parametrize("name", LIVES)
def test_a_short_life_gives_the_numbers_of_this_version(record, tmp_path, name):
    assert numbers(name, tmp_path) == pytest.approx(record["lives"][name], rel=0.02, abs=0.004)


if __name__ == "__main__":
    old = json.loads(RECORD.read_bytes()) if RECORD.exists() else {"model": 0}
    with tempfile.TemporaryDirectory() as folder:
        new = {"defaults": defaults(), "lives": {n: numbers(n, Path(folder)) for n in LIVES}}
    if old["model"] == sim.MODEL_VERSION:  # what this version has recorded stands
        new = {part: new[part] | old[part] for part in new}
    RECORD.write_text(json.dumps({"model": sim.MODEL_VERSION} | new, indent=1) + "\n")
