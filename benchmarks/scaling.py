"""How time and memory grow with the days, the frames a day, the repeats and the jobs.

python benchmarks/scaling.py
"""

from measure import Cost, show, study_by_command

import sim

BASE = ["seed=7", "duration=50", "probes.verification={every: null, people: 20}"]


def study(*settings: str, jobs: int = 1) -> tuple[Cost, sim.Results]:
    return study_by_command("small_family", "--jobs", jobs, "--set", *BASE, *settings)


def longer_and_busier() -> float:
    """Ratios are of the life alone, as the cost of starting would flatter them."""
    changes = ("duration=50", "duration=500", "camera.frames_per_minute=2.5")
    costs, studies = zip(*map(study, changes), strict=True)
    base, longer, busier = (results.runs.iloc[0] for results in studies)
    show("50 days of small_family, the life alone", base["seconds"], "s")
    show("  10 times the days", longer["seconds"] / base["seconds"], "times", most=11)
    show("  10 times the frames a day", busier["seconds"] / base["seconds"], "times", most=11)
    for cost, run in ((costs[0], base), (costs[1], longer)):
        show(f"  its brain's memory after {run['days']} days", run["memory_bytes"] / 1e6, "MB")
        show("    and the command's peak", cost.gigabytes, "GB")
    return base["seconds"]


def main() -> None:
    life = longer_and_busier()
    (whole_one, one), (whole_two, two) = (study("repeats=10", jobs=jobs) for jobs in (1, 2))
    show("  10 times the repeats", one.runs["seconds"].sum() / life, "times", most=11)
    until_last = one.about["seconds"]["runs"] / two.about["seconds"]["runs"]
    show("  those with --jobs 2, until the last run ends", until_last, "times", least=1.8)
    show("  and with the report", whole_one.seconds / whole_two.seconds, "times", least=1.8)


if __name__ == "__main__":
    main()
