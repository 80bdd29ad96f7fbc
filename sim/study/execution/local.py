"""Share a study's runs among this machine's cores."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
import warnings
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from pathlib import Path

import psutil
from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor, process_executor
from tqdm.auto import tqdm

from sim.study.execution.memory_limit import memory_limit
from sim.study.execution.resources import jobs_on_gpu
from sim.study.execution.turns import in_turns
from sim.study.pools import clear_shared
from sim.study.run import Options, Run
lazy from sim.study.execution.worker import carry_out, first_use

# glibc would hand each batch's memory back to the system and fault it in again.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**26)}
# The bytes by which a worker may grow before loky replaces it. One life passes its own default.
GROWTH = 10**9
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def affordable_jobs(runs: list[Run]) -> int:
    by_cores = cpu_count() // max(run.variant.scenario.threads for run in runs)
    by_memory = memory_limit().free // max(run.memory for run in runs)
    return max(1, int(min(by_cores, by_memory)))


def run_locally(runs: list[Run], options: Options, jobs: int | None, quiet: bool) -> dict[str, str]:
    """Returns the cause of each run that failed, by the run's name."""
    threads = str(max(run.variant.scenario.threads for run in runs))
    env = KEEP_MEMORY | dict.fromkeys(THREAD_LIMITS, threads)

    # A pool for each worker, so that one killed for memory takes only its own run with it.
    def new_pool() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, initializer=follow, initargs=(os.getpid(),), env=env)

    idle = [new_pool() for _ in range(min(jobs or affordable_jobs(runs), len(runs)))]
    busy: dict[Future[str], tuple[Run, ProcessPoolExecutor]] = {}
    failures: dict[str, str] = {}
    days_over, begun = 0, dict[Path, Run]()
    total = sum(run.variant.scenario.days for run in runs)
    pause = 0.5 if sys.stderr.isatty() else 10  # seconds; a log file needs few lines
    # loky replaces a worker that has grown, between two runs and with no harm to either.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", module="joblib")
    try:
        memories = [pool.submit(warm_up, options.device) for pool in idle]
        fit = jobs_on_gpu(runs, memories[0].result())
        while not jobs and len(idle) > fit:
            idle.pop().shutdown(kill_workers=True)
        waiting = in_turns(runs, len(idle), options)[::-1]
        with tqdm(
            total=total,
            unit="day",
            disable=quiet,
            leave=False,
            mininterval=pause,
            miniters=0,
            smoothing=0,
        ) as bar:
            while waiting or busy:
                while waiting and idle:
                    run, pool = waiting.pop(), idle.pop()
                    busy[pool.submit(work, run, options)] = run, pool
                    begun[run.folder] = run
                for future in wait(busy, timeout=0.5, return_when=FIRST_COMPLETED).done:
                    run, pool = busy.pop(future)
                    try:
                        cause = future.result()
                    except BrokenProcessPool:
                        cause, pool = "its process was killed, perhaps for memory", new_pool()
                    except OSError as error:
                        cause = str(error)
                    idle.append(pool)
                    if run.pause is not None:  # after a failure, its second turn tries again
                        continue
                    days_over += begun.pop(run.folder).variant.scenario.days
                    failures |= {str(run): cause} if cause else {}
                    clear_shared([run], [*waiting, *(other for other, _ in busy.values())])
                done = round(days_over + sum(run.days_done for run in begun.values()), 2)
                bar.n = max(bar.n, done)
                bar.update(0)
    except BrokenProcessPool:
        raise OSError("A worker was killed before its run began, perhaps for memory.") from None
    finally:
        for pool in [*idle, *(pool for _, pool in busy.values())]:
            pool.shutdown(kill_workers=True)
    return failures


def warm_up(device: str) -> float:
    """Import torch, which only workers pay for. Returns the device's own memory."""
    process_executor._MAX_MEMORY_LEAK_SIZE = GROWTH
    # What is imported lasts for ever, and the garbage collector would look through it many times.
    gc.disable()
    memory = first_use(device)
    gc.freeze()
    gc.enable()
    atexit.register(gc.unfreeze)  # or Triton lists what is frozen as leaks
    return memory


def work(run: Run, options: Options) -> str:
    return carry_out(run, options)


def follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it even if it is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
