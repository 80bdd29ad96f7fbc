"""What would a head camera have recorded lately? This probe reads the world, not the brain."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import Annotated

import numpy as np
from pydantic import Field

from sim.probes.base import Probe
from sim.probes.lab.rows import Row, Trials
from sim.settings.recorded.sightings import UNNAMED, Sighting
from sim.settings.units import Days
lazy from sim.probes.lab.lab import Lab

ADULTS = (18, 50)  # years; head-camera studies count children and older adults apart
BOTH_EYES = 35  # degrees of turn within which a face counts as frontal


class Headcam(Probe):
    label = "Face time (minutes per waking hour)"
    is_share = poses_faces = False

    type: str = "headcam"
    window: Annotated[Days, Field(ge=1)] = 28
    """How far back it looks."""

    def measure(self, lab: Lab) -> Iterator[Row]:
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
        recorded = world.scenario.design.hours_recorded
        hours = [recorded.get(day, 0) if recorded else world.waking_hours(day) for day in days]
        if not any(hours):
            return
        yield Row(total / sum(hours), int(np.count_nonzero(hours)), trials=trials)
        unnamed = minutes.pop(UNNAMED, 0)
        yield Row(len(minutes), n, "people")
        if not total:
            return
        yield Row(sum(sorted(minutes.values())[-3:]) / total, n, "top_three")
        yield from (Row(own / total, n, "share", person) for person, own in sorted(minutes.items()))
        if filmed := [met.sighting for met in recent if met.sighting]:
            yield Row(unnamed / total, n, "unnamed")
            yield from describe_tracks(filmed)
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


def describe_tracks(tracks: list[Sighting]) -> Iterator[Row]:
    yield Row(float(np.mean([own.seconds for own in tracks])), len(tracks), "track_seconds")
    for name in ("size", "frontal"):
        if known := [own for own in tracks if getattr(own, name) is not None]:
            values, weights = [getattr(own, name) for own in known], [own.minutes for own in known]
            yield Row(float(np.average(values, weights=weights)), len(known), name)
