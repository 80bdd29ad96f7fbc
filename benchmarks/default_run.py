"""The time and memory of the default run, and where the time goes.

python benchmarks/default_run.py
"""

from dataclasses import replace

from joblib import Parallel, delayed
from measure import show, study_by_command, timed

import sim
from sim.study.life.faces import faces_for


def whole_run() -> None:
    cost, results = study_by_command("headcam", "--jobs", 2, "--device", "cpu")
    show("headcam, figures included", cost.seconds, "s", most=180)
    show("  its peak memory", cost.gigabytes, "GB", most=3)
    show("  its tables, figures and report", results.about["seconds"]["report"], "s")
    for _, run in results.runs.iterrows():
        for part in ("seeing", "sleeping", "probing"):
            show(f"  {run['arm']}, {part}, in {run['precision']}", run[f"seconds_{part}"], "s")


def frames_a_second(frames_per_minute: float) -> float:
    """Rendering 10,000 frames of the headcam life, with clear sight, on one core."""
    settings = ["seed=7", "vision.acuity=clear", f"camera.frames_per_minute={frames_per_minute}"]
    variant = sim.load("headcam", settings).variant()
    world = sim.World(variant.scenario)
    world.run_model()
    world.infant.faces = faces_for(variant, world, None)
    for met in world.encounters[::20]:  # loads the compiled code, and builds the heads
        world.infant.frames_of(replace(met, frames=1))
    some = world.encounters[:: max(1, world.infant.frames_seen.total() // 10_000)]
    return sum(met.frames for met in some) / timed(lambda: [*map(world.infant.frames_of, some)])


def renderer() -> None:
    for label, rate in (("headcam's encounters", 0.5), ("ten times as long", 5)):
        both = Parallel(2)(delayed(frames_a_second)(rate) for _ in range(2))
        show(f"rendering on two cores, {label}", sum(both), "frames/s", least=5000)


def main() -> None:
    whole_run()
    renderer()


if __name__ == "__main__":
    main()
