"""The time and memory of the diet studies.

python benchmarks/diets.py quick | crowd
python benchmarks/diets.py sweep [options of simulate.py]
"""

import os
import sys
import tempfile
from unittest.mock import patch

from measure import SIMULATE, cost_of, show, study_by_command

import sim


def quick() -> None:
    # With an empty cache, so that its reference is trained too.
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, FIRSTFACES_CACHE=cache):
        cost, _ = study_by_command("diet_quick", "--jobs", 2)
    show("diet_quick, with its reference", cost.seconds, "s", most=180)


def sweep(*options: str) -> None:
    cost = cost_of(sys.executable, SIMULATE, "diet_sweep", "--jobs", 2, *options)
    show("diet_sweep", cost.seconds / 60, "min", most=45)
    show("  its peak memory, shared pages once", cost.proportional, "GB", most=6)
    show("  and counted in each process", cost.gigabytes, "GB")


def crowd() -> None:
    """A year with 50 people beside one with 500, at the same frames a day."""
    arms = "arms={fifty: {people.circle.count: 48}, five hundred: {people.circle.count: 498}}"
    company = "routines.company={pick: 6, hours: 5}"
    with tempfile.TemporaryDirectory() as out:
        study = sim.load("social_diet", ["arms=null", "repeats=1", arms, company])
        results = sim.run(study, out, jobs=2, quiet=True)
    for _, run in results.runs.iterrows():
        show(f"a year of {run['frames']:,} frames, {run['arm']} people", run["seconds"], "s")
    fifty, five_hundred = results.runs["seconds"]
    show("  500 people against 50", five_hundred / fifty, "times", most=3)


if __name__ == "__main__":
    {"quick": quick, "sweep": sweep, "crowd": crowd}[sys.argv[1]](*sys.argv[2:])
