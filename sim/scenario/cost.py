"""A rough guess at how long a study takes. The rates are those of docs/speed.md."""

from models.networks.backbones import cost_of
from sim.scenario.expansion import Study
from sim.scenario.schema import Scenario
from sim.settings.units import at_age

# On one core, at 48 pixels.
TRAINED, RENDERED = 2200, 2000  # frames a second
REPLAY_NIGHT, PROBE, TEST, START = 0.012, 1.5, 0.1, 8  # seconds


def frames_seen(scenario: Scenario) -> float:
    return scenario.design.frames(scenario.days, scenario.camera.frames_per_minute)


def core_seconds(scenario: Scenario) -> float:
    embedder, area = scenario.brain.embedder, (scenario.faces.size / 48) ** 2
    frames = frames_seen(scenario)
    if not scenario.design.is_scripted:
        frames *= at_age(scenario.attention.faces, scenario.days / 2)
    night = frames if scenario.design.is_scripted else frames / scenario.days
    hours = night / scenario.camera.frames_per_minute / 60
    updates = embedder.updates_per_hour * hours if embedder.updates is None else embedder.updates
    trained = scenario.days * (embedder.epochs * night or updates * embedder.batch)
    trained *= at_age(scenario.sleep.effort, scenario.days / 2)
    weight = cost_of(embedder.backbone).time * (1 + 0.8 * embedder.roughen)
    seconds = area * trained * weight / TRAINED
    if scenario.brain.way_of_learning == "replay":
        seconds = 1.1 * seconds + area * scenario.days * REPLAY_NIGHT
    seconds += sum(PROBE + TEST * len(scenario.probe_days(p)) for p in scenario.probes.values())
    return seconds + (0 if scenario.design.shares_frames else frames / RENDERED)


def seconds(study: Study, cores: int = 2) -> float:
    runs = [study.variants_in(r)[v].scenario for r, v in study.runs(study.base.repeats)]
    costs = list(map(core_seconds, runs))
    pool = max(
        (frames_seen(scenario) for scenario in runs if scenario.design.shares_frames), default=0
    )
    return START + max(*costs, sum(costs) / cores) + study.base.repeats * pool / RENDERED / cores


def in_words(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    if minutes < 100:
        return f"{minutes if minutes < 10 else 5 * round(minutes / 5)} min"
    return f"{float(f'{minutes / 60:.2g}'):,.10g} h"
