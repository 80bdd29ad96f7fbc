"""Send a study's runs to Slurm as job arrays."""

import getpass
import math
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

lazy import submitit
lazy from submitit.helpers import DelayedSubmission

from sim.errors import UserError
from sim.files import write_text
from sim.scenario.schema import Slurm
from sim.study.execution.local import KEEP_MEMORY, work
from sim.study.run import GB, Options, Run

MOST_REQUEUES = 1000
ARRAY = 1000  # Slurm's default limit on the tasks of one array


class Job:
    """A run as submitit wants it. It saves its own checkpoints, so requeuing is calling again."""

    def __call__(self, run: Run, options: Options) -> None:
        if cause := work(run, options):
            raise RuntimeError(cause)

    def checkpoint(self, run: Run, options: Options) -> Any:
        return DelayedSubmission(self, run, options)


def check_slurm() -> None:
    if not shutil.which("sbatch") or not shutil.which("squeue"):
        raise UserError("--slurm needs Slurm's sbatch and squeue. Run it on the cluster.")
    try:
        import submitit  # noqa: F401
    except ImportError:
        raise UserError('--slurm needs an extra: pip install ".[slurm]"') from None


def queued() -> set[str]:
    # submitit would ask sacct, which a cluster without accounting does not answer.
    command = ["squeue", "--noheader", "--array", "--format=%i", f"--user={getpass.getuser()}"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    if answer.returncode:
        raise UserError(f"Slurm does not answer: {answer.stderr.strip()}")
    return set(answer.stdout.split())


def run_on_slurm(runs: list[Run], options: Options, settings: Slurm, logs: Path) -> dict[str, str]:
    """Submit those of `runs` that are not in the queue. Returns why earlier jobs failed."""
    in_queue, failures, wanted = queued(), {}, []
    for run in runs:
        ticket = run.folder / "job"
        job = ticket.read_text("utf-8", "replace") if ticket.exists() else ""
        if job in in_queue or run.result.exists():
            continue
        if run.failure.exists():
            failures[str(run)] = run.failure.read_text("utf-8", "replace").partition("\n")[0]
        elif job:
            failures[str(run)] = f"job {job} ended early; see its log in {logs}"
        wanted.append(run)
    for start in range(0, len(wanted), ARRAY):
        submit(wanted[start : start + ARRAY], options, settings, logs)
    return {run: f"{cause} (submitted again)" for run, cause in failures.items()}


def submit(runs: list[Run], options: Options, settings: Slurm, logs: Path) -> None:
    memory = settings.memory or max(run.memory for run in runs) / GB
    project = shlex.quote(str(Path(__file__).parents[3]))
    executor = submitit.SlurmExecutor(logs, max_num_timeout=MOST_REQUEUES)
    executor.update_parameters(
        job_name="firstfaces",
        partition=settings.partition,
        account=settings.account,
        time=settings.minutes,
        signal_delay_s=min(90, 10 * settings.minutes),
        cpus_per_task=settings.cpus or max(run.variant.scenario.threads for run in runs),
        gpus_per_node=settings.gpus or None,
        mem=f"{math.ceil(1000 * memory)}M",
        setup=[
            f'export PYTHONPATH={project}"${{PYTHONPATH:+:$PYTHONPATH}}" PYTHONSAFEPATH=1',
            *(f"export {name}={value}" for name, value in KEEP_MEMORY.items()),
        ],
    )
    try:
        jobs = executor.map_array(Job(), runs, [options] * len(runs))
    except submitit.core.utils.FailedJobError as error:
        raise UserError(f"Slurm refused the jobs. Check the `slurm` settings. {error}") from None
    for run, job in zip(runs, jobs, strict=True):
        run.folder.mkdir(parents=True, exist_ok=True)
        write_text(run.folder / "job", job.job_id)
