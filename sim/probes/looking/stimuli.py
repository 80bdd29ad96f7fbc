"""The faces that a looking-time experiment can show."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from models.arrays import Frames
from sim.errors import UserError, listing
from sim.faces.appearance import Appearance
from sim.faces.rendered.source import RenderedFaces, builder_of
from sim.faces.stimuli.cropping import edited
from sim.faces.stimuli.folders import Posed, by_person, read_labelled
from sim.faces.stimuli.studio import photograph, sitter
from sim.faces.track import NEAR_ENOUGH
from sim.probes.looking.design import Edits, Pictures
from sim.settings.features import SEXES
from sim.settings.units import spelling
from sim.streams import Stream
lazy from sim.probes.lab.lab import Lab


class Face(NamedTuple):
    name: str
    turned: Callable[[float], Frames]  # its photo, at so many degrees

    def picture(self, edits: Edits) -> Frames:
        return edited(self.turned(edits.turn or 0), edits.crop, edits.grey, edits.inverted)


def faces_of(pictures: Pictures, strangers: int, lab: Lab) -> list[Face]:
    """In the order in which they are paired. Every infant of a study has the same strangers."""
    scenario = lab.world.scenario
    size, studio = scenario.faces.size, Stream((scenario.seed, "looking"))
    if pictures.path:
        diet = set(map(spelling, lab.faces.real_names))
        everyone = read_folder(pictures.path, pictures.layout, size)[0]
        return [face for face in everyone if spelling(face.name) not in diet]

    def known(name: str, turn: float) -> Frames:
        if not isinstance(lab.faces, RenderedFaces):
            return lab.test(name, 1)[0]
        return in_studio(lab.faces.wearing(name, lab.world.people[name].look), studio, size, turn)

    def unknown(number: int, turn: float) -> Frames:
        who = sitter(studio.at(number), scenario.faces, SEXES[number // 2 % 2], pictures.kind)
        return in_studio(who, studio, size, turn)

    if pictures.who:
        people = (
            name for name in scenario.members(pictures.who) if lab.faces.has_sittings(name, 1)
        )
        return [Face(name, partial(known, name)) for name in people]
    kind = f" ({pictures.kind})" * any(pictures.kind)
    return [Face(f"stranger {n + 1}{kind}", partial(unknown, n)) for n in range(strangers)]


@lru_cache(maxsize=512)
def in_studio(who: Appearance, studio: Stream, size: int, turn: float) -> Frames:
    """Everybody has the same light, clothes and expression, so that those give nobody away."""
    return photograph(builder_of(who), studio.at("sitting"), size, turn)


def read_folder(path: Path, layout: str | None, size: int) -> tuple[list[Face], str]:
    """The people in a folder, and its fingerprint."""
    pictures, fingerprint = read_labelled(path, size, layout)
    people = by_person(path, pictures).items()
    return [Face(name, partial(nearest, path, name, own)) for name, own in people], fingerprint


def nearest(path: Path, name: str, photos: list[Posed], turn: float) -> Frames:
    """The first photo with that turn, and to that side if there is one."""
    best = min(photos, key=lambda photo: (abs(abs(photo.pan) - abs(turn)), photo.pan * turn < 0))
    if abs(abs(best.pan) - abs(turn)) > NEAR_ENOUGH:
        turns = listing(f"{own:g}°" for own in sorted({abs(photo.pan) for photo in photos}))
        raise UserError(
            f"{path}: {name} has no photo turned by {abs(turn):g}°, give or take {NEAR_ENOUGH}°, "
            f"but only by {turns}. Change `turn`, or name a photo for it, as in pan+30.jpg."
        )
    return best.frame
