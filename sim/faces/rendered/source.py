"""Rendered people as a source of faces."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from models.arrays import Frames
from models.fingerprints import fingerprint
from sim.faces.appearance import Appearance, with_spread
from sim.faces.casting import stranger
from sim.faces.rendered.head import OCCASIONS, HeadBuilder
from sim.faces.rendered.renderer import Sitting, render
from sim.faces.rendered.scene import STUDIO, draw_outfit, draw_scene
from sim.faces.source import Lineup
from sim.faces.track import POOL_VIEW, TEST_VIEW, Track, View, film
from sim.settings.faces import Faces
from sim.settings.features import ANCESTRIES, EXPRESSIONS
from sim.settings.kinds import ANYONE, Kind
from sim.settings.looks import AS_BORN, Look
from sim.settings.people import Person
from sim.shared_work import UNSHARED, SharedWork
from sim.streams import Stream

POOL_SCENE = 10  # frames from each scene of a protocol's pool
PORTRAIT = 160

# A worker lives each arm of a repeat in turn, and they have the same people and the same tests.
builder_of = lru_cache(maxsize=64)(HeadBuilder)  # 3 MB each


@lru_cache(maxsize=32)
def stills(
    person: Appearance,
    size: int,
    stream: Stream,
    view: View,
    count: int,
    shared: SharedWork,
    length: int = 1,
) -> Frames:
    how = size, stream, view, [length] * count
    frames = shared.array((person.traits, *how), lambda: scenes(builder_of(person), *how))
    frames.flags.writeable = False  # or a user's probe could change another arm's test
    return frames


def shoot(person: HeadBuilder, size: int, track: Track, room: Stream, own: Stream) -> Frames:
    rng = own.rng("look")
    head = person.on(int(rng.integers(OCCASIONS)))
    scene = draw_scene(room.rng("room"))
    return render([Sitting(head, scene, draw_outfit(rng))], track, size, rng)


def scenes(
    person: HeadBuilder, size: int, stream: Stream, view: View, lengths: list[int]
) -> Frames:
    """Frames from encounters outside the infant's life, one encounter for each length."""
    shots = [(stream.at(index), length) for index, length in enumerate(lengths)]
    return np.vstack([shoot(person, size, film(view, n, s.rng()), s, s) for s, n in shots])


class RenderedFaces:
    def __init__(
        self,
        settings: Faces,
        people: dict[str, Appearance],
        face_stream: Stream,
        shared_work: SharedWork = UNSHARED,
    ) -> None:
        self.settings, self.size, self.people = settings, settings.size, people
        self.face_stream, self.shared_work = face_stream, shared_work
        self.real_names: list[str] = []
        self.pools: dict[tuple[str, int], Frames] = {}

    def new_builder(self, person: Appearance) -> HeadBuilder:
        return HeadBuilder(with_spread(person, self.settings.spread))

    def wearing(self, person: str, look: Look) -> Appearance:
        return with_spread(replace(self.people[person], **look.given), self.settings.spread)

    def builder(self, person: str, look: Look) -> HeadBuilder:
        return builder_of(self.wearing(person, look))

    def seen(self, person: str, track: Track, occasion: Stream, look: Look = AS_BORN) -> Frames:
        who, how = self.wearing(person, look), (self.size, track, occasion, occasion.at(person))
        key = who.traits, self.size, list(map(fingerprint, vars(track).values())), occasion, person
        return self.shared_work.array(key, lambda: shoot(builder_of(who), *how))

    def pool(self, person: str, count: int) -> Frames:
        if (person, count) not in self.pools:
            who, stream = self.builder(person, AS_BORN), self.people[person].details.at("pool")
            lengths = [min(POOL_SCENE, count - start) for start in range(0, count, POOL_SCENE)]
            self.pools[person, count] = scenes(who, self.size, stream, POOL_VIEW, lengths)
        return self.pools[person, count]

    def test(self, person: str, count: int, look: Look = AS_BORN, view: View = TEST_VIEW) -> Frames:
        stream = self.face_stream.at("test", person)
        return stills(self.wearing(person, look), self.size, stream, view, count, self.shared_work)

    def test_encounters(
        self, person: str, count: int, length: int, look: Look, view: View
    ) -> Lineup:
        who, stream = self.wearing(person, look), self.face_stream.at("test encounter", person)
        moving = replace(view, run_length=POOL_VIEW.run_length)
        frames = stills(who, self.size, stream, moving, count, self.shared_work, length)
        sittings = np.arange(count).repeat(length)
        return Lineup(frames, 0 * sittings, sittings, (person,))

    def gallery(
        self, person: str, count: int, look: Look = AS_BORN, view: View = TEST_VIEW, first: int = 0
    ) -> Frames:
        stream = self.face_stream.at("gallery", person, *([first] if first else []))
        return stills(self.wearing(person, look), self.size, stream, view, count, self.shared_work)

    def recorded(self, track: str) -> Frames:
        raise LookupError(f"rendered faces have no track {track}")

    def has_sittings(self, person: str, count: int) -> bool:
        return True

    def held_out_sittings(self, most: int, kind: Kind) -> int:
        return most

    def held_out_strangers(
        self, people: int, frames: int, kind: Kind, look: Look, view: View
    ) -> Lineup:
        return self.strangers(people, frames, kind, 0, look, view)

    def strangers(
        self,
        people: int,
        frames: int,
        kind: Kind = ANYONE,
        meeting: int = 0,
        look: Look = AS_BORN,
        view: View = TEST_VIEW,
    ) -> Lineup:
        how = people, frames, kind, meeting, look, view
        settings = self.settings.model_dump_json()
        frames_shown = photographed(settings, self.face_stream, self.shared_work, *how)
        sitting = np.array([0] * meeting + list(range(1, frames + 1)))
        who_is = np.arange(people).repeat(len(sitting))
        return Lineup(frames_shown, who_is, who_is * (frames + 1) + np.tile(sitting, people))

    def photograph_strangers(
        self, people: int, frames: int, kind: Kind, meeting: int, look: Look, view: View
    ) -> Frames:
        moving = replace(view, run_length=POOL_VIEW.run_length)
        shots = []
        for own in (self.face_stream.at("stranger", number) for number in range(people)):
            age = kind.ages and own.rng("age").uniform(*kind.ages)
            home = [kind.ancestry] if kind.ancestry else self.settings.ancestry
            who = self.new_builder(stranger(own, home, Person(sex=kind.sex, age=age, look=look)))
            if meeting:
                shots.append(scenes(who, self.size, own.at("meeting"), moving, [meeting]))
            shots.append(scenes(who, self.size, own.at("test"), view, [1] * frames))
        return np.vstack(shots)

    def portrait(self, person: str) -> Frames:
        rng = self.face_stream.rng("portrait", person)
        head = self.builder(person, AS_BORN).on(0)
        return render([Sitting(head, STUDIO, draw_outfit(rng))], posing(), PORTRAIT, rng, 0.72)[0]

    def describe(self, person: str) -> dict[str, object]:
        who = self.people[person]
        shares = zip(ANCESTRIES, who.ancestry, strict=True)
        return {
            "sex": who.sex,
            "age": who.age,
            "ancestry": ", ".join(n if s == 1 else f"{n} {s:.2f}" for n, s in shares if s),
            "hair": who.hair,
            "beard": who.beard,
            "glasses": who.glasses,
            **{name: round(value, 3) for name, value in who.features.items()},
        }


@lru_cache(maxsize=8)
def photographed(settings: str, face_stream: Stream, shared: SharedWork, *how: Any) -> Frames:
    faces = RenderedFaces(Faces.model_validate_json(settings), {}, face_stream)
    frames = shared.array((settings, face_stream, how), lambda: faces.photograph_strangers(*how))
    frames.flags.writeable = False
    return frames


@cache
def posing() -> Track:
    smile = np.array([[0.45 * (name == "smile") for name in EXPRESSIONS]])
    return Track(np.zeros(1, int), np.zeros((1, 3)), np.zeros((1, 2)), smile, np.ones(1))
