"""Each kind of brain, sight and probe through `sim.run`, in a small life and in a large one.

python benchmarks/features.py
"""

import json
import tempfile

from measure import show

import sim
from sim.probes import PROBES

WEEK = ["seed=7", "duration=7", "probes.verification=null", "brain.autoencoder.updates=4"]
SIZES = {
    "8 people at 48 px": {},
    "60 at 64 px": {"faces.size": 64, "people.relatives.count": 58, "routines.visits.pick": 12},
}
LIVES = {
    **{mode: {"brain.learning": mode} for mode in ("replay", "naive", "batch", "rehearsal")},
    "no teacher": {"brain.labels": "encounter"},
    "growing sight": {"vision": {"acuity": "growing", "colour": "growing"}},
    "fixating": {"attention.eyes": 0.8},
    "preferring": {"attention.prefers": "novel"},
    "three naps": {"sleep.naps": 3},
}
# LFW needs photos, so real_faces.py times it.
TESTS: dict[str, dict[str, object]] = {
    name: {f"probes.{name}.at": 7} for name in PROBES if name != "lfw"
}
TESTS["preference"] |= {"probes.preference.of": {"sex": "female"}}
TESTS["looking"] |= {"probes.looking.familiarise": {"until": "habituated"}}


def main() -> None:
    design = [f"arms={json.dumps(LIVES | TESTS)}", f"sweep.life={json.dumps(SIZES)}"]
    with tempfile.TemporaryDirectory() as out:
        runs = sim.run(sim.load("small_family", [*WEEK, *design]), out, jobs=2, quiet=True).runs
    for _, run in runs.iterrows():
        if run["arm"] in LIVES:
            seconds = run["seconds_seeing"] + run["seconds_sleeping"]
            show(f"a week, {run['arm']}, {run['life']}", seconds, "s")
        else:
            show(f"probe {run['arm']}, {run['life']}", run["seconds_probing"], "s")


if __name__ == "__main__":
    main()
