"""The three ways to fill a day: routines, a recorded schedule, or a protocol's guest list."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, count, islice
from typing import NamedTuple

from sim.faces.track import POOL_VIEW
from sim.settings.designs import Design, RecordedTracks
from sim.settings.growth import waking_hours
from sim.settings.looks import AS_BORN, AS_USUAL
from sim.settings.protocol import Protocol
from sim.settings.recorded.sightings import Sighting
from sim.settings.routines import Routine
from sim.settings.units import as_text
from sim.streams import Stream
from sim.world.agents import Person, WorldState
from sim.world.calendar import falls_on
from sim.world.camera import Encounter, FixedEncounter, TrackEncounter
from sim.world.responses import answered

GUEST_HOURS = 1  # the longest that somebody who was brought along stays; assumed


class Occasion(NamedTuple):
    """A part of the day in which the same people are with the infant."""

    hours: float
    offers: Callable[[], list[Encounter]]  # called when its turn comes


Diary = Callable[[WorldState], Iterator[Occasion]]


def naps_within(occasions: Sequence[Occasion], naps: int) -> Iterator[list[float]]:
    """For each, the shares of it that are over at each nap. Naps divide their hours evenly."""
    ends = list(accumulate(occasion.hours for occasion in occasions))
    times = [ends[-1] * (nap + 1) / (naps + 1) for nap in range(naps) if ends]
    for start, end in zip([0, *ends], ends, strict=False):
        yield [(time - start) / (end - start) for time in times if start < time <= end]


def diary_of(world: WorldState) -> Diary:
    if world.scenario.protocol:
        return scripted(world.scenario.protocol, world)
    return recorded(world.scenario.design) if world.scenario.schedule else by_routine


def by_routine(world: WorldState) -> Iterator[Occasion]:
    day, planned = world.day, []
    for name, routine in world.scenario.routines.items():
        stream = world.schedule_stream.at("routine", name)
        if not falls_on(routine, day, stream):
            continue
        posts = world.posts[name]
        if routine.pick:
            # Everyone is shuffled, so that one person's absence leaves the others' days alone.
            posts = [posts[index] for index in stream.rng(day, "pick").permutation(len(posts))]
        free = (host for post in posts for host in post if host.here and host.attends(name))
        if hosts := [host.come() for host in islice(free, routine.pick)]:
            planned.append((routine, hosts, stream.at(day)))
    # Routines that add up to more than the waking day overlap, and share the infant's view.
    overlap = waking_hours(day) / max(waking_hours(day), sum(r.hours for r, _, _ in planned))
    for routine, hosts, stream in planned:
        hours = overlap * routine.hours
        yield Occasion(hours, partial(offers_in, world, routine, hosts, hours, stream))


def offers_in(
    world: WorldState, routine: Routine, hosts: list[Person], hours: float, occasion: Stream
) -> list[Encounter]:
    stays = dict.fromkeys(hosts, routine.hours)
    guests = [guest for host in hosts for guest in host.brings(occasion)]
    for guest in sorted(guests, key=lambda guest: guest.name):
        stays.setdefault(guest.come(), min(routine.hours, GUEST_HOURS))
    in_view = world.camera.face_minutes(world.day, hours, routine.face_share, occasion)
    offers, company = [], sum(stays.values())
    for person, stay in stays.items():
        times = 60 * stay, in_view * stay / company
        seen = routine.look.over(person.look), routine.view.over(person.view)
        offer = world.camera.offer(world.day, person.name, routine.place, *times, occasion, *seen)
        offers.append(replace(answered(offer, person.tie), tie=person.tie))
    # However much people offer, only one face is in view at a time, and only while they are there.
    room = min(1, 60 * hours / (sum(offer.offered_minutes for offer in offers) or 1))
    return [replace(o, offered_minutes=min(o.minutes, room * o.offered_minutes)) for o in offers]


def recorded(design: Design) -> Diary:
    days: dict[int, list[Sighting]] = defaultdict(list)
    has_tracks = isinstance(design, RecordedTracks)
    for sighting in design.sightings:
        days[sighting.day] += [sighting] if sighting.minutes else []

    def offers(world: WorldState, own: Sighting, occasion: Stream) -> list[Encounter]:
        agent, minutes = world.people.get(own.person), own.minutes
        seen = (agent.look, agent.view) if agent else (AS_BORN, AS_USUAL)
        place = as_text(own.recording) or "recorded"
        met = world.camera.offer(world.day, own.person, place, minutes, minutes, occasion, *seen)
        return [TrackEncounter(**vars(replace(met, sighting=own))) if has_tracks else met]

    def diary(world: WorldState) -> Iterator[Occasion]:
        day, numbers = world.day, defaultdict[str, count](count)
        for own in days.get(day, ()):
            if (name := own.person) not in world.people or world.people[name].here:
                occasion = world.schedule_stream.at("recorded", day, name, next(numbers[name]))
                yield Occasion(own.minutes / 60, partial(offers, world, own, occasion))

    return diary


def scripted(protocol: Protocol, world: WorldState) -> Diary:
    substeps = [
        step[index]
        for number, step in enumerate(protocol.steps)
        for index in world.schedule_stream.rng("step", number).permutation(len(step))
    ]

    def diary(world: WorldState) -> Iterator[Occasion]:
        day, minutes = world.day, protocol.frames / world.scenario.camera.frames_per_minute
        how = "protocol", minutes, minutes, POOL_VIEW, world.schedule_stream.at("substep", day)
        shown = partial(FixedEncounter, face_minutes=minutes, frames=protocol.frames)
        yield Occasion(1, lambda: [shown(day, person, *how) for person in substeps[day]])

    return diary
