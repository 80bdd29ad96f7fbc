"""The schema of what the infant does: where it looks, and how it sleeps."""

from typing import Annotated, Literal

from models.settings import Settings
from sim.settings.looks import Changes
from sim.settings.units import AnyCase, ByAge, ShareByAge, Unit, by_age

Preference = Annotated[Literal["none", "familiar", "novel"], AnyCase]
Naps = Annotated[ByAge, by_age(12), Unit("curve, 0 to 12")]
Effort = Annotated[ByAge, by_age(10), Unit("curve, 0 to 10")]


class AttentionChange(Changes):
    faces: ShareByAge | None = None
    """As it was, if not given."""
    eyes: ShareByAge | None = None
    """As it was, if not given."""
    prefers: Preference | None = None
    """As it was, if not given."""


class Attention(Settings):
    faces: ShareByAge = 1
    """The share of the face time on offer that the infant takes."""
    eyes: ShareByAge | None = None
    """The share of frames in which it fixates the eyes, and not the mouth. Detail falls off from
    there. If not given, it sees the whole face evenly."""
    prefers: Preference = "none"
    """Whom its own brain makes it turn to, among people who are there together."""


class SleepChange(Changes):
    naps: Naps | None = None
    """As it was, if not given."""
    effort: Effort | None = None
    """As it was, if not given."""
    replay: ShareByAge | None = None
    """As it was, if not given."""


class Sleep(Settings):
    naps: Naps = 0
    """Sleeps in a day besides the night's, rounded to a whole number. They divide it evenly."""
    effort: Effort = 1
    """A factor on the updates of each sleep, the embedder's and the autoencoder's."""
    replay: ShareByAge | None = None
    """The share of the embedder's training frames that are recalled. If not given, it follows from
    who was met: all of an absent person's frames are, and `brain.replay.present` of the others'."""
