"""What would a head camera have recorded lately? This probe reads the world, not the brain."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from sim.probes.base import Probe
from sim.probes.lab.rows import Row, Trials
from sim.settings.units import Days

if TYPE_CHECKING:
    from sim.probes.lab.lab import Lab

ADULTS = (18, 50)  # years; head-camera studies count children and older adults apart
BOTH_EYES = 35  # degrees of turn within which a face counts as frontal


class Headcam(Probe):
    label = "Face time (minutes per waking hour)"
    is_share = poses_faces = False

    type: str = "headcam"
    window: Annotated[Days, Field(ge=1)] = 28
    """How far back it looks."""

    def measure(self, lab: "Lab") -> Iterator[Row]:
        world = lab.world
        days = range(max(0, world.day - self.window), world.day)
        if not days:
            return
        recent = list(takewhile(lambda met: met.day in days, reversed(world.encounters)))
        minutes: dict[str, float] = defaultdict(float)
        for encounter in recent:
            minutes[encounter.person] += encounter.face_minutes
        total, n = sum(minutes.values()), len(recent)
        trials: Trials = {
            "shown": [met.person for met in recent[::-1]],
            "value": [met.face_minutes for met in recent[::-1]],
        }
        yield Row(total / sum(map(world.waking_hours, days)), len(days), trials=trials)
        yield Row(len(minutes), n, "people")
        if not recent:
            return
        yield Row(sum(sorted(minutes.values())[-3:]) / total, n, "top_three")
        yield from (Row(own / total, n, "share", person) for person, own in sorted(minutes.items()))
        if world.scenario.faces.photos:
            return  # photos bring their own people, distances and poses
        looks = [(world.people[person].appearance, own / total) for person, own in minutes.items()]
        yield Row(sum(share for who, share in looks if who.sex == "female"), n, "female")
        yield Row(
            sum(share for who, share in looks if ADULTS[0] <= who.age < ADULTS[1]), n, "adult"
        )
        if not (tracks := [encounter.track() for encounter in recent if encounter.frames]):
            return
        turns = np.hstack([track.angles[:, 0] for track in tracks])
        yield Row(np.median(np.hstack([t.distance for t in tracks])), len(turns), "distance")
        yield Row((abs(turns) < BOTH_EYES).mean(), len(turns), "frontal")
        yield Row(len(turns) / sum(track.run[-1] + 1 for track in tracks), len(turns), "run_length")
