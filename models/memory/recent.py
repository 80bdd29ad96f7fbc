"""The tracks since the last sleep, which memory holds at once."""

from collections.abc import Callable

import numpy as np

from models.arrays import Frames, Vectors
from models.experience import Track
from models.memory.prototypes import Prototypes
from models.memory.recognition import Memory

FRAMES = 8  # of each track, evenly spaced


class RecentTracks:
    """Each is held as one prototype, which is made only if the brain is asked before it sleeps."""

    def __init__(self, embed: Callable[[Frames], Vectors]) -> None:
        self.embed = embed
        self.tracks: list[Track] = []
        self.prototypes: dict[int, Prototypes] = {}  # by the track's place among those

    def release(self) -> list[Track]:
        tracks, self.tracks, self.prototypes = self.tracks, [], {}
        return tracks

    def owners(self, known: list[str]) -> dict[int, str]:
        """Whom each held track shows. Without a name, it is somebody new until sleep places it."""
        held = [(place, track) for place, track in enumerate(self.tracks) if track.is_held]
        return {
            place: track.person or f"somebody {number}"
            for number, (place, track) in enumerate(held, len(known) + 1)
        }

    def people(self, known: list[str]) -> list[str]:
        return list(dict.fromkeys([*known, *self.owners(known).values()]))

    def exposure(self, known: list[str], earlier: list[int]) -> list[int]:
        frames = dict(zip(known, earlier, strict=True))
        for place, person in self.owners(known).items():
            frames[person] = frames.get(person, 0) + len(self.tracks[place].frames)
        return list(frames.values())

    def beside(self, lasting: Memory, known: list[str]) -> Memory:
        """A memory with both. The lasting one is left as it is."""
        both = Memory(lasting.settings)
        both.people = dict(lasting.people)
        numbers = {person: number for number, person in enumerate(self.people(known))}
        for place, person in self.owners(known).items():
            if place not in self.prototypes:
                frames = self.tracks[place].frames
                chosen = np.unique(np.linspace(0, len(frames) - 1, FRAMES, dtype=int))
                self.prototypes[place] = Prototypes.mean_of(self.embed(frames[chosen]))
            earlier = [both.people[numbers[person]]] if numbers[person] in both.people else []
            both.people[numbers[person]] = Prototypes.join([*earlier, self.prototypes[place]])
        return both
