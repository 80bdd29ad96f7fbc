"""Draw a head along a track, aligned as a face detector would align a photo."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from sim.faces.photos.align import to_template
from sim.faces.rendered import mesh
from sim.faces.rendered.camera import develop
from sim.faces.rendered.hair import strands
from sim.faces.rendered.head import Head
from sim.faces.rendered.mesh import Floats, unit
from sim.faces.rendered.raster import LAYOUT, draw
from sim.faces.rendered.scene import Outfit, Scene
from sim.faces.rendered.shading import LARGEST, SURFACES, light_up, look_up
from sim.faces.rendered.vertices import blend, illuminate, project
from sim.faces.track import Track

LANDMARK_ERROR = 0.015  # decimetres; a detector never finds the landmarks exactly
NEAREST = 2.5  # decimetres; any closer and the shoulders would pass the camera
GRAINS = 64


class Sitting(NamedTuple):
    """What stays the same through one encounter."""

    head: Head
    scene: Scene
    outfit: Outfit


@cache
def grains(size: int) -> Floats:
    noise = np.random.default_rng(0).standard_normal((GRAINS, size, size, 3), np.float32)
    return np.ascontiguousarray(1.5 * noise.transpose(0, 3, 1, 2))


@cache
def expression_rows() -> Floats:
    """The expressions as [position and normal, expression, V]."""
    return np.ascontiguousarray(mesh.base_head().expressions.transpose(1, 0, 2))


def cameras(
    head: Head, track: Track, turns: NDArray, errors: NDArray, samples: int, zoom: float
) -> Floats:
    """One matrix [3, 4] a frame, from a point of the head to its place in the aligned picture."""
    base = mesh.base_head()
    moves = np.einsum("fe,eav->fav", track.expression, base.expressions[:, :3, base.landmarks])
    marks = turns @ (head.landmarks + moves + errors)
    away = np.maximum(10 * track.distance, NEAREST)
    gain, shift = to_template((marks[:, 0] - 1j * marks[:, 1]) / (away[:, None] - marks[:, 2]))
    centre = 0.5 + 0.52j
    gain, shift = samples * zoom * gain, samples * (zoom * (shift - centre) + centre) - 0.5 - 0.5j
    x, y, z = np.pad(turns, ((0, 0), (0, 0), (0, 1))).transpose(1, 0, 2)
    depth = away[:, None] * [0, 0, 0, 1] - z
    flat = gain[:, None] * (x - 1j * y) + shift[:, None] * depth
    return np.stack([flat.real, flat.imag, depth], axis=1).astype(np.float32)


def render(
    sittings: Sequence[Sitting], track: Track, size: int, rng: np.random.Generator, zoom: float = 1
) -> NDArray[np.uint8]:
    """Frames [frames, size, size, 3] of one person, in one sitting or in one for each frame.

    A `zoom` under 1 shows more than the aligned crop.
    """
    if size > LARGEST or size % 2:  # the compiled stages check no bounds
        raise ValueError(f"a frame's size must be even and at most {LARGEST}, and not {size}")
    base, count, samples = mesh.base_head(), len(track), 2 * size
    turns = Rotation.from_euler("YXZ", track.angles * [1, -1, 1], degrees=True).as_matrix()
    errors = rng.normal(0, LANDMARK_ERROR, (count, 3, 5))
    camera = cameras(sittings[0].head, track, turns, errors, samples, zoom)
    viewer = np.array([0, 0, 1], np.float32)
    light = np.array([sitting.scene.light for sitting in sittings])
    axes = np.stack([light, 0 * light + viewer, unit(light + viewer)], axis=1) @ turns
    axes = axes.astype(np.float32)
    near_light = np.exp(20 * (axes[:, 0] @ base.directions.T - 1))
    near_light /= near_light.sum(axis=1, keepdims=True)
    expression, gaze = track.expression.astype(np.float32), np.sin(np.radians(track.gaze))
    # The infant's head moves too, so the room slides behind the face, and jumps between runs.
    pan = rng.normal(0, 0.2, (count, 2))[track.run] + track.angles[:, :2] / 150
    gaze, pan = gaze.astype(np.float32), pan.astype(np.float32)

    (layout,), (surfaces,) = np.empty(1, LAYOUT), np.empty(1, SURFACES)
    spans, tones = strands()
    frames = np.empty((count, size, size, 3), np.uint8)
    for f, grain in enumerate(rng.integers(GRAINS, size=count)):
        head, scene, outfit = sittings[f % len(sittings)]
        screen, lighting = np.empty((2, 3, len(head.uv)), np.float32)
        vertices, reached = head.vertices.copy(), head.openness.copy()
        for rows, total in zip(expression_rows(), vertices, strict=True):
            blend(rows, expression[f], total)
        reached[: len(base.uv)] = 0
        blend(base.visibility, near_light[f], reached)
        project(vertices, camera[f], screen)
        illuminate(vertices, reached, head.openness, axes[f], lighting)
        pixels = draw(screen, head.triangles, head.first_hair, head.uv, spans, layout, samples)
        look_up(head, tones, base.mouth, gaze[f], axes[f], lighting, layout, pixels, surfaces)
        picture = light_up(scene, outfit, head.first_hair, pixels, surfaces)
        develop(picture, scene, pan[f], grains(size)[grain], frames[f])
    return frames
