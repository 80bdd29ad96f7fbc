"""Find the runs that share a life, and the days up to which they are one and the same."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from models.fingerprints import digest
from sim.results.runs import SHARED, clear_shared_work
from sim.scenario.schema import Scenario
from sim.scenario.unused import has_plugins
from sim.shared_work import SharedWork
from sim.study.run import Run

# The settings that decide which frames are filmed, apart from events.
WORLD = {"seed", "fixed", "people", "ties", "routines", "schedule", "protocol", "faces", "camera"}


@contextmanager
def sharing(runs: list[Run], root: Path) -> Iterator[list[Run]]:
    """The runs with what each shares. Those of one life come together, so few files pile up."""
    lives = defaultdict(list)
    for run in runs:
        world = run.variant.scenario.model_dump(include=WORLD)
        lives[digest([run.variant.scenario.stream(run.repeat), run.inputs, world])].append(run)
    planned = []
    for name, own in lives.items():
        shared = SharedWork(root / SHARED / name if own[1:] else None)
        pairs = zip(own, branch_points([run.variant.scenario for run in own]), strict=True)
        planned += [replace(run, shared=shared, branches=branches) for run, branches in pairs]
    try:
        yield planned
    finally:
        clear_shared_work(root)


def branch_points(scenarios: list[Scenario]) -> list[dict[int, str]]:
    """For each, the days on which its events part it from others, and a name for its past then."""
    days = sorted({event.at for own in scenarios for event in own.events.values()} - {0})
    pasts = [names_of_past(scenario, days) for scenario in scenarios]
    sharers = Counter(name for names in pasts for name in names)
    return [
        {
            day: name
            for day, name, later in zip(days, names, names[1:], strict=False)
            if sharers[name] > sharers[later] and day < first_day_apart(scenario)
        }
        for scenario, names in zip(scenarios, pasts, strict=True)
    ]


def names_of_past(scenario: Scenario, days: list[int]) -> list[str]:
    """Of all that bears on the life before each of some days, and then on the whole of it."""
    if not days:
        return []
    rest = digest(scenario.model_dump(exclude={"events"}))
    events = [
        (event, digest([name, event.model_dump()])) for name, event in scenario.events.items()
    ]
    # Whoever arrives is away from birth, unless they leave first.
    arriving = any(event.arrives for event, _ in events)
    starts = [(0 if e.arrives or (arriving and e.leaves) else e.at, name) for e, name in events]
    return [
        digest([rest, day, [name for start, name in starts if start < day]])
        for day in (*days, float("inf"))
    ]


def first_day_apart(scenario: Scenario) -> float:
    """From then on it writes files of its own. A user's code might read later events, too."""
    probes = scenario.probes.values()
    if has_plugins(scenario):
        return 0
    trials = (day for probe in probes if probe.trials for day in scenario.probe_days(probe))
    return min([scenario.days, *scenario.save_brains, *trials])
