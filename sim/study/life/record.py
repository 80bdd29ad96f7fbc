"""What a finished life leaves behind in each table."""

from collections.abc import Iterator
from typing import Any

from models.settings import BUILT_IN_PARTS
from sim.faces.photos.source import PhotoFaces
from sim.results.tables import COLUMNS
from sim.settings.units import as_text
from sim.study.life.description import describe_behaviour
from sim.study.life.life import Life
from sim.study.life.world_tables import Table, world_tables

# Those that runs.csv lists.
SETTINGS = ("protocol", "faces", "camera", "vision", "attention", "sleep", "brain")
MAY_DIFFER_IN_USE = (
    *(f"brain.embedder.{key}" for key in ("scale", "margin", "local_contrast", "learning_rate")),
    *("brain.embedder.dimensions", "brain.replay.present"),
)


def tables(life: Life) -> dict[str, Table]:
    results = [dict(zip(COLUMNS["results"][2:], row, strict=True)) for row in life.rows]
    return {"results": results, "looking": life.looks} | world_tables(life.world, life.faces)


def summary(life: Life) -> dict[str, Any]:
    """The run's row of runs.csv, with the settings that its brain used."""
    brain, scenario = life.brain, life.scenario
    settings = scenario.model_copy(update={"brain": scenario.brain_in_use}).plain()
    if scenario.brain.type:  # it has none of the built-in brain's parts
        settings["brain"] = {k: v for k, v in settings["brain"].items() if k not in BUILT_IN_PARTS}
    has_strangers = isinstance(life.faces, PhotoFaces) and life.faces.has_strangers
    return {
        "days": life.scenario.days,
        **brain.facts(),
        "frames": life.world.infant.frames_seen.total(),
        "distinct_images": len(life.distinct),
        "face_source": "photos" if life.scenario.faces.photos else "rendered",
        "stranger_source": "photos" if has_strangers else "rendered",
        **{f"seconds_{part}": round(seconds, 2) for part, seconds in life.seconds.items()},
        **{key: settings[key] for key in ("seed", "threads")},
        **dict(dotted({key: settings[key] for key in SETTINGS if key in settings})),
        **({"schedule.scale": scenario.schedule.scale} if scenario.schedule else {}),
        "behaviour.description": describe_behaviour(scenario),
        **{
            f"probes.{n}.description": said
            for n, p in scenario.probes.items()
            if (said := as_text(p.describe()))
        },
        "brain.description": as_text(brain.describe()),
    }


def dotted(settings: dict[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from dotted(value, f"{above}{key}.")
        else:
            yield above + key, value if isinstance(value, int | float) else str(value)
