"""Grow hair as a few hundred locks: ribbons that are combed over the skull and then fall."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from sim.faces.appearance import ADULT, Appearance
from sim.faces.rendered import mesh
from sim.faces.rendered.mesh import SKULL_CENTRE, Floats, Ints, Part, ramp, unit
from sim.faces.rendered.raster import LENGTH, STRANDS
from sim.settings.features import HairStyle

KINDS_OF_LOCK = 16


@dataclass(frozen=True)
class Cut:
    locks: int
    steps: int  # segments along a lock
    length: float  # decimetres
    lift: float  # how far the outer locks stand off the skull
    part: float  # the comb's pull away from the parting,
    back: float  # towards the back of the head,
    fall: float  # and downwards
    ends: float = -9  # the height below which hair is cut off
    mess: float = 0.1
    width: float = 0.085


CUTS: dict[HairStyle, Cut] = {
    "bald": Cut(60, 2, 0.2, 0.03, 0, 0.5, 1),
    "cropped": Cut(300, 1, 0.14, 0.035, 0, 0.3, 0.3, mess=0.8, width=0.06),
    "short": Cut(300, 3, 0.62, 0.15, 0.8, 0.45, 0.3, ends=-0.6, mess=0.2),
    "fringe": Cut(300, 3, 0.75, 0.13, 0.45, -0.7, 0.8, ends=-0.7, mess=0.18),
    "bob": Cut(190, 7, 2.3, 0.17, 1, 0.1, 0.8, ends=-0.95, width=0.11),
    "long": Cut(190, 8, 3.0, 0.16, 1, 0.15, 0.8, ends=-2.2, width=0.11),
    "tied": Cut(200, 4, 1.3, 0.06, 0.45, 1, 0.1, ends=-0.5, mess=0.04),
    "curly": Cut(700, 1, 0.22, 0.27, 0.2, 0.1, 0.2, mess=1.5, width=0.07),
}


@cache
def strands() -> tuple[Ints, Floats]:
    """Where each strand of each kind of lock starts and ends, and how bright it is."""
    rng = np.random.default_rng(0)
    edge = np.tile(abs(np.linspace(-1, 1, STRANDS)), KINDS_OF_LOCK)
    start = 0.1 * rng.random(edge.size) * edge
    end = 1 - 0.35 * rng.random(edge.size) * (0.3 + edge)
    first, last = ((along * LENGTH).round().astype(np.int32) for along in (start, end))
    tones = np.exp(0.22 * rng.standard_normal(edge.size)).astype(np.float32)
    return (first << 16 | last).reshape(KINDS_OF_LOCK, STRANDS), tones


def hairline(person: Appearance, turn: Floats) -> Floats:
    """The height at which hair starts, at each angle from the nose."""
    high = person.features["hairline"]
    man = person.sex == "male" and person.age >= ADULT
    receded = man * float(ramp(person.age + 12 * high, 15, 85))
    front = 0.62 + 0.045 * high + 0.2 * receded
    temple = front - 0.07 + 0.07 * man + 0.16 * receded
    angles = [0, 0.35, 0.65, 0.85, 1.05, 1.25, 1.38, 1.48, 1.75, 2.0, np.pi]
    heights = [front, front, temple, 0.42, 0.2, -0.05, -0.2 if man else -0.1, 0.1, 0.1, -0.4, -0.7]
    return np.interp(abs(turn), angles, heights).astype(np.float32)


class Skull:
    """A smooth envelope of one person's head, without ears or nose."""

    def __init__(self, points: Floats) -> None:
        base = mesh.base_head()
        outer = points[base.skull]
        radii = np.linalg.norm(outer - SKULL_CENTRE, axis=-1)
        self.radii = gaussian_filter(radii, 0.8, mode=("nearest", "wrap"))
        rows = base.uv[base.skull, 1] / (mesh.TEXELS - 1)
        average = mesh.TEXTURE_TOP + rows * (mesh.TEXTURE_BOTTOM - mesh.TEXTURE_TOP)
        self.raised = outer[..., 1] - average

    def radius(self, rays: Floats) -> Floats:
        return self.read(self.radii, rays)

    @staticmethod
    def read(grid: Floats, rays: Floats) -> Floats:
        rows, columns = mesh.SKULL_GRID
        row = (np.arcsin(rays[:, 1].clip(-1, 1)) / np.pi + 0.5) * (rows - 1)
        column = (np.arctan2(rays[:, 0], rays[:, 2]) / (2 * np.pi) + 0.5) * columns
        return map_coordinates(grid, [row, column], order=1, mode="grid-wrap")

    def rest(self, points: Floats, lift: Floats) -> Floats:
        """Lay points on the crown, and lower down only keep them out of the head."""
        rays = unit(points - SKULL_CENTRE)
        now, least = np.linalg.norm(points - SKULL_CENTRE, axis=1), self.radius(rays) + lift
        radius = np.where(rays[:, 1] > -0.15, least, np.maximum(now, least))
        return SKULL_CENTRE + rays * radius[:, None]


def roots(person: Appearance, style: HairStyle, skull: Skull, rng: np.random.Generator) -> Floats:
    rays = unit(rng.standard_normal((3000, 3), np.float32))
    points = SKULL_CENTRE + rays * skull.radius(rays)[:, None]
    turn = mesh.azimuth(points)
    # The painted hairline moves with the skin, so locks must start where it has moved to.
    above = points[:, 1] - skull.read(skull.raised, rays) - hairline(person, turn)
    grows = (above > 0) & ((style != "bald") | (points[:, 1] < 0.4))
    # The hairline and the parting show most, and the back of the head least.
    wanted = np.where(above < 0.15, 1, 0.5) * np.where(abs(turn) < 1.9, 1, 0.5)
    wanted = wanted * (1 + (CUTS[style].steps > 4) * 2 * (abs(points[:, 0]) < 0.25))
    return points[grows & (rng.random(len(rays)) < wanted / wanted.max())][: CUTS[style].locks]


def off_the_face(points: Floats, side: Floats, fringe: Floats) -> Floats:
    """Swing hair that would hang over the face around to the sides of it."""
    turn = mesh.azimuth(points)
    clear = np.interp(points[:, 1], [-1.6, -0.9, 0.05, 0.4, 0.75], [0.75, 1.0, 1.02, 0.78, 0])
    turn = np.where((abs(turn) < clear) & (fringe == 0), side * clear, turn)
    reach = np.hypot(points[:, 0], points[:, 2] - SKULL_CENTRE[2])
    moved = [reach * np.sin(turn), points[:, 1], reach * np.cos(turn) + SKULL_CENTRE[2]]
    return np.stack(moved, axis=1).astype(np.float32)


def grow_hair(
    person: Appearance, style: HairStyle, skull: Skull, rooted_on: Skull, occasion: int
) -> Part:
    """The cut is the person's own, and how it lies varies by occasion."""
    cut = CUTS[style]
    own, rng = person.details.rng("hair"), person.details.rng("hair", occasion)
    parting = own.choice([-0.3, 0, 0.3]) + rng.normal(0, 0.06)
    ends = cut.ends * own.uniform(0.75, 1.2) + rng.normal(0, 0.05)
    fringe_ends = own.uniform(0.22, 0.45) + rng.normal(0, 0.04)
    has_fringe = (own.random() < 0.3 and style in ("bob", "long")) or style == "fringe"
    volume = cut.lift * np.exp(0.3 * person.features["hair_volume"] + rng.normal(0, 0.12))
    curl = float(ramp(person.features["hair_curl"] + person.ancestry @ [1.5, -1.5, 0], -0.5, 2))

    point = roots(person, style, rooted_on, rng)
    count, turn = len(point), mesh.azimuth(point)
    side = np.where(point[:, 0] > parting, 1, -1).astype(np.float32)
    front = (abs(turn) < 0.8) & (point[:, 2] > -0.45)
    fringe = (has_fringe & front).astype(np.float32)
    # Outer locks come first, so that the rasteriser can skip most of what they hide.
    layer = np.linspace(1, 0, count, dtype=np.float32)
    # Barbers leave the sides shorter than the top.
    top = ramp(point[:, 1], 0, 0.8) if cut.steps < 4 else np.ones(count, np.float32)
    lift = 0.015 + volume * layer * (0.35 + 0.65 * top)
    step = cut.length / cut.steps * (0.45 + 0.55 * top) * (1 - 0.6 * fringe * (cut.steps > 4))
    comb = np.stack([cut.part * side, 0 * side - cut.fall, 0 * side - cut.back], axis=1)
    comb[fringe > 0] = np.array([0.4 * np.sign(-parting), -0.8, 0.7])
    comb += cut.mess * (1 + curl) * rng.standard_normal((count, 3))
    floor = np.where(fringe > 0, fringe_ends, ends) + rng.normal(0, 0.04, count)

    path = [skull.rest(point, lift * (0.8 if style == "curly" else 0.1))]
    for k in range(cut.steps):
        point = path[-1]
        hanging = ramp(point[:, 1], 0.75, 0.1)[:, None] * (cut.fall > 0.25)
        pull = comb * (1 - 0.93 * hanging) + hanging * np.array([0, -1, -0.05], np.float32)
        normal = unit(point - SKULL_CENTRE)
        pull -= normal * (pull * normal).sum(axis=1, keepdims=True) * (1 - hanging)
        ahead = point + unit(pull) * step[:, None]
        if style != "curly":
            ahead = off_the_face(ahead, side, fringe)
        ahead = skull.rest(ahead, lift * min(1, 0.75 + 0.25 * k))
        drop = np.maximum(point[:, 1] - ahead[:, 1], 1e-4)
        kept = ((point[:, 1] - floor) / drop).clip(0.02, 1)
        path.append(point + (ahead - point) * kept[:, None])
    centres = np.stack(path, axis=1).astype(np.float32)
    phase = 7 * centres[..., 1:2] + rng.normal(0, 1.2, (count, 1, 1)) + np.array([0, 0, 1.6])
    waves = 0.06 * curl * np.sin(phase) * [1, 0, 1] * ramp(centres[..., 1:2], 0.9, 0.2)
    return locks((centres + waves * (cut.steps > 4)).astype(np.float32), layer, cut, rng)


def locks(centres: Floats, layer: Floats, cut: Cut, rng: np.random.Generator) -> Part:
    """Ribbons along paths [lock, step, 3]. A lock's `layer` is 0 at the scalp and 1 outside."""
    count, steps = centres.shape[:2]
    outward = centres - SKULL_CENTRE
    outward[..., 1] = np.maximum(outward[..., 1], 0.15 * outward[..., 1])
    outward = unit(unit(outward) + 0.2 * rng.standard_normal((count, 1, 3), np.float32))
    along = unit(np.gradient(centres, axis=1))
    twist = 0.45 * rng.standard_normal((count, 1, 1), np.float32)
    across = unit(np.cross(along, outward) + twist * outward)
    points, triangles = mesh.ribbons(centres, across * np.float32(cut.width))
    uv = np.zeros((count, steps, 2, 2), np.float32)
    first = STRANDS * rng.integers(KINDS_OF_LOCK, size=(count, 1, 1))
    uv[..., 0] = first + np.array([0.01, STRANDS - 0.01])
    uv[..., 1] = np.linspace(0, 1, steps)[:, None]
    # Inner locks, roots and the hair behind the neck get little light.
    nape = ramp(centres[..., 1], 0.1, -0.6) * ramp(abs(mesh.azimuth(centres)), 1.3, 2.1)
    openness = (0.55 + 0.45 * layer[:, None]) * (1 - 0.7 * nape) * rng.uniform(0.8, 1.2, (count, 1))
    openness[:, 0] *= 0.75
    return Part(
        points.reshape(-1, 3),
        outward.repeat(2, axis=1).reshape(-1, 3),
        uv.reshape(-1, 2),
        openness.repeat(2, axis=1).ravel().astype(np.float32),
        triangles,
        mesh.HAIR,
    )
