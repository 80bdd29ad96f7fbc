"""A mask and a hat, fitted to a head."""

from dataclasses import replace

import numpy as np
from scipy.spatial import ConvexHull

from sim.faces.rendered import colours, mesh
from sim.faces.rendered.hair import Skull
from sim.faces.rendered.mesh import SKULL_CENTRE, Floats, Part, unit
from sim.settings.features import EXPRESSIONS

# One of each for each occasion, and the same for everyone, so that none gives identity away.
MASKS = [(150, 195, 225), (235, 235, 235), (150, 195, 225), (30, 30, 34), (160, 205, 190)]
HATS = [(150, 40, 40), (40, 55, 100), (110, 110, 110), (45, 85, 60), (190, 150, 60), (30, 30, 34)]
ROWS, COLUMNS = 14, 25
SLACK = 0.035  # decimetres between the mask and the skin
WOOL = 0.11  # and between the outside of the hat and the skull


def dyes(occasion: int) -> list[Floats]:
    return [colours.linear(*choices[occasion % len(choices)]) for choices in (MASKS, HATS)]


def sheet(grid: Floats, material: int) -> Part:
    """Cloth through points [row, column, 3], from the top down and from the viewer's left."""
    index = np.arange(ROWS * COLUMNS, dtype=np.int32).reshape(ROWS, COLUMNS)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[:-1, 1:], index[1:, 1:]
    triangles = np.stack([a, b, c, c, b, d], axis=-1).reshape(-1, 3)
    points = grid.reshape(-1, 3).astype(np.float32)
    folds = np.resize(np.array([1, 0.86], np.float32), ROWS).repeat(COLUMNS)
    flat = np.zeros((len(points), 2), np.float32)
    return Part(points, mesh.vertex_normals(points, triangles), flat, folds, triangles, material)


def fit_mask(head: Floats) -> Part:
    """Stretched over the convex hull of the face, with room for the mouth to move."""
    base = mesh.base_head()
    moves = base.expressions[[EXPRESSIONS.index(e) for e in ("mouth_open", "pucker", "smile")], :3]
    face = (head[:, 2] > -0.6) & (head[:, 1] < 0) & (head[:, 1] > -1.05 - (head[:, 2] > -0.25) / 2)
    walls = ConvexHull(np.vstack([head[face], *(head + moves.transpose(0, 2, 1))[:, face]]))
    down, turn = np.meshgrid(
        np.linspace(0, 1, ROWS), np.linspace(-1.45, 1.45, COLUMNS), indexing="ij"
    )
    top = np.interp(abs(turn), [0, 0.45, 1.45], [-0.17, -0.25, -0.33])
    heights = top + (-0.7 - top) * (down / 0.55).clip(max=1)
    dip = 1.15 * ((down - 0.55) / 0.45).clip(0)
    inside = np.stack([0 * down, heights, 0 * down - 0.45], axis=-1)
    rays = np.stack([np.sin(turn) * np.cos(dip), -np.sin(dip), np.cos(turn) * np.cos(dip)], axis=-1)
    normals, offsets = walls.equations[:, :3].T, walls.equations[:, 3]
    reach = (-(inside @ normals + offsets) / (rays @ normals).clip(1e-6)).min(axis=-1)
    return sheet(inside + rays * (reach[..., None] + SLACK), mesh.MASK)


def brim(turn: Floats) -> Floats:
    """The height of the hat's edge, at each angle from the nose."""
    return np.interp(abs(turn), [0, 0.7, 1.5, np.pi], [0.42, 0.38, 0.15, -0.2]).astype(np.float32)


def fit_hat(skull: Skull) -> Part:
    turn = np.linspace(-np.pi, np.pi, COLUMNS, dtype=np.float32)
    lowest = np.arcsin((brim(turn) - SKULL_CENTRE[1]) / 0.95)
    rise = np.linspace(0 * lowest + np.pi / 2, lowest, ROWS)
    rays = np.stack([np.sin(turn) * np.cos(rise), np.sin(rise), np.cos(turn) * np.cos(rise)], -1)
    rays = unit(rays.reshape(-1, 3).astype(np.float32))
    return sheet(SKULL_CENTRE + rays * (skull.radius(rays) + WOOL)[:, None], mesh.HAT)


def under_hat(hair: Part) -> Part:
    """Only the hair that hangs below the brim."""
    shows = hair.points[:, 1] < brim(mesh.azimuth(hair.points)) + 0.06
    return replace(hair, triangles=hair.triangles[shows[hair.triangles].all(axis=1)])
