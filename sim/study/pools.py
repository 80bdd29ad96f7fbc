"""Plan the pools of frames that a study's diets share, and clear them away when they are done."""

import shutil
from contextlib import suppress
from pathlib import Path

from models.fingerprints import digest
from sim.faces.source import Pool
from sim.scenario.expansion import Study
from sim.study.run import Run


def pools_of(study: Study) -> list[Pool | None]:
    """Each variant's pool, with a name for a folder. Those with the same faces share one."""
    names: list[str | None] = []
    pools: dict[str | None, Pool] = {}
    for scenario in (variant.scenario for variant in study.variants):
        diet, name = scenario.protocol, None
        if (
            diet
            and scenario.design.shares_frames
            and not scenario.faces.photos
            and not study.sample.sources
        ):
            name = digest([scenario.seed, diet.population, scenario.faces.model_dump()])
            folder, people, frames = pools.get(name, Pool(Path(name), 0, 0))
            pools[name] = Pool(folder, max(people, diet.people), max(frames, diet.frames))
        names.append(name)
    return [pools.get(name) for name in names]


def clear_shared(ended: list[Run], unfinished: list[Run]) -> None:
    """Delete the pools and other shared work that only the runs which have ended needed."""
    for folder in shared_by(ended) - shared_by(unfinished):
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):  # other pools are still in it
            folder.parent.rmdir()


def shared_by(runs: list[Run]) -> set[Path]:
    pools = {run.pool.folder for run in runs if run.pool}
    return pools | {run.shared.folder for run in runs if run.shared.folder}
