"""Every quick command and Python call, on a small input and on a large one.

python benchmarks/interfaces.py
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from measure import command, show, timed

import sim

TOWN = ["social_diet", "--set", "arms=null", "people.circle.count=1000", "routines.company.pick=8"]
TINY = ["faces.size=16", "brain={learning: naive, embedder: {width: 4, updates: 1, batch: 4}}"]


def before_a_run(folder: Path) -> None:
    command("list", "list")
    command("check headcam", "check", "headcam", most=1)
    command("  a cohort of 100", "check", "cohort", most=1)
    command("  a grid of 64 diets", "check", "diet_sweep", most=1)
    command("  1,000 people", "check", *TOWN, most=1)
    command("preview headcam", "preview", "headcam", "--out", folder / "a.html", most=10)
    command("  1,000 people", "preview", *TOWN, "--out", folder / "b.html", most=10)
    show("sim.load", timed(partial(sim.load, "headcam")), "s")
    show(
        "sim.World, a year", timed(sim.World(sim.load("headcam").scenario()).run_model), "s", most=1
    )


def after_a_run(folder: Path, runs: int) -> None:
    settings = [
        *TINY,
        "duration=28",
        f"repeats={runs}",
        "probes={verification: null, recognition: {every: 2, frames: 4}}",
    ]
    sim.run(sim.load("small_family", settings), folder, quiet=True)
    command(f"plot, the report of {runs} runs", "plot", folder)
    command("  one chosen figure", "plot", folder, "--people", "mum")
    show("  sim.open_study", timed(partial(sim.open_study, folder)), "s")
    results = sim.open_study(folder)
    show("  results.plot", timed(partial(results.plot, ax=Figure().subplots())), "s")
    images = np.random.default_rng(0).integers(256, size=(50 * runs, 112, 112, 3), dtype=np.uint8)
    brain = results.brain()
    show(f"  brain.recognise, {len(images):,} images", timed(partial(brain.recognise, images)), "s")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        before_a_run(Path(folder))
        for runs in (2, 40):
            after_a_run(Path(folder) / str(runs), runs)


if __name__ == "__main__":
    main()
