"""The faces that a life leaves for its figures and its report."""

import numpy as np

from models.fingerprints import digest
from sim.faces.track import TEST_VIEW
from sim.settings.looks import AS_BORN
from sim.study.life.life import Life
from sim.study.life.moments import PICTURED_PEOPLE, imagined
from sim.world.sight import CLEAR, sight_at

PICTURES_EACH = 6
SIGHTS = 7  # ages at which a face is pictured as the infant sees it


def pictures(life: Life) -> dict[str, np.ndarray]:
    """Stimuli, moments, portraits, and the last frames seen of each person beside their replay."""
    people = life.lab.met[:PICTURED_PEOPLE]
    found = {
        f"stimuli {digest(name)}": stimuli
        for name, probe in life.scenario.probes.items()
        if (stimuli := probe.pictures(life.lab)) is not None
    }
    found |= {name: tensor.numpy() for name, tensor in life.moments.items()}
    found["people"] = np.array(people, str)
    if not people or not life.scenario.faces.may_be_shown:
        return found
    found["portraits"] = np.array([life.faces.portrait(person) for person in people])
    rng = life.world.run_stream.rng("pictures")
    if replayed := imagined(life.lab, PICTURES_EACH, rng):
        seen = []
        for person in replayed:
            own = [met for met in life.world.encounters if met.person == person and met.frames]
            views = [life.world.infant.frames_of(met) for met in own[-PICTURES_EACH:]]
            seen.append(
                [(v := views[i % len(views)])[rng.integers(len(v))] for i in range(PICTURES_EACH)]
            )
        found["replayed_people"], found["seen"] = np.array([*replayed]), np.array(seen)
        found["replayed"] = np.array([*replayed.values()])
    return found | sights(life)


def sights(life: Life) -> dict[str, np.ndarray]:
    """One frame as the infant sees it at several ages, from each age's typical distance."""
    days = np.unique((life.scenario.days * np.linspace(0, 1, SIGHTS) ** 1.5).round()).astype(int)
    eyes = [sight_at(life.scenario, day, min(day, life.scenario.days - 1)) for day in days]
    if set(eyes) == {CLEAR} or not life.lab.tested:
        return {}
    frames = life.faces.test(life.lab.tested[0], 12, AS_BORN, TEST_VIEW)
    # The most symmetric is likely to be frontal and evenly lit.
    frame = frames[[np.argmin(abs(frames.astype(int) - frames[:, :, ::-1]).mean(axis=(1, 2, 3)))]]
    distances = [life.world.camera.view(day).distance for day in days]
    seen = [sight.see(frame, distance) for sight, distance in zip(eyes, distances, strict=True)]
    acuities = [sight.acuity for sight in eyes]
    return {
        "sights": np.vstack([*seen, frame]),
        "sight_ages": np.array([days, acuities, distances]),
    }
