"""Glimpses of a life at several ages: the day's faces, the night's replay, and face space."""

import numpy as np

from models.arrays import Frames
from sim.probes.lab.lab import Lab
from sim.probes.lab.showing import PICTURE_DISTANCE
from sim.scenario.schema import Scenario

MOMENTS = 13
PICTURED_PEOPLE = 12  # the first whom the infant meets
ENCOUNTERS, FRAMES, POINTS = 8, 3, 12  # the most that are kept; the last two are of each


def moment_days(scenario: Scenario) -> set[int]:
    days = np.linspace(0, scenario.days, MOMENTS).round().clip(1).astype(int)
    return set() if scenario.design.is_one_day else set(days.tolist())


def imagined(lab: Lab, count: int, rng: np.random.Generator) -> dict[str, Frames]:
    """Replay of whichever of the pictured people the brain can imagine."""
    matches = zip(lab.met[:PICTURED_PEOPLE], lab.memories.matches(), strict=False)
    seen = lab.world.infant.frames_seen  # an untaught brain may be matched to somebody unseen
    found = {p: lab.brain.imagine(n, count, rng) for p, n in matches if n >= 0 and seen[p]}
    return {person: frames for person, frames in found.items() if frames is not None}


def moment(lab: Lab) -> dict[str, np.ndarray]:
    """Arrays named after the day. Each `people` numbers its frames' people in the order met."""
    world, met = lab.world, lab.met
    if not set(met[:PICTURED_PEOPLE]).intersection(lab.tested):
        return {}
    met = list(world.infant.frames_seen)  # with the tracks that have no name
    found = dict(zip(("points", "points people"), face_space(lab), strict=True))
    seen = []
    filmed = [encounter for encounter in world.latest if encounter.frames]
    for encounter in filmed[:ENCOUNTERS] if world.scenario.faces.may_be_shown else ():
        frames = world.infant.frames_of(encounter)
        seen.append((encounter.person, frames[np.linspace(0, len(frames) - 1, FRAMES, dtype=int)]))
    rng = world.run_stream.rng("moment", world.day)
    replayed = imagined(lab, FRAMES, rng) if seen else {}  # no faces by day, no replay by night
    for kind, rows in (("seen", seen), ("replayed", list(replayed.items()))):
        if rows:
            found[kind] = np.array([frames for _, frames in rows])
            found[f"{kind} people"] = np.array([met.index(person) for person, _ in rows])
    return {f"{world.day} {name}": array for name, array in found.items()}


def face_space(lab: Lab) -> tuple[np.ndarray, np.ndarray]:
    """Test frames on the two main axes of their embeddings, and whom each shows."""
    tests = [lab.test(person, POINTS) for person in lab.met[:PICTURED_PEOPLE]]
    frames = lab.world.infant.sight.see(np.vstack(tests), PICTURE_DISTANCE)
    embeddings = lab.brain.embed(frames)
    axes, lengths, _ = np.linalg.svd(embeddings - embeddings.mean(axis=0), full_matrices=False)
    points = np.pad(axes * lengths, ((0, 0), (0, 1)))[:, :2]
    return points, np.repeat(np.arange(len(tests)), [len(test) for test in tests])
