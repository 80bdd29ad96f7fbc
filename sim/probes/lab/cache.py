"""Work things out once: for a life where nothing can change them, and otherwise for a day."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from sim.faces.source import Lineup
from sim.probes.lab.showing import Showing
from sim.world.model import World
from sim.world.sight import CLEAR

STIMULI = "stimuli"  # in place of an observer, for what is the same to all of them


class Cache:
    def __init__(self, world: World, showing: Showing) -> None:
        self.world, self.showing, self.day = world, showing, world.day
        self.for_life: dict[Hashable, Any] = {}
        self.for_today: dict[Hashable, Any] = {}
        self.kept: dict[int, object] = {}  # the stimuli among those, by their `id`

    def once[T](self, key: Hashable, make: Callable[[], T], observer: str = STIMULI) -> T:
        """Work something out only once: a life if neither brain nor sight affect it, else a day."""
        if self.day != self.world.day:
            self.day, self.for_today = self.world.day, {}
        is_blurred = observer != STIMULI and self.showing.sight != CLEAR
        store = self.for_life if observer and not is_blurred else self.for_today
        key = (observer, key, is_blurred and (self.showing.sight, self.showing.distance))
        if key not in store:
            store[key] = make()
            if observer == STIMULI:
                self.keep(store[key])
        return store[key]

    def about[T](
        self, stimuli: object, key: Hashable, make: Callable[[], T], observer: str = STIMULI
    ) -> T:
        """As `once`, for what follows from some stimuli.

        Only the lab's own can be known by their `id`, as they last for life and cannot be changed.
        """
        if id(stimuli) not in self.kept:
            return make()
        return self.once((id(stimuli), key), make, observer)

    def keep(self, stimuli: object) -> None:
        if isinstance(stimuli, Lineup):
            self.keep(stimuli.frames)
        if isinstance(stimuli, np.ndarray):
            stimuli.flags.writeable = False
        self.kept[id(stimuli)] = stimuli
