"""The rendered pool of a diet study. Every cell of a repeat is a corner of it."""

import mmap
import time
from contextlib import suppress
from functools import partial
from threading import Thread
from weakref import WeakSet

import numpy as np
from filelock import FileLock, Timeout

from models.arrays import Frames
from sim.faces.appearance import Appearance
from sim.faces.casting import diet_member
from sim.faces.rendered.head import OCCASIONS
from sim.faces.rendered.renderer import Sitting, render
from sim.faces.rendered.scene import draw_outfit, draw_scene
from sim.faces.rendered.source import RenderedFaces
from sim.faces.source import Pool
from sim.faces.track import TEST_VIEW, film
from sim.files import replacing
from sim.settings.life import LifeSettings
from sim.streams import Stream

ROLL = 20  # frames rendered in one go, so that a person's first frames never depend on how many
PEOPLE_A_FILE = 50


class DietFaces(RenderedFaces):
    """Each frame is from a sitting of its own, as in a collection of photos."""

    def __init__(
        self,
        scenario: LifeSettings,
        people: dict[str, Appearance],
        face_stream: Stream,
        pool: Pool | None,
    ) -> None:
        super().__init__(scenario.faces, people, face_stream)
        self.member = partial(diet_member, scenario, face_stream)
        self.numbers = {name: number for number, name in enumerate(people)}
        self.shared, self.mapped = pool, list[Frames]()

    def pool(self, person: str, count: int) -> Frames:
        number = self.numbers[person]
        if not self.shared:
            return self.album(number, count)
        self.mapped = self.mapped or self.map_files(self.shared)
        return self.mapped[number // PEOPLE_A_FILE][number % PEOPLE_A_FILE, :count]

    def album(self, number: int, count: int) -> Frames:
        who, rolls = self.new_builder(self.member(number)), []
        for start in range(0, count, ROLL):
            rng = who.person.details.rng("roll", start)
            occasions = rng.integers(OCCASIONS, size=ROLL).tolist()
            sittings = [Sitting(who.on(o), draw_scene(rng), draw_outfit(rng)) for o in occasions]
            rolls.append(render(sittings, film(TEST_VIEW, ROLL, rng), self.size, rng))
        return np.vstack(rolls)[:count]

    def map_files(self, pool: Pool) -> list[Frames]:
        """Render whichever files no other run has, and then wait for those that one is writing."""
        pool.folder.mkdir(parents=True, exist_ok=True)
        files = {n: pool.folder / f"{n}.raw" for n in range(0, len(self.people), PEOPLE_A_FILE)}
        for waits in (False, True):
            for first, path in files.items():
                with suppress(Timeout), FileLock(path.with_suffix(".lock"), blocking=waits):
                    numbers = range(first, min(first + PEOPLE_A_FILE, pool.people))
                    whole = len(numbers) * pool.frames * self.size**2 * 3
                    if not path.exists() or path.stat().st_size != whole:
                        with replacing(path) as file:
                            for number in numbers:
                                file.write(self.album(number, pool.frames).tobytes())
        shape = (-1, pool.frames, self.size, self.size, 3)
        # Copy-on-write, though nothing writes, because torch has no read-only tensors.
        maps = [np.memmap(path, np.uint8, "c") for path in files.values()]
        if hasattr(mmap, "MADV_DONTNEED"):
            Thread(target=hand_back, args=[WeakSet(m.base for m in maps)], daemon=True).start()
        return [np.asarray(frames).reshape(shape) for frames in maps]


def hand_back(maps: WeakSet[mmap.mmap]) -> None:
    """Keep letting go of the pages that have been read, for as long as they are mapped.

    The system could take them back anyway, but a cluster counts them against a job's memory.
    """
    while maps:
        for pages in maps:
            pages.madvise(mmap.MADV_DONTNEED)
            del pages  # or it would stay mapped
        time.sleep(0.2)
