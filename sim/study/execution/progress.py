"""Save a run's place, between days and within a long night."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from sim.errors import UserError
from sim.files import discard, replacing
from sim.results.about import Damaged, model_of
from sim.results.checkpoints import read_checkpoint
from sim.results.runs import check_files
from sim.study.run import Run
from sim.version import MODEL_VERSION

SAVING_SHARE = 0.05  # the most of a run's time that checkpoints may take
LONG_NIGHT = 1.0  # seconds; a shorter one waits for the checkpoint at the end of its day


def save(state: dict[str, Any], path: Path, private: bool = False) -> None:
    with replacing(path, private) as file:
        try:
            torch.save(state, file)
        except RuntimeError as error:
            raise error.__context__ or error from None  # torch hides a full disk behind its own


def restore(run: Run, path: Path) -> dict[str, Any] | None:
    """A saved state, if there is one that can be trusted."""
    if not path.exists():
        return None
    try:
        saved = read_checkpoint(path, run.study)
        if model_of(saved) != MODEL_VERSION:  # which that version could still carry on from
            raise UserError(f"{path}: this is from another version of the model. Move it away.")
        check_files(run.folder, saved["files"])
        return saved
    except Damaged as error:
        print(f"Note: {error.problem} That part of the run is lived again.", file=sys.stderr)
        discard(path)
        return None


class Progress:
    """It is also the brain's bookmark. `history` gives what every saved state must carry."""

    def __init__(self, run: Run, every: float, history: Callable[[], dict[str, Any]]) -> None:
        self.run, self.every, self.history = run, every, history
        self.night = restore(run, run.sleep_checkpoint)
        self.day, self.reported = 0, time.monotonic()
        self.due = self.reported + every

    def find(self) -> dict[str, Any] | None:
        self.reported = time.monotonic()
        if not self.night or self.night["day"] != self.day:
            return None
        saved, self.night = self.night, None
        return saved["night"]

    def offer(self, done: float, state: Callable[[], dict[str, Any]]) -> None:
        if time.monotonic() - self.reported > LONG_NIGHT:
            self.report(self.day + done)
            self.save_if_due(lambda: {"day": self.day, "night": state()}, self.run.sleep_checkpoint)

    def end_day(self, state: Callable[[], dict[str, Any]]) -> None:
        self.day += 1
        self.report(self.day)
        if self.day < self.run.variant.scenario.days:
            self.save_if_due(lambda: {"life": state()}, self.run.checkpoint)

    def report(self, days: float) -> None:
        with suppress(PermissionError):  # on Windows, another program may have it open
            self.run.progress.write_text(f"{days:.3f}")
        self.reported = time.monotonic()

    def save_if_due(self, state: Callable[[], dict[str, Any]], path: Path) -> None:
        if (now := time.monotonic()) >= self.due:
            # It holds whatever the brain does, which may be a user's photos.
            save(self.run.stamp | state() | self.history(), path, private=True)
            rest = (time.monotonic() - now) / SAVING_SHARE if self.every else 0
            self.due = now + max(self.every, rest)
