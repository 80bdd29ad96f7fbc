"""The time of whole studies beside that of release 0.1.0, one after the other.

git worktree add ../released 62d5d05
python benchmarks/release.py ../released [headcam] [critical_period] [cohort]
"""

import sys
import tempfile
from pathlib import Path

from measure import SIMULATE, Cost, cost_of, show


def cost(simulate: Path, *words: str) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        return cost_of(
            sys.executable, simulate, *words, "--jobs", 2, "--device", "cpu", "--out", out
        )


def main(released: Path, *parts: str) -> None:
    both = {"0.1.0": released / "simulate.py", "now": SIMULATE}
    for simulate in both.values():  # so that neither is timed while it compiles the renderer
        cost(simulate, "small_family", "--set", "duration=1", "probes=null")
    for name in parts or ("headcam", "critical_period", "cohort"):
        if name == "cohort":
            taken = cost(SIMULATE, "small_family", "--repeats", "24", "--set", "duration=9 months")
            show("24 infants of small_family, to 9 months", taken.seconds, "s", most=240)
            continue
        costs = {version: cost(simulate, name) for version, simulate in both.items()}
        for version, own in costs.items():
            show(f"{name}, {version}", own.seconds, "s")
            show("  its peak memory", own.gigabytes, "GB")
            show("  with shared pages counted once", own.proportional, "GB")
        show("  times as fast", costs["0.1.0"].seconds / costs["now"].seconds, "times", least=2.5)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
