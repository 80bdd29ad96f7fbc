"""Time a command, and watch the memory of every process that it starts."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

import sim

SIMULATE = Path(__file__).parent.parent / "simulate.py"


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # the peak of all its processes' resident memory, added up
    proportional: float  # the same with each shared page counted once; only Linux can tell


def cost_of(*words: object, status: int = 0) -> Cost:
    started, peak, shared_once, looks = time.perf_counter(), 0, 0, count()
    process = psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):  # a process may end while it is being counted
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            if next(looks) % 50 == 0:  # this one is slow to find
                full = (member.memory_full_info() for member in family)
                shared_once = max(shared_once, sum(getattr(f, "pss", f.rss) for f in full))
        time.sleep(0.1)
    if process.returncode != status:
        raise SystemExit(f"{words} ended with status {process.returncode}")
    return Cost(time.perf_counter() - started, peak / 1e9, shared_once / 1e9)


def command(label: str, *words: object, most: float = 0, status: int = 0) -> None:
    show(label, cost_of(sys.executable, SIMULATE, *words, status=status).seconds, "s", most=most)


def study_by_command(*words: object) -> tuple[Cost, sim.Results]:
    with tempfile.TemporaryDirectory() as out:
        return cost_of(sys.executable, SIMULATE, *words, "--out", out), sim.open_study(out)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(what: str, value: float, unit: str, most: float = 0, least: float = 0) -> None:
    target = f"at most {most:g}" if most else f"at least {least:g}" if least else ""
    missed = value < least or (most and value > most)
    print(f"{what:<52}{value:>10,.2f} {unit:<9}{target}{'  MISSED' if missed else ''}", flush=True)
