"""A depth-buffered triangle rasteriser. OpenGL is missing on most clusters.

Triangles here are a few pixels wide, so a plain one spends its time on mispredicted branches. This
one draws whole tiles of 4 x 4 pixels, in loops that the compiler turns into vector instructions. A
pixel holds one integer, with nearness in the high bits and the triangle in the low bits, and
drawing takes the maximum.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from sim.faces.rendered.mesh import Floats, Ints

Pixels = NDArray[np.int32]
# Numba computes in 64 bits unless told otherwise, and checks each signed index for being negative.
f32, i32, u32, u64 = np.float32, np.int32, np.uint32, np.uint64

TRIANGLE_BITS = 15
TRIANGLE_MASK = 2**TRIANGLE_BITS - 1
LEVELS = f32(2**16 / 10)  # per decimetre, for nearness between -5 and 5
OVERLAP = f32(1e-4)  # rounding must not open cracks between triangles
ROWS, COLUMNS = np.indices((4, 4), f32).reshape(2, -1)  # of a tile's pixels
STRANDS = 16  # in a lock of hair
LENGTH = f32(2**15 - 1)  # of a lock, in the whole numbers of `spans`

# Each triangle on the screen: its first corner, how the barycentric weights of the other two grow
# with x and y from there, and its tiles. In one record the compiler can see that none overlap.
LAYOUT = np.dtype(
    [(name, f32, TRIANGLE_MASK + 17) for name in ("x", "y", "bx", "by", "cx", "cy")]
    + [(name, i32, TRIANGLE_MASK + 17) for name in ("first", "width", "count", "shown")]
)
Layout = Any  # one such record, whose fields Numba reads as attributes

compiled = njit(cache=True, fastmath=True, error_model="numpy")
inlined = njit(inline="always")


@inlined
def corners(triangles: Ints, t: int | np.uint32) -> tuple[np.uint32, np.uint32, np.uint32]:
    return u32(triangles[t, 0]), u32(triangles[t, 1]), u32(triangles[t, 2])


@inlined
def level(nearness: np.float32) -> np.float32:
    return (nearness + f32(5)) * LEVELS


@inlined
def extent(a: np.float32, b: np.float32, c: np.float32, last: np.float32) -> tuple:
    """The first and last pixel that a triangle spans along one axis."""
    return i32(np.ceil(max(min(a, b, c), f32(0)))), i32(np.floor(min(max(a, b, c), last)))


@compiled
def lay_out(screen: Floats, triangles: Ints, first_hair: int, size: int, on: Layout) -> Ints:
    """Fill the layout. Returns the triangles that may cover a pixel and face us, or are hair."""
    xs, ys, last = screen[0], screen[1], f32(size - 1)
    for t in range(u32(len(triangles))):
        a, b, c = corners(triangles, t)
        on.x[t], on.bx[t], on.cx[t] = xs[a], xs[b], xs[c]
        on.y[t], on.by[t], on.cy[t] = ys[a], ys[b], ys[c]
    for t in range(u32(len(triangles))):
        left, right = extent(on.x[t], on.bx[t], on.cx[t], last)
        top, bottom = extent(on.y[t], on.by[t], on.cy[t], last)
        bx, cx = on.bx[t] - on.x[t], on.cx[t] - on.x[t]
        by, cy = on.by[t] - on.y[t], on.cy[t] - on.y[t]
        area = bx * cy - by * cx
        facing = (area < -OVERLAP) | ((area > OVERLAP) & (t >= u32(first_hair)))
        scale = f32(1) / (area if facing else f32(1))
        on.bx[t], on.by[t], on.cx[t], on.cy[t] = cy * scale, -cx * scale, -by * scale, bx * scale
        on.first[t], on.width[t] = top >> 2 << 16 | left >> 2, (right >> 2) - (left >> 2) + 1
        drawn = facing & (left <= right) & (top <= bottom)
        on.count[t] = on.width[t] * ((bottom >> 2) - (top >> 2) + 1) * drawn
    shown = u32(0)
    for t in range(u32(len(triangles))):
        on.shown[shown] = t
        shown = u32(shown + (on.count[t] > 0))
    return on.shown[:shown]


@inlined
def between(values: tuple, w1: np.float32, w2: np.float32) -> np.float32:
    """A value inside a triangle, where its second and third corners have these weights."""
    return values[0] + w1 * (values[1] - values[0]) + w2 * (values[2] - values[0])


@inlined
def weights(edges: tuple, x: np.float32, y: np.float32) -> tuple[np.float32, np.float32]:
    ax, ay, bx, by, cx, cy = edges
    return (x - ax) * bx + (y - ay) * by, (x - ax) * cx + (y - ay) * cy


@inlined
def edges_of(on: Layout, t: np.uint32) -> tuple:
    return on.x[t], on.y[t], on.bx[t], on.by[t], on.cx[t], on.cy[t]


@inlined
def pixel_of(t: np.uint32, levels: tuple, w1: np.float32, w2: np.float32, shows: Any) -> np.int32:
    inside = (w1 >= -OVERLAP) & (w2 >= -OVERLAP) & (f32(1) - w1 - w2 >= -OVERLAP)
    return i32((i32(between(levels, w1, w2)) << TRIANGLE_BITS | t) * (inside & shows))


@inlined
def onward(row: int, column: int, first: int, last: int) -> tuple[int, int]:
    """The next tile. One loop over rows and columns is only one branch to mispredict."""
    return row + (column == last), first if column == last else column + 1


@inlined
def is_behind(screen: Floats, v: np.uint32, tiles: Pixels) -> bool:
    last = f32(4 * len(tiles) - 1)
    i, j = u32(min(max(screen[1, v], f32(0)), last)), u32(min(max(screen[0, v], f32(0)), last))
    front = tiles[u32(i >> 2), u32(j >> 2), u32(i % 4 * 4 + j % 4)] >> TRIANGLE_BITS
    return front > level(screen[2, v] + f32(0.25))


@inlined
def is_hidden(screen: Floats, a: np.uint32, b: np.uint32, c: np.uint32, tiles: Pixels) -> bool:
    return is_behind(screen, a, tiles) & is_behind(screen, b, tiles) & is_behind(screen, c, tiles)


@inlined
def is_grown(spans: Ints, lock: np.uint32, u: np.float32, v: np.float32) -> np.bool:
    span = i32(0)
    for strand in range(STRANDS):  # vector instructions choose faster than they look up
        own = spans[lock, strand]
        span = own if i32(i32(u) & (STRANDS - 1)) == strand else span
    return (v >= f32(i32(span >> 16))) & (v <= f32(i32(span & 0xFFFF)))


@inlined
def untiled(tiles: Pixels) -> Pixels:
    pixels = np.empty((4 * len(tiles), 4 * len(tiles)), i32)
    for i in range(u32(len(pixels))):
        for j in range(u32(len(tiles))):
            for k in range(u32(4)):
                pixels[i, u32(4 * j + k)] = tiles[u32(i >> 2), j, u32(i % 4 * 4 + k)]
    return pixels


@compiled
def draw(
    screen: Floats, triangles: Ints, first_hair: int, uv: Floats, spans: Ints, on: Layout, size: int
) -> Pixels:
    """`screen` [3, V] is column, row and nearness, and `size` is a multiple of 4.

    Hair is cut into strands. Strand int(u) exists only where v lies in its entry of `spans`
    [lock, strand], whose start is in the high 16 bits and whose end is in the low ones.
    """
    room = np.zeros(size * size + 16, i32)
    start = -np.int64(room.ctypes.data) % 64 // 4  # so that each tile is one line of the cache
    tiles, zs = room[start : start + size * size].reshape(size // 4, size // 4, 16), screen[2]
    for number in lay_out(screen, triangles, first_hair, size, on):
        t = u32(number)
        (a, b, c), edges = corners(triangles, t), edges_of(on, t)
        levels = level(zs[a]), level(zs[b]), level(zs[c])
        row, column = on.first[t] >> 16, on.first[t] & 0xFFFF
        first, last = column, column + on.width[t] - 1
        if t < first_hair:
            for _ in range(on.count[t]):
                i, j = u32(row), u32(column)
                for k in range(u32(16)):
                    w1, w2 = weights(edges, f32(4 * column) + COLUMNS[k], f32(4 * row) + ROWS[k])
                    tiles[i, j, k] = max(tiles[i, j, k], pixel_of(t, levels, w1, w2, True))
                row, column = onward(row, column, first, last)
        elif not is_hidden(screen, a, b, c, tiles):
            us, lock = (uv[a, 0], uv[b, 0], uv[c, 0]), u32(u32(uv[a, 0]) // STRANDS)
            vs = uv[a, 1] * LENGTH, uv[b, 1] * LENGTH, uv[c, 1] * LENGTH
            for _ in range(on.count[t]):
                i, j = u32(row), u32(column)
                for k in range(u32(16)):
                    w1, w2 = weights(edges, f32(4 * column) + COLUMNS[k], f32(4 * row) + ROWS[k])
                    grown = is_grown(spans, lock, between(us, w1, w2), between(vs, w1, w2))
                    tiles[i, j, k] = max(tiles[i, j, k], pixel_of(t, levels, w1, w2, grown))
                row, column = onward(row, column, first, last)
    return untiled(tiles)


def draw_bald(screen: Floats, triangles: Ints, size: int) -> Pixels:
    """The same for a mesh that has no hair."""
    uv, spans, (layout,) = np.zeros((0, 2), f32), np.zeros((0, STRANDS), i32), np.empty(1, LAYOUT)
    return draw(screen, triangles, len(triangles), uv, spans, layout, size)
