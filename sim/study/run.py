"""One run of a study, and the files in its own folder."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from models.networks.backbones import cost_of
from models.registry import Kind, users_parts
from sim.faces.source import Pool
from sim.results import FORMAT
from sim.results.runs import CHECKPOINT, NIGHT, PROGRESS, RESULT, place_of
from sim.scenario.cost import frames_seen
from sim.scenario.expansion import Variant
from sim.shared_work import UNSHARED, SharedWork
from sim.version import MODEL_VERSION

GB = 1e9


@dataclass(frozen=True)
class Options:
    """How to run. None of it is part of the study."""

    device: str
    checkpoint_every: float  # seconds
    parts: dict[Kind, dict[str, Any]] = field(default_factory=users_parts)  # a worker has none


@dataclass(frozen=True)
class Run:
    variant: Variant
    repeat: int
    inputs: str  # the fingerprint of the files that it reads
    folder: Path
    study: str  # its identity
    pool: Pool | None = None
    reference: Path | None = None  # the weights of its reference
    shared: SharedWork = UNSHARED  # with the other runs of its life
    # By each day up to which it is the same as some of those, a name for its state then.
    branches: dict[int, str] = field(default_factory=dict)
    pause: int | None = None  # the day on which it stops, to let another run have its turn

    def __str__(self) -> str:
        swept = [f"{key} = {value}" for key, value in self.variant.swept.items()]
        return ", ".join([self.variant.arm, *swept, f"repeat {self.repeat}"])

    @property
    def stamp(self) -> dict[str, Any]:
        """What its result and its checkpoints start with, so that they can pass for no other's."""
        return {
            "format": FORMAT,
            "model": MODEL_VERSION,
            "study": self.study,
            "variant": place_of(self.folder)[0],
            "repeat": self.repeat,
            "arm": self.variant.arm,
            "swept": self.variant.swept,
        }

    @property
    def result(self) -> Path:
        """Written last, so a run is finished if and only if this exists."""
        return self.folder / RESULT

    @property
    def checkpoint(self) -> Path:
        return self.folder / CHECKPOINT

    @property
    def sleep_checkpoint(self) -> Path:
        """Its place within a long night."""
        return self.folder / NIGHT

    @property
    def failure(self) -> Path:
        """The cause on its first line, and then the traceback."""
        return self.folder / "failure.txt"

    @property
    def progress(self) -> Path:
        return self.folder / PROGRESS

    @property
    def days_done(self) -> float:
        if self.result.exists():
            return self.variant.scenario.days
        with suppress(OSError, ValueError):  # it may be half written, or gone
            return float(self.progress.read_text())
        return 0

    @property
    def frame_bytes(self) -> int:
        return 3 * self.variant.scenario.faces.size**2

    @property
    def kept(self) -> float:
        """The bytes of frames that it holds at once. A pool's are mapped from files instead."""
        scenario = self.variant.scenario
        frames = 0 if self.pool else frames_seen(scenario)
        if scenario.brain.way_of_learning != "batch" and not scenario.design.is_scripted:
            frames *= 2 / scenario.days  # the busiest day
        return self.frame_bytes * frames

    @property
    def memory(self) -> float:
        """A generous guess at the bytes that it will need."""
        scenario = self.variant.scenario
        brain, frame = scenario.brain, self.frame_bytes
        cost = cost_of(brain.embedder.backbone)
        activations = brain.embedder.batch * cost.frames_worth
        if brain.way_of_learning == "replay":
            activations += brain.autoencoder.batch * (
                250 if brain.autoencoder.code == "flat" else 60
            )
        tests = min(600 * len(scenario.cast), 20_000 + 40 * len(scenario.cast))
        return cost.worker_bytes + 2 * self.kept + frame * (activations + tests)

    @property
    def gpu_memory(self) -> float:
        """The same on a GPU, which holds a pool's frames too."""
        pooled = frames_seen(self.variant.scenario) if self.pool else 0
        return self.memory + self.frame_bytes * pooled
