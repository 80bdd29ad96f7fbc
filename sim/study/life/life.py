"""One life: a world, a brain lent to its infant, and probes on their days."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from models.brain import make_brain
from models.experience import Night, Setup, SleepCheckpoint, Track
from models.fingerprints import fingerprints
from models.hardware import Hardware
from sim.faces.photos.library import Library
from sim.faces.source import Pool
from sim.probes.lab.lab import Lab
from sim.probes.lab.observers import Observer
from sim.probes.lab.rows import Row
from sim.scenario.expansion import Variant
from sim.shared_work import UNSHARED, SharedWork
from sim.study.life.faces import faces_for
from sim.study.life.moments import moment
from sim.world.lent_brain import LentBrain
from sim.world.model import World


class WatchedBrain(LentBrain):
    """It stands between the infant and the brain, to count the frames and time the sleep."""

    def __init__(self, life: Life) -> None:
        super().__init__(life.brain, life.world.infant.answers)
        self._life = life

    def see(self, track: Track) -> None:
        self._life.distinct.update(fingerprints(track.frames))
        super().see(track)

    def sleep(self, night: Night) -> None:
        with self._life.timing("sleeping", instead_of="seeing"):
            # A day has one place for a checkpoint. Its naps are lived again on the way to it.
            checkpoint = None if night.is_nap else self._life.sleep_checkpoint
            super().sleep(night._replace(checkpoint=checkpoint))


class Life:
    def __init__(
        self,
        variant: Variant,
        repeat: int,
        hardware: Hardware,
        library: Library | None = None,
        pool: Pool | None = None,
        reference: Observer | None = None,
        shared: SharedWork = UNSHARED,
    ) -> None:
        self.scenario = scenario = variant.scenario
        self.world = World(scenario, repeat)
        self.faces = faces_for(variant, self.world, library, pool, shared)
        seed, weights = (scenario.stream(repeat, p).at("brain").seed for p in (None, "weights"))
        self.brain = make_brain(scenario.brain, Setup(scenario.faces.size, seed, weights, hardware))
        self.lab = Lab(self.world, self.brain, self.faces, reference, shared)
        self.sleep_checkpoint: SleepCheckpoint | None = None
        self.keep_brain: Callable[[], None] | None = None
        self.keep_trials: Callable[[int, str, list[Row]], None] | None = None
        self.timetable = {name: scenario.probe_days(p) for name, p in scenario.probes.items()}
        self.world.infant.faces = self.faces
        self.moment_days: set[int] = set()
        self.moments: dict[str, torch.Tensor] = {}
        self.rows: list[list[Any]] = []
        self.looks: list[dict[str, Any]] = []
        self.distinct: set[int] = set()
        self.seconds: dict[str, float] = dict.fromkeys(("seeing", "sleeping", "probing"), 0.0)

    def live_a_day(self) -> None:
        if self.world.day == 0:
            self.probe()
        self.world.infant.brain = WatchedBrain(self)
        try:
            with self.timing("seeing"):
                self.world.step()
        finally:
            self.world.infant.brain = None
        self.probe()

    def probe(self) -> None:
        day, met = self.world.day, len(self.world.infant.face_minutes)
        with self.timing("probing"):
            for name, probe in self.scenario.probes.items():
                rows = self.lab.run(probe, name) if day in self.timetable[name] else []
                if rows and probe.trials and self.keep_trials:
                    self.keep_trials(day, name, rows)
                for row in rows:
                    measured = [row.condition, row.person, float(row.value), int(row.n)]
                    self.rows.append([day, met, name, *measured])
                    self.looks += [{"day": day, "probe": name} | look for look in row.looks]
            if day in self.moment_days:
                self.moments |= {k: torch.from_numpy(v) for k, v in moment(self.lab).items()}
        if day in self.scenario.save_brains and self.keep_brain:
            self.keep_brain()

    @contextmanager
    def timing(self, part: str, instead_of: str = "") -> Iterator[None]:
        start = time.perf_counter()
        yield
        taken = time.perf_counter() - start
        self.seconds[part] += taken
        if instead_of:
            self.seconds[instead_of] -= taken

    def state_dict(self) -> dict[str, Any]:
        return {
            "world": self.world.state_dict(),
            "brain": self.brain.state_dict(),
            "rows": self.rows,
            "looks": self.looks,
            "moments": self.moments,
            "distinct": torch.from_numpy(np.fromiter(self.distinct, np.int64)),
            "seconds": self.seconds,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.world.load_state_dict(state["world"])
        self.brain.load_state_dict(state["brain"])
        self.rows, self.moments, self.seconds = state["rows"], state["moments"], state["seconds"]
        self.looks, self.distinct = state["looks"], set(state["distinct"].tolist())
