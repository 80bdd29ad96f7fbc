"""Say before a study starts if it cannot fit in memory or on the disk."""

import shutil
from pathlib import Path

from models.networks.backbones import cost_of
from sim.errors import UserError
from sim.probes import Inversion, Matching, Verification
from sim.study.execution.memory_limit import memory_limit
from sim.study.run import GB, Run

MARGIN = 1.25  # by which a run's guess at its memory is generous
SMALLER = "Lower `faces.size`, the frames or the batch"
ROW = 300  # bytes, in a run's own file and in the gathered table


def check_memory(runs: list[Run]) -> None:
    run, limit = max(runs, key=lambda run: run.memory), memory_limit()
    if run.memory / MARGIN > limit.total:
        raise UserError(
            f"The run '{run}' needs about {run.memory / GB:,.1f} GB of memory, and {limit.owner} "
            f"has {limit.total / GB:,.1f}. {SMALLER}, or use --slurm."
        )


def jobs_on_gpu(runs: list[Run], total: float) -> float:
    """How many of the runs fit at once on a device with so many bytes."""
    run = max(runs, key=lambda run: run.gpu_memory)
    if run.gpu_memory / MARGIN > total:
        raise UserError(
            f"The run '{run}' needs about {run.gpu_memory / GB:,.0f} GB on the GPU, and this one "
            f"has {total / GB:,.0f}. {SMALLER}, or use --device cpu."
        )
    return max(1, total / run.gpu_memory)


def check_disk(runs: list[Run], folder: Path) -> None:
    needed = pool_bytes(runs) + sum(map(result_bytes, runs)) + max(run.kept for run in runs)
    if needed > (free := shutil.disk_usage(folder).free):
        raise UserError(
            f"{folder}: this study's frames and results need about {needed / GB:,.1f} GB, and this "
            f"disk has {free / GB:,.1f} free. Choose another with --out, or a smaller study."
        )


def pool_bytes(runs: list[Run]) -> float:
    """What is still to be written of one repeat's pools, which are there together."""
    sizes = {
        run.pool.folder: run.frame_bytes * run.pool.people * run.pool.frames
        for run in runs
        if run.pool
        and run.repeat == runs[0].repeat
        and len(run.variant.scenario.cast) == run.pool.people
    }
    written = sum(file.stat().st_size for pool in sizes for file in pool.glob("*.raw"))
    return sum(sizes.values()) - written


def result_bytes(run: Run) -> float:
    """Its weights, its encounters, and the trials of probes that judge every pair of frames."""
    scenario = run.variant.scenario
    daily = sum(r.pick or len(scenario.posts(r.who)) for r in scenario.routines.values())
    pairs = sum(
        (probe.people * probe.frames) ** 2 / 2 * len(scenario.probe_days(probe))
        for probe in scenario.probes.values()
        if probe.trials and isinstance(probe, Verification | Inversion | Matching)
    )
    brains = cost_of(scenario.brain.embedder.backbone).saved_bytes * (1 + len(scenario.save_brains))
    return brains + ROW * (daily * scenario.days + pairs)
