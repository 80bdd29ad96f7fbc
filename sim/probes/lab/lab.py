"""The lab in which probes run. It brings its parts together, under the names that users know."""

from collections.abc import Iterable
from typing import Protocol

from models.arrays import Frames
from models.interface import Brain
from sim.faces.source import FaceSource
from sim.probes.lab.cache import Cache
from sim.probes.lab.memories import Memories
from sim.probes.lab.observers import Observer, Observers
from sim.probes.lab.rows import Row
from sim.probes.lab.showing import Showing
from sim.probes.lab.stimuli import Stimuli
from sim.settings.looks import AS_BORN, AS_USUAL, Look, Viewing
from sim.shared_work import UNSHARED, SharedWork
from sim.world.model import World
from sim.world.sight import CLEAR, Sight


class Test(Protocol):
    """What the lab needs of a probe."""

    @property
    def vision(self) -> float | str: ...
    @property
    def look(self) -> Look: ...
    @property
    def view(self) -> Viewing: ...
    def measure(self, lab: Lab) -> Iterable[Row]: ...


class Lab:
    """The observer named "" is the infant's brain. The other two are its floors."""

    def __init__(
        self,
        world: World,
        brain: Brain,
        faces: FaceSource,
        reference: Observer | None = None,
        shared: SharedWork = UNSHARED,
    ) -> None:
        self.world, self.brain, self.faces = world, brain, faces
        self.showing = showing = Showing()
        self.cache = cache = Cache(world, showing)
        self.stimuli = stimuli = Stimuli(world, faces, cache, showing)
        observers = Observers(brain, cache, showing, shared)
        self.with_others = observers.with_others
        self.memories = Memories(brain, stimuli, observers, cache)
        self.observers, self.references = (
            observers.by_name,
            {"reference": reference} if reference else {},
        )
        self.test, self.strangers = stimuli.test, stimuli.strangers
        self.embed, self.verify, self.pairs = observers.embed, observers.verify, observers.pairs

    def run(self, probe: Test, name: str = "") -> list[Row]:
        self.stream = self.world.run_stream.at("probe", name, self.world.day)  # for its own noise
        showing, present = self.showing, self.world.infant.sight
        named = {"present": present, "clear": CLEAR}
        showing.sight = (
            named[probe.vision] if isinstance(probe.vision, str) else Sight(probe.vision)
        )
        showing.look, showing.viewing = probe.look, probe.view.at(self.world.day)
        try:
            return list(probe.measure(self))
        finally:
            showing.sight, showing.look, showing.viewing = present, AS_BORN, AS_USUAL

    @property
    def met(self) -> list[str]:
        return self.stimuli.met

    @property
    def tested(self) -> list[str]:
        return self.stimuli.tested

    def seen(self, frames: Frames) -> Frames:
        return self.showing.seen(frames)
