"""How the running probe shows faces. All observers look through the same eyes."""

from dataclasses import dataclass, replace

from models.arrays import Frames
from sim.faces.track import TEST_VIEW, View
from sim.settings.looks import AS_BORN, AS_USUAL, Look, Viewing
from sim.world.sight import CLEAR, Sight

PICTURE_DISTANCE = 0.5  # metres to a life-size picture, where a probe does not say


@dataclass
class Showing:
    sight: Sight = CLEAR
    look: Look = AS_BORN
    viewing: Viewing = AS_USUAL

    @property
    def distance(self) -> float:
        return self.viewing.distance or PICTURE_DISTANCE

    @property
    def view(self) -> View:
        return replace(TEST_VIEW, **self.viewing.given)

    def seen(self, frames: Frames) -> Frames:
        return self.sight.see(frames, self.distance)
