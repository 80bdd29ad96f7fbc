"""The three ways to fill a day: routines, a recorded schedule, or a protocol's guest list."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, islice

from sim.faces.track import POOL_VIEW
from sim.settings.designs import Design, RecordedTracks
from sim.settings.growth import waking_hours
from sim.settings.looks import AS_BORN, AS_USUAL
from sim.settings.protocol import Protocol
from sim.settings.recorded.sightings import Sighting
from sim.settings.units import as_text
from sim.world.agents import WorldState
from sim.world.calendar import falls_on
from sim.world.camera import Encounter, FixedEncounter, TrackEncounter

Diary = Callable[[WorldState], Iterator[Encounter]]

GUEST_HOURS = 1  # the longest that somebody who was brought along stays; assumed


def diary_of(world: WorldState) -> Diary:
    if world.scenario.protocol:
        return scripted(world.scenario.protocol, world)
    return recorded(world.scenario.design) if world.scenario.schedule else by_routine


def by_routine(world: WorldState) -> Iterator[Encounter]:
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
    attention = waking_hours(day) / max(waking_hours(day), sum(r.hours for r, _, _ in planned))
    for routine, hosts, occasion in planned:
        stays = dict.fromkeys(hosts, routine.hours)
        guests = [guest for host in hosts for guest in host.brings(occasion)]
        for guest in sorted(guests, key=lambda guest: guest.name):
            stays.setdefault(guest.come(), min(routine.hours, GUEST_HOURS))
        hours = attention * routine.hours
        in_view = world.camera.face_minutes(day, hours, routine.face_share, occasion)
        for person, hours in stays.items():
            times = 60 * hours, in_view * hours / sum(stays.values())
            seen = routine.look.over(person.look), routine.view.over(person.view)
            yield world.camera.record(day, person.name, routine.place, *times, occasion, *seen)


def recorded(design: Design) -> Diary:
    days: dict[int, list[Sighting]] = defaultdict(list)
    has_tracks = isinstance(design, RecordedTracks)
    for sighting in design.sightings:
        days[sighting.day] += [sighting] if sighting.minutes else []

    def diary(world: WorldState) -> Iterator[Encounter]:
        day, numbers = world.day, defaultdict[str, count](count)
        for own in days.get(day, ()):
            agent, name, minutes = world.people.get(own.person), own.person, own.minutes
            if agent and not agent.here:
                continue
            occasion = world.schedule_stream.at("recorded", day, name, next(numbers[name]))
            look, view = (agent.look, agent.view) if agent else (AS_BORN, AS_USUAL)
            place = as_text(own.recording) or "recorded"
            met = world.camera.record(day, name, place, minutes, minutes, occasion, look, view)
            yield TrackEncounter(**vars(replace(met, sighting=own))) if has_tracks else met

    return diary


def scripted(protocol: Protocol, world: WorldState) -> Diary:
    substeps = [
        step[index]
        for number, step in enumerate(protocol.steps)
        for index in world.schedule_stream.rng("step", number).permutation(len(step))
    ]

    def diary(world: WorldState) -> Iterator[Encounter]:
        day, minutes = world.day, protocol.frames / world.scenario.camera.frames_per_minute
        for person in substeps[day]:
            how = (protocol.frames, POOL_VIEW, world.schedule_stream.at("substep", day))
            yield FixedEncounter(day, person, "protocol", minutes, minutes, *how)

    return diary
