"""Carry one run from its last checkpoint to its end. Local workers and Slurm jobs both do this."""

import gc
import json
import platform
import sys
import time
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock
from threadpoolctl import threadpool_limits

from models.hardware import Hardware
from models.registry import REGISTRY
from models.trained import for_looking
from sim.errors import UserError
from sim.files import checksum, discard, replacing, write_text
from sim.results import FORMAT
from sim.results.runs import BRAIN, FACES, brain_file, clear_leftovers
from sim.study.execution.branches import live_shared_days
from sim.study.execution.progress import Progress, restore, save
from sim.study.execution.versions import versions
from sim.study.inputs import Inputs
from sim.study.life import record
from sim.study.life.life import Life
from sim.study.life.moments import moment_days
from sim.study.life.pictures import pictures
from sim.study.life.trials import write_trials
from sim.study.reference import open_reference
from sim.study.run import Options, Run
from sim.world.lent_brain import HistoryDiffers

UNSEEDED = (
    "its days do not come out the same again, so it starts anew. A plug-in should draw only from "
    "`self.random` or `world.rng`."
)
NEW: dict[str, Any] = {"machines": [], "seconds": 0}  # the history of a run that has none


def first_use(device: str) -> float:
    torch.optim.SGD([torch.zeros(1)])  # the first optimiser imports as much again as torch did
    return Hardware.find(device).memory


def carry_out(run: Run, options: Options) -> str:
    """Returns why the run failed, or nothing if it is finished."""
    run.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(run.folder / ".lock"):
        try:
            run.failure.unlink(missing_ok=True)
            if not run.result.exists():
                torch.set_num_threads(run.variant.scenario.threads)
                with threadpool_limits(run.variant.scenario.threads):
                    live(run, options)
            if run.result.exists():
                clear_leftovers(run.folder)
        except Exception as error:
            expected = isinstance(error, UserError | FloatingPointError)
            cause = str(error) if expected else f"{type(error).__name__}: {error}"
            cause = " ".join([*getattr(error, "__notes__", []), *cause.split()])
            with suppress(OSError):  # a full disk may be the cause
                write_text(run.failure, f"{cause}\n\n{traceback.format_exc()}")
            return cause
        finally:
            gc.collect()
    return ""


def live(run: Run, options: Options) -> None:
    started, scenario, inputs = time.monotonic(), run.variant.scenario, Inputs()
    for kind, parts in options.parts.items():
        REGISTRY[kind].update(parts)
    torch.backends.cudnn.deterministic = True  # or a resumed run could differ from an unbroken one
    if inputs.fingerprint(run.variant) != run.inputs:
        raise UserError("its input files have changed since the study began")
    hardware, reference = Hardware.find(options.device, scenario.precision), None
    if scenario.reference and run.reference:
        reference = open_reference(scenario.reference, run.reference, hardware).embed
    library = inputs.library(scenario)
    life = Life(run.variant, run.repeat, hardware, library, run.pool, reference, run.shared)

    def history() -> dict[str, Any]:
        return {"machines": machines, "seconds": time.monotonic() - started, "files": files}

    files: dict[str, str] = {}  # those written so far, with their checksums
    life.keep_trials = partial(write_trials, run, files)
    life.keep_brain = lambda: save_brain(life, run.folder / brain_file(life.world.day), files)
    life.moment_days = set() if run.repeat else moment_days(scenario)
    life.sleep_checkpoint = progress = Progress(run, options.checkpoint_every, history)
    if saved := restore(run, run.checkpoint):
        files |= saved["files"]
        try:
            life.load_state_dict(saved.pop("life"))
        except HistoryDiffers:
            print(f"Note: {run}: {UNSEEDED}", file=sys.stderr)
            discard(run.checkpoint, run.sleep_checkpoint)
            return live(run, options)
    latest = max(filter(None, [saved, progress.night, NEW]), key=lambda state: state["seconds"])
    machines, started = [*latest["machines"], describe(hardware)], started - latest["seconds"]
    if latest.get("is_paused") and machines[-2] == machines[-1]:  # which is no resume
        machines.pop()
    del saved, latest

    def live_until(end: int) -> None:
        progress.day = life.world.day
        while (day := life.world.day) < end:
            try:
                life.live_a_day()
            except Exception as error:
                error.add_note(f"On day {day}:")
                raise
            progress.end_day(life.state_dict)

    live_shared_days(run, life, live_until)
    live_until(scenario.days if run.pause is None else run.pause)
    if life.world.day < scenario.days:
        state = {"life": life.state_dict(), "is_paused": True}
        return save(run.stamp | state | history(), run.checkpoint, private=True)
    return finish(run, life, **history())


def save_brain(life: Life, file: Path, files: dict[str, str]) -> None:
    brain = for_looking(life.brain.state_dict(), life.scenario.brain, life.brain.setup)
    save({"format": FORMAT, "sight": [*map(float, life.world.infant.sight)]} | brain, file)
    files[file.name] = checksum(file)


def finish(
    run: Run, life: Life, machines: list[dict[str, str]], seconds: float, files: dict[str, str]
) -> None:
    if run.repeat == 0:
        with replacing(run.folder / FACES) as file:
            np.savez_compressed(file, allow_pickle=False, **pictures(life))
        files[FACES] = checksum(run.folder / FACES)
    save_brain(life, run.folder / BRAIN, files)
    last = machines[-1]
    row = {
        "seconds": round(seconds, 2),
        "device": last["device"],
        "precision": last["precision"],
        "resumes": len(machines) - 1,
        "changed_on_resume": ", ".join(
            k for k in last if any(m.get(k) != last[k] for m in machines)
        ),
    }
    row |= record.summary(life)
    # A varied key's column holds the value that was asked for, so the one in use gets another.
    asked = run.variant.drawn | run.variant.swept
    row |= {f"{key}.used": row[key] for key in asked if key in record.MAY_DIFFER_IN_USE}
    tables = record.tables(life) | {"runs": [row | run.variant.drawn]}
    infant = "v{variant}r{repeat}".format_map(run.stamp)  # one column that tells all runs apart
    tables["looking"] = [{"infant": infant} | look for look in tables["looking"]]
    result = {"machines": machines, "files": files, "tables": tables}
    write_text(run.result, json.dumps(run.stamp | result))


def describe(hardware: Hardware) -> dict[str, str]:
    """Everything outside the scenario that can change a result."""
    processor = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
    if hardware.device.type == "cuda":
        processor = torch.cuda.get_device_name(hardware.device)
    about = {
        "device": hardware.device.type,
        "processor": processor,
        "precision": hardware.precision,
    }
    return about | versions()
