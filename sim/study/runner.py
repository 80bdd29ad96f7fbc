"""Take a study from its scenario to its report, carrying on from whatever is already there."""

import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.errors import UserError
from sim.faces.photos.cache import cache_folder
from sim.files import discard, is_whole_archive, replacing
from sim.plugins import check_unpatched
from sim.report.results import Results, open_study, reopen
from sim.results.about import model_notes, read_about
from sim.results.runs import BRAIN, RESULT, clear_leftovers, clear_shared_work, runs_with
from sim.results.tables import write_tables
from sim.scenario.expansion import Study
from sim.scenario.loading import load
from sim.study import CHECKPOINT_EVERY
from sim.study.execution.local import run_locally
from sim.study.execution.resources import check_disk, check_memory
from sim.study.execution.slurm import check_slurm, run_on_slurm
from sim.study.folder import StudyFolder, suffix_of
from sim.study.inputs import Inputs
from sim.study.pools import clear_shared
from sim.study.reference import reference_of, study_of, weights_in
from sim.study.run import Options, Run
from sim.study.sharing import sharing
lazy from models.hardware import Hardware
lazy from sim.report.pages.report import write_report


class RunsFailed(Exception):
    """Some runs failed. `results` holds the others."""

    def __init__(self, failures: dict[str, str], results: Results) -> None:
        lines = [f"  {run}: {cause}" for run, cause in failures.items()]
        super().__init__("\n".join(["Runs that failed, which the same command retries:", *lines]))
        self.results = results


def run(
    study: Study | str | Path,
    out: str | Path | None = None,
    *,
    jobs: int | None = None,
    device: str = "auto",
    slurm: bool = False,
    checkpoint_every: float = CHECKPOINT_EVERY,
    quiet: bool = False,
) -> Results:
    """Run what is not yet finished, and write the tables and the report.

    With `slurm` it submits those runs and returns at once with what has finished so far.
    """
    started = time.monotonic()
    study = study if isinstance(study, Study) else load(study)
    check_slurm() if slurm else check_hardware(device, study)
    check_unpatched()
    inputs, options = Inputs(), Options(device, checkpoint_every)
    notes = inputs.read_all(study)
    folder = StudyFolder(study, inputs, Path(out) if out else None)

    def tell(notes: Iterable[str], *more: str) -> None:
        for line in () if quiet else (*(f"Note: {note}" for note in notes), *more):
            print(line, file=sys.stderr)

    if folder.is_finished_by_another_model():
        results, notes = reopen(folder.path)
        tell([*notes, *model_notes(results.about), "To run the study anew, name another folder."])
        return results
    notes += [] if out or folder.path.exists() else folder.earlier_studies()
    with folder.claimed(inputs.remarks):
        clear_shared_work(folder.root)  # that of a command which was killed
        notes += folder.mend()
        runs = folder.runs(study.base.repeats)
        pending = [run for run in runs if not run.result.exists()]
        tell(
            notes, f"{study.base.title}: {len(pending)} of {len(runs)} runs to do, in {folder.path}"
        )
        if pending:
            check_disk(pending, folder.path)
        if pending and not slurm:
            check_memory(pending)
        how = {"device": device, "slurm": slurm, "checkpoint_every": checkpoint_every}
        wanting = {run.reference: run for run in pending}
        there = {file: has_reference(run, quiet=quiet, **how) for file, run in wanting.items()}
        ready, failures = [run for run in pending if there[run.reference]], {}
        if ready and slurm:
            failures = run_on_slurm(ready, options, study.base.slurm, folder.path / "slurm")
        elif ready:
            with sharing(ready, folder.root) as planned:
                failures = run_locally(planned, options, jobs, quiet)
        clear_shared(runs, [run for run in runs if not run.result.exists()])
        lived = time.monotonic()
        for run_folder in runs_with(RESULT, folder.path):  # Windows may have kept a file in use
            clear_leftovers(run_folder)
        tell(write_tables(folder.path))
        folder.describe(failures=failures)
        results = open_study(folder.path)
        write_report(results)
        if pending:
            seconds = {"runs": lived - started, "report": time.monotonic() - lived}
            folder.describe(seconds={part: round(value, 1) for part, value in seconds.items()})
            results = replace(results, about=read_about(folder.path))
    if failures:
        raise RunsFailed(failures, results)
    return results


def has_reference(wanting: Run, **how: Any) -> bool:
    """Whether a run's reference is there, once it has been trained or taken from the cache."""
    reference, copy = reference_of(wanting.variant.scenario), wanting.reference
    if not reference or reference.weights or not copy or (copy.exists() and is_whole_archive(copy)):
        return True
    study = study_of(reference)
    study = replace(
        study, base=study.base.model_copy(update={"slurm": wanting.variant.scenario.slurm})
    )
    out = cache_folder("references") / suffix_of(Inputs().reference_fingerprint(reference))
    # A study may do without its brain.pt, but this one is kept for nothing else.
    discard(*(own / RESULT for own in runs_with(RESULT, out) if not (own / BRAIN).exists()))
    if finished := len(run(study, out, **how).runs):
        with replacing(copy) as file:
            file.write(weights_in(out).read_bytes())
    return bool(finished)


def check_hardware(device: str, study: Study) -> None:
    """Only what might be missing is looked for, as that takes importing torch."""
    wants_bfloat16 = any(variant.scenario.precision == "bfloat16" for variant in study.variants)
    if device not in ("auto", "cpu") or wants_bfloat16:
        try:
            Hardware.find(device, "bfloat16" if wants_bfloat16 else None)
        except ValueError as error:
            raise UserError(str(error)) from None
