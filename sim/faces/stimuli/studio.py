"""Posed photos of rendered strangers, as a lab would take them for its stimuli."""

from dataclasses import replace

import numpy as np

from models.arrays import Frames
from sim.faces.appearance import Appearance, with_spread
from sim.faces.casting import stranger
from sim.faces.rendered.head import OCCASIONS, HeadBuilder
from sim.faces.rendered.mesh import unit
from sim.faces.rendered.renderer import Sitting, render
from sim.faces.rendered.scene import STUDIO, draw_outfit
from sim.faces.track import View, film
from sim.settings.faces import Faces
from sim.settings.features import Sex
from sim.settings.kinds import ANYONE, Kind
from sim.settings.looks import Look
from sim.settings.people import Person
from sim.streams import Stream

AGES = (20, 40)  # before hair greys
POSED = View(distance=1.5, turn=3, run_length=1)
EXPRESSION = 0.3  # of what a caregiver shows
LIGHT_SPREAD = 0.15


def sitter(stream: Stream, faces: Faces, sex: Sex, kind: Kind = ANYONE) -> Appearance:
    """Somebody with hair, and without glasses or a beard: a young adult, unless `kind` says."""
    rng, home = stream.rng("age"), [kind.ancestry] if kind.ancestry else faces.ancestry
    age = rng.uniform(*kind.ages) if kind.ages else int(rng.integers(*AGES, endpoint=True))
    who = stranger(stream, home, Person(sex=kind.sex or sex, age=age, look=Look(glasses=False)))
    return replace(
        with_spread(who, faces.spread),
        beard="none",
        hair="short" if who.hair == "bald" else who.hair,
    )


def photograph(who: HeadBuilder, sitting: Stream, size: int, yaw: float = 0) -> Frames:
    """One picture [size, size, 3]. The same `sitting` gives the same pose, light and clothes."""
    rng = sitting.rng()
    track = film(POSED, 1, rng)
    turn = np.array([yaw, 0, 0])
    track = replace(track, angles=track.angles + turn, expression=EXPRESSION * track.expression)
    light = unit(STUDIO.light + LIGHT_SPREAD * rng.standard_normal(3, np.float32))
    head = who.on(int(rng.integers(OCCASIONS - 2)))  # on the last two, hair changes its style
    return render(
        [Sitting(head, STUDIO._replace(light=light), draw_outfit(rng))], track, size, rng
    )[0]
