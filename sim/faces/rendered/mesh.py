"""The baked MakeHuman head, and the geometry that everything built on it shares.

Lengths are decimetres. The origin lies between the eyeballs' centres; x points to the viewer's
right, y up and z at the viewer.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

HEAD_FILE = Path(__file__).with_name("head.npz")
SKIN, EYE, TEETH, LASH, FRAME, HAIR, MASK, HAT = MATERIALS = range(8)
SKULL_CENTRE = np.array([0, 0.2, -0.7], np.float32)
SHAPE_AGES = (1, 11, 25, 90)  # years; the ages that MakeHuman's artists sculpted
SKULL_GRID = (33, 64)  # elevation x azimuth

# The skin texture wraps a vertical cylinder through the skull's centre.
TEXELS = 256
TEXTURE_AZIMUTH = 2.0  # radians either side of the nose
TEXTURE_TOP, TEXTURE_BOTTOM = 1.3, -1.5


@dataclass(frozen=True)
class BaseHead:
    """What tools/bake_head.py writes. V is the number of vertices."""

    triangles: Ints  # [T, 3]
    material: Ints  # [V]
    uv: Floats  # [V, 2]: texel column and row on skin; position on eyes, teeth and lashes
    bodies: Floats  # [ancestry, sex, age, V, 3]
    shapes: Floats  # [shape, 2, V, 3]: the moves for a negative and for a positive value
    expressions: Floats  # [expression, 6, V]: the change of position and of normal
    landmarks: Ints  # [5]: the pupils, the nose tip and the mouth's corners
    directions: Floats  # [D, 3]
    visibility: Floats  # [D, V]: whether light from each direction reaches a vertex
    openness: Floats  # [V]: the share of ambient light that does
    mouth: Floats  # [V]: 1 inside the mouth
    skull: Ints  # SKULL_GRID: the outer vertex in each direction from the skull's centre
    texel_position: Floats  # [3, TEXELS, TEXELS]
    texel_masks: Floats  # [3, TEXELS, TEXELS]: lips, ears, eyelids


@dataclass(frozen=True)
class Part:
    """A piece of a head that has one material and does not move with expression."""

    points: Floats  # [V, 3]
    normals: Floats  # [V, 3]
    uv: Floats  # [V, 2]
    openness: Floats  # [V]
    triangles: Ints  # [T, 3]
    material: int


@cache
def base_head() -> BaseHead:
    with np.load(HEAD_FILE) as file:
        arrays = dict(file)
    return BaseHead(
        **{k: a.astype(np.float32) if a.dtype.kind == "f" else a for k, a in arrays.items()}
    )


def unit(vectors: Floats) -> Floats:
    length = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / (length[..., None] + np.float32(1e-9))


def vertex_normals(points: Floats, triangles: Ints) -> Floats:
    a, b, c = points[triangles.T]
    faces = np.cross(b - a, c - a).repeat(3, axis=0)
    sums = [np.bincount(triangles.ravel(), faces[:, axis], len(points)) for axis in range(3)]
    return unit(np.stack(sums, axis=1).astype(np.float32))


def azimuth(points: Floats) -> Floats:
    """The angle around the skull, in radians from the nose."""
    return np.arctan2(points[..., 0], points[..., 2] - SKULL_CENTRE[2])


def ribbons(centres: Floats, half_widths: Floats) -> tuple[Floats, Ints]:
    """Strips along paths [strip, step, 3], as points [strip, step, 2, 3] and triangles."""
    points = np.stack([centres - half_widths, centres + half_widths], axis=2)
    index = np.arange(points.size // 3, dtype=np.int32).reshape(points.shape[:3])
    a, b, c, d = index[:, :-1, 0], index[:, :-1, 1], index[:, 1:, 0], index[:, 1:, 1]
    return points, np.stack([a, b, c, c, b, d], axis=-1).reshape(-1, 3)


def ramp(values: NDArray | float, low: NDArray | float, high: NDArray | float) -> Floats:
    """0 at `low`, 1 at `high`, and smooth between."""
    t = np.clip((values - low) / (high - low), 0, 1).astype(np.float32)
    return t * t * (3 - 2 * t)
