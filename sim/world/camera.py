"""The head camera: how much of the people nearby the infant sees, and how they appear."""

from dataclasses import dataclass, replace

import numpy as np

from models.arrays import Frames
from sim.faces.source import FaceSource
from sim.faces.track import Track, View, film
from sim.settings.looks import AS_BORN, AS_USUAL, Look, Viewing
from sim.settings.recorded.sightings import Sighting
from sim.settings.routines import Camera
from sim.settings.units import at_age
from sim.streams import Stream
from sim.world.sight import blurred

# How much one encounter differs from the next, as the SD of a logarithm. Both are assumed.
FACE_TIME_SPREAD = 0.2
DISTANCE_SPREAD = 0.25


@dataclass(frozen=True)
class Encounter:
    """One person's time with the infant on one occasion."""

    day: int
    person: str
    place: str
    minutes: float  # in the infant's company
    offered_minutes: float  # with their face there to be seen
    view: View
    occasion: Stream  # the same for everyone who is there together
    look: Look = AS_BORN
    viewing: Viewing = AS_USUAL  # the part of `view` that a routine or an event set
    sighting: Sighting | None = None  # its row, if it is one of a head camera's tracks
    # What the infant made of it.
    face_minutes: float = 0  # with their face in view
    frames: int = 0  # none, if it was brief
    eyes: float | None = None  # the share of fixations on the eyes, if it fixates
    looked_at: float = 1  # the share of what they offered that it answered with a look
    tie: float | None = None  # between the two that morning, where people can answer

    def track(self) -> Track:
        return film(self.view, self.frames, self.occasion.rng("track", self.person))

    def filmed(self, faces: FaceSource) -> tuple[Frames, float | np.ndarray]:
        """Its frames before they reach the eye, and their distance in metres."""
        track = self.track()
        frames = faces.seen(self.person, track, self.occasion, self.look)
        return blurred(frames, self.view.blur), track.distance

    def as_shown_by(self, faces: FaceSource) -> Encounter:
        return self


class FixedEncounter(Encounter):
    """One that shows a person's fixed frames, as a protocol does."""

    def filmed(self, faces: FaceSource) -> tuple[Frames, float | np.ndarray]:
        return faces.pool(self.person, self.frames), self.view.distance

    def as_shown_by(self, faces: FaceSource) -> Encounter:
        """A person may have fewer photos than were asked for."""
        return replace(self, frames=len(faces.pool(self.person, self.frames)))


@dataclass(frozen=True, kw_only=True)
class TrackEncounter(Encounter):
    """One that shows the frames which a head camera really took."""

    sighting: Sighting

    def filmed(self, faces: FaceSource) -> tuple[Frames, float | np.ndarray]:
        frames = faces.recorded(self.sighting.track)[: self.frames]
        return blurred(frames, self.view.blur), self.view.distance

    def as_shown_by(self, faces: FaceSource) -> Encounter:
        """An infant who takes only a part of it looks away after so many frames."""
        frames = len(faces.recorded(self.sighting.track)) * self.face_minutes / self.offered_minutes
        return replace(self, frames=int(round(frames, 6) + self.occasion.rng("frames").random()))


class HeadCamera:
    def __init__(self, settings: Camera, stream: Stream) -> None:
        self.settings, self.stream = settings, stream
        self.frames_due: dict[str, tuple[int, float]] = {}  # each person's last day, and its count

    def face_minutes(self, day: int, hours: float, share: float | None, occasion: Stream) -> float:
        """How long some face is in view during so many hours of company."""
        rate = 60 * share if share else at_age(self.settings.face_time, day)
        luck = occasion.rng("face time").lognormal(-(FACE_TIME_SPREAD**2) / 2, FACE_TIME_SPREAD)
        return hours * min(60, rate * luck)

    def view(self, day: int) -> View:
        curves = (self.settings.distance, self.settings.turn, self.settings.run_length)
        return View(*(at_age(curve, day) for curve in curves))

    def count_frames(self, day: int, person: str, face_minutes: float) -> int:
        """An encounter's frames. Fractions carry over to the person's next one on the same day.

        So a day's frames follow its minutes, however those are cut up. Each day starts from a
        random fraction, which rounds without bias and leaves one day independent of another.
        """
        last_day, before = self.frames_due.get(person, (None, 0))
        if last_day != day:
            before = self.stream.rng(day, person).random()
        after = before + face_minutes * self.settings.frames_per_minute
        self.frames_due[person] = day, after
        return int(after) - int(before)

    def offer(
        self,
        day: int,
        person: str,
        place: str,
        minutes: float,
        in_view: float,
        occasion: Stream,
        look: Look,
        viewing: Viewing,
    ) -> Encounter:
        """An encounter of which the infant has yet to take anything."""
        rng, viewing = occasion.rng("camera", person), viewing.at(day)
        view = replace(self.view(day), **viewing.given)
        view = replace(view, distance=view.distance * float(np.exp(rng.normal(0, DISTANCE_SPREAD))))
        return Encounter(day, person, place, minutes, in_view, view, occasion, look, viewing)
