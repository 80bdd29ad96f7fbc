"""Pose, project and light a head's vertices, in compiled loops."""

import numpy as np

from sim.faces.rendered.mesh import Floats
from sim.faces.rendered.raster import compiled, f32


@compiled
def blend(rows: Floats, weights: Floats, total: Floats) -> None:
    """Add the weighted `rows` [n, V] to the start of `total`."""
    for k in range(len(weights)):
        if weights[k] > f32(0.01):
            row, weight = rows[k], weights[k]
            for v in range(len(row)):
                total[v] += weight * row[v]


@compiled
def project(vertices: Floats, camera: Floats, screen: Floats) -> None:
    """`camera` [3, 4] gives column times depth, row times depth, and depth."""
    x, y, z = vertices[0], vertices[1], vertices[2]
    p, q, r, s = camera[2]
    for axis in range(2):
        a, b, c, d = camera[axis]
        out = screen[axis]
        for v in range(len(x)):
            depth = p * x[v] + q * y[v] + r * z[v] + s
            out[v] = (a * x[v] + b * y[v] + c * z[v] + d) / depth
    nearness = screen[2]
    for v in range(len(x)):
        nearness[v] = -(p * x[v] + q * y[v] + r * z[v])


@compiled
def illuminate(
    vertices: Floats, reached: Floats, openness: Floats, axes: Floats, lighting: Floats
) -> None:
    """Fill `lighting` [3, V] with direct, ambient and mirrored light.

    `axes` holds three directions in the head's own frame: to the light, to the camera, and
    halfway between them.
    """
    nx, ny, nz = vertices[3], vertices[4], vertices[5]
    (lx, ly, lz), (cx, cy, cz), (hx, hy, hz) = axes[0], axes[1], axes[2]
    direct, ambient, mirrored = lighting[0], lighting[1], lighting[2]
    for v in range(len(nx)):
        shrink = f32(1) / np.sqrt(nx[v] ** 2 + ny[v] ** 2 + nz[v] ** 2 + f32(1e-6))
        nx[v], ny[v], nz[v] = nx[v] * shrink, ny[v] * shrink, nz[v] * shrink
    for v in range(len(nx)):
        # Light spreads under the skin, and so wraps a little past the shadow line.
        facing = (nx[v] * lx + ny[v] * ly + nz[v] * lz + f32(0.12)) * f32(0.9)
        direct[v] = max(facing, f32(0)) * reached[v]
    for v in range(len(nx)):
        front = nx[v] * cx + ny[v] * cy + nz[v] * cz
        ambient[v] = openness[v] * (f32(0.5) + f32(0.5) * front + f32(0.28) * ny[v])
    for v in range(len(nx)):
        glint = max(nx[v] * hx + ny[v] * hy + nz[v] * hz, f32(0)) ** 8
        mirrored[v] = (f32(0.25) * glint + glint**5) * reached[v]
