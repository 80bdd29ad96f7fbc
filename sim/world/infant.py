"""The infant: it takes a part of the face time on offer, and sleeps."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from mesa.discrete_space import FixedAgent

from models.arrays import Frames
from models.experience import Night, Track
from sim.faces.source import FaceSource
from sim.settings.looks import Look, Viewing
from sim.settings.units import at_age
from sim.world.agents import INFANT, WorldState
from sim.world.camera import Encounter
from sim.world.days import Occasion, naps_within
from sim.world.gaze import divided, fixated
from sim.world.lent_brain import LentBrain
from sim.world.sight import CLEAR, Sight, sight_at

GLIMPSE = 2  # frames of each person, by which it decides whom to turn to


class Infant(FixedAgent):
    """A run lends it a brain, and faces to see. Only `attention.prefers` needs them for its day."""

    model: WorldState

    def __init__(self, model: WorldState) -> None:
        super().__init__(model)
        self.cell = model.grid[INFANT]
        self.brain: LentBrain | None = None
        self.answers: list[Any] = []  # all that its brain has told the world
        self.faces: FaceSource | None = None
        self.face_minutes: dict[str, float] = {}  # so far, for each person in the order met
        self.frames_seen = Counter[str]()
        # Each person's face minutes so far in each look and view, in the order first met.
        self.appearances: dict[str, dict[tuple[Look, Viewing], float]] = {}
        # These three are as today's events leave them.
        self.frozen: set[str] = set()  # parts of its brain
        self.attention, self.sleeping = model.scenario.attention, model.scenario.sleep

    @property
    def sight(self) -> Sight:
        """Between two days, as probes find it. The coming day's events have yet to apply."""
        return sight_at(self.model.scenario, self.model.day, events_until=self.model.day - 1)

    def spend_day(self, occasions: Sequence[Occasion]) -> None:
        """A nap within an occasion divides its tracks, and leaves its encounters whole."""
        naps = round(at_age(self.sleeping.naps, self.model.day))
        naps *= not self.model.scenario.design.is_scripted
        for occasion, times in zip(occasions, naps_within(occasions, naps), strict=True):
            met = self.attend(occasion.offers())
            tracks = [track for encounter in met if (track := self.meet(encounter))]
            for number, (start, end) in enumerate(pairwise([0, *times, 1])):
                if number:
                    self.sleep(1 / (naps + 1), is_nap=True)
                for track in tracks:
                    assert self.brain
                    self.brain.see(track.part(start, end))
        self.sleep(1 / (naps + 1), is_nap=False)

    def attend(self, offers: list[Encounter]) -> list[Encounter]:
        """What it takes from people who are there together."""
        world, attention = self.model, self.attention
        eyes = None if attention.eyes is None else at_age(attention.eyes, world.day)
        if world.scenario.design.is_scripted:
            return [replace(offer, eyes=eyes) for offer in offers]
        share, met = at_age(attention.faces, world.day), []
        for offer, minutes in zip(offers, self.turn_to(offers), strict=True):
            turned = minutes / offer.offered_minutes if minutes < offer.offered_minutes else 1
            taken = replace(
                offer,
                offered_minutes=minutes,
                face_minutes=share * minutes,
                frames=world.camera.count_frames(world.day, offer.person, share * minutes),
                eyes=eyes,
                looked_at=turned * share * (1 if eyes is None else eyes),
            )
            met.append(taken)
        return met

    def turn_to(self, offers: list[Encounter]) -> list[float]:
        """Each one's minutes, once its brain has decided whom it prefers."""
        minutes = [offer.offered_minutes for offer in offers]
        if self.attention.prefers == "none" or len(offers) < 2 or not self.brain:
            return minutes
        familiar = self.brain.familiarity(
            lambda: np.vstack([self.frames_of(replace(own, frames=GLIMPSE)) for own in offers])
        )
        each = familiar.reshape(len(offers), -1).mean(axis=1, dtype=float)
        turned = divided(np.array(minutes), each, self.attention.prefers)
        return np.minimum(turned, [offer.minutes for offer in offers]).tolist()

    def meet(self, encounter: Encounter) -> Track | None:
        """Notes it, and returns what there is for a brain to see."""
        name, is_told = encounter.person, self.model.scenario.brain.labels == "identity"
        encounter = encounter.as_shown_by(self.faces) if self.faces else encounter
        # A brain that needs names can do nothing with a track that has none.
        is_of_use = name in self.model.people or not is_told
        encounter = encounter if is_of_use else replace(encounter, frames=0)
        if name in self.model.people:
            self.note_meeting(encounter)
        self.model.encounters.append(encounter)
        self.frames_seen[name] += encounter.frames
        if not (is_of_use and self.brain and self.brain.is_present):
            return None
        told, is_held = name if is_told else None, "memory" not in self.frozen
        return Track(self.frames_of(encounter), encounter.face_minutes, told, is_held)

    def note_meeting(self, encounter: Encounter) -> None:
        name = encounter.person
        if name not in self.face_minutes:
            self.model.grid.add_connection(self.cell, self.model.grid[name])
        self.face_minutes[name] = self.face_minutes.get(name, 0) + encounter.face_minutes
        minutes, how = self.appearances.setdefault(name, {}), (encounter.look, encounter.viewing)
        minutes[how] = minutes.get(how, 0) + encounter.face_minutes

    def frames_of(self, encounter: Encounter) -> Frames:
        if self.faces is None:
            raise ValueError("the infant has been given no faces to see")
        if not encounter.frames:
            size = self.model.scenario.faces.size
            return np.empty((0, size, size, 3), np.uint8)
        faces, sight = self.faces, sight_at(self.model.scenario, encounter.day)

        def see() -> Frames:
            frames, distance = encounter.filmed(faces)
            if encounter.eyes is not None:
                draws = encounter.occasion.rng("fixations", encounter.person).random(len(frames))
                frames = fixated(frames, draws < encounter.eyes)
            return sight.see(frames, distance)

        return see() if sight == CLEAR else faces.shared_work.array((encounter, sight), see)

    def sleep(self, share: float, is_nap: bool) -> None:
        if self.brain and self.brain.is_present:
            day, declining, own = (
                self.model.day,
                self.model.scenario.brain.plasticity,
                self.sleeping,
            )
            night = Night(
                plasticity=declining.at(day) if declining else 1,
                frozen=self.frozen,
                effort=at_age(own.effort, day),
                replay=None if own.replay is None else at_age(own.replay, day),
                share=share,
                is_nap=is_nap,
            )
            self.brain.sleep(night)
