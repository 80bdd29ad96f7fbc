"""Make a camera's frame of a lit head."""

import numpy as np
from numpy.typing import NDArray

from sim.faces.rendered.mesh import Floats
from sim.faces.rendered.raster import compiled, f32, i32
from sim.faces.rendered.scene import Scene


@compiled
def develop(
    picture: Floats, scene: Scene, pan: Floats, grain: Floats, frame: NDArray[np.uint8]
) -> None:
    """Put the room behind the head, and write 8-bit sRGB with the sensor's `grain` [3, S, S]."""
    size, things, contrast = len(frame), scene.things, f32(scene.contrast)
    within = np.empty((2, len(things), size), f32)
    for axis in range(2):
        for k in range(len(things)):
            for i in range(size):
                outside = abs(i / size + pan[axis] - things[k, axis]) - things[k, 2 + axis]
                within[axis, k, i] = min(max(0.5 - outside / scene.softness, 0), 1)
    room = np.empty((3, size, size), f32)
    for channel in range(3):
        for y in range(size):
            room[channel, y] = scene.wall[channel] * (1.2 - 0.5 * y / size)
            for k in range(len(things)):
                down, paint = within[1, k, y], things[k, 4 + channel]
                for x in range(size if down > 0 else 0):
                    room[channel, y, x] += down * within[0, k, x] * (paint - room[channel, y, x])
    lights, head, grains = room.reshape(3, -1), picture.reshape(4, -1), grain.reshape(3, -1)
    for channel in range(3):
        for i in range(size * size):
            light = max(head[channel, i] + (f32(1) - head[3, i]) * lights[channel, i], f32(0))
            # A camera's curve: deep shadows, and highlights that roll off.
            light = min(np.sqrt(light * f32(1.18) / (f32(1) + f32(0.25) * light)), f32(1))
            light += contrast * light * (f32(1) - light) * (f32(2) * light - f32(1.2))
            lights[channel, i] = min(max(f32(255) * light + grains[channel, i], f32(0)), f32(255))
    colours = frame.reshape(-1)
    for i in range(size * size):
        for channel in range(3):
            colours[3 * i + channel] = i32(lights[channel, i])
