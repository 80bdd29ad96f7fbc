"""Spectacle frames, fitted to a head."""

import numpy as np

from sim.faces.appearance import Appearance
from sim.faces.rendered import mesh
from sim.faces.rendered.mesh import Floats, Part

STEPS = 17


def fit_glasses(person: Appearance, head: Floats) -> Part:
    rng = person.details.rng("glasses")
    pupil = head[mesh.base_head().landmarks[1]]
    height, squareness = rng.uniform(0.14, 0.2), rng.uniform(0.5, 0.95)
    thickness, width = rng.uniform(0.008, 0.02), pupil[0] - 0.055
    temple = head[(abs(head[:, 1] - 0.15) < 0.1) & (head[:, 2] > -0.6), 0].max() + 0.02
    front = pupil[2] + 0.19

    turn, t = np.linspace(0, 2 * np.pi, STEPS), np.linspace(0, 1, STEPS)
    x, y = (np.sign(wave) * abs(wave) ** squareness for wave in (np.cos(turn), np.sin(turn)))
    x = pupil[0] + 0.025 + width * x
    rim = np.stack([x, height * y - 0.02, front - 0.22 * x * x], axis=1)
    bridge = np.stack([0.09 * t, 0.06 - 0.025 * t * t, front + 0 * t], axis=1)
    arm_x = np.interp(t, [0, 0.15, 1], [rim[0, 0], temple - 0.04, temple + 0.02])
    arm_z = np.interp(t, [0, 0.15, 1], [rim[0, 2], rim[0, 2] - 0.08, -0.8])
    arm = np.stack([arm_x, 0.06 + 0 * t, arm_z], axis=1)
    up = np.tile([0, 1, 0], (STEPS, 1))
    paths = np.array([rim, bridge, arm])
    widths = thickness * np.array([np.stack([np.cos(turn), np.sin(turn), 0 * t], axis=1), up, up])
    mirror = np.array([-1, 1, 1])
    points, triangles = mesh.ribbons(
        np.vstack([paths, paths * mirror]), np.vstack([widths, widths * mirror])
    )
    points = points.reshape(-1, 3).astype(np.float32)
    return Part(
        points,
        mesh.unit(points - mesh.SKULL_CENTRE),
        np.zeros((len(points), 2), np.float32),
        np.ones(len(points), np.float32),
        np.vstack([triangles, triangles[:, ::-1]]),
        mesh.FRAME,
    )
