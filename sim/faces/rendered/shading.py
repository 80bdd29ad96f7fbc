"""Colour and light the samples that the rasteriser has covered."""

from typing import Any

import numpy as np

from sim.faces.rendered.head import Head
from sim.faces.rendered.mesh import EYE, HAIR, SKIN, TEETH, TEXELS, Floats
from sim.faces.rendered.raster import (
    LEVELS,
    TRIANGLE_BITS,
    TRIANGLE_MASK,
    Layout,
    Pixels,
    between,
    compiled,
    corners,
    edges_of,
    f32,
    i32,
    inlined,
    u32,
    u64,
    weights,
)
from sim.faces.rendered.scene import Outfit, Scene

LARGEST = 256  # pixels across a frame
# The surface under each sample. Looking these up must go one by one, and lighting them need not.
MOST_SAMPLES = (2 * LARGEST) ** 2 + 16  # the spare ones keep the rows apart in the cache
SURFACES = np.dtype(
    [(name, f32, MOST_SAMPLES) for name in ("red", "green", "blue", "mouth", "height")]
    + [(name, f32, MOST_SAMPLES) for name in ("direct", "ambient", "mirrored")]
    + [("texel", u32, MOST_SAMPLES), ("is_skin", i32, MOST_SAMPLES)]
)
Surfaces = Any  # one such record

IRIS = 0.058  # its radius in decimetres
EYEBALL = 0.145


@inlined
def eye(u: np.float32, v: np.float32, gaze: tuple, glint: tuple) -> tuple:
    """A point of the eyeball: its white, its share of the iris's colour, and its catchlight."""
    du, dv = u - f32(EYEBALL) * gaze[0], v - f32(EYEBALL) * gaze[1] - f32(0.006)
    radius = np.sqrt(du * du + dv * dv) / f32(IRIS)
    under_lid = min(max(f32(0.78) - f32(9) * v, f32(0.3)), f32(1))
    spark = (du - f32(0.04) * glint[0]) ** 2 + (dv - f32(0.04) * glint[1]) ** 2
    catchlight = f32(8) * max(f32(1) - spark * f32(5000), f32(0))
    if radius > 1:
        white = under_lid * max(f32(0.62) - f32(13) * u * u, f32(0.2))
        return white, white * (f32(0.93) - f32(8) * u * u), white * f32(0.82), f32(0), f32(0)
    tone = under_lid * (f32(0.03) if radius < 0.4 else f32(1.5) - radius * radius)
    return f32(0), f32(0), f32(0), tone, catchlight


@inlined
def of_corners(values: Floats, abc: tuple, w1: np.float32, w2: np.float32) -> np.float32:
    return between((values[abc[0]], values[abc[1]], values[abc[2]]), w1, w2)


@compiled
def look_up(
    head: Head,
    tones: Floats,
    mouth: Floats,
    gaze: Floats,
    axes: Floats,
    lighting: Floats,
    on: Layout,
    pixels: Pixels,
    at: Surfaces,
) -> None:
    """Find the surface under each sample, and the light that falls there."""
    triangles, materials, pigments = head.triangles, head.material, head.pigments
    us, vs, texels = head.uv[:, 0], head.uv[:, 1], head.texture
    direct, ambient, mirrored = lighting[0], lighting[1], lighting[2]
    eyes, size = ((gaze[0], gaze[1]), (axes[2, 0], axes[2, 1])), u32(len(pixels))
    for y in range(size):
        for x in range(size):
            if pixels[y, x] == 0:
                continue
            t, s = u32(pixels[y, x] & TRIANGLE_MASK), u32(y * size + x)
            abc, material = corners(triangles, t), u32(materials[t])
            w1, w2 = weights(edges_of(on, t), f32(i32(x)), f32(i32(y)))
            u, v = of_corners(us, abc, w1, w2), of_corners(vs, abc, w1, w2)
            at.direct[s] = of_corners(direct, abc, w1, w2)
            at.ambient[s] = of_corners(ambient, abc, w1, w2)
            shine, at.is_skin[s] = of_corners(mirrored, abc, w1, w2), material == SKIN
            if material == SKIN:
                i = u32(i32(min(max(v + f32(0.5), f32(0)), f32(TEXELS - 1))))
                j = u32(i32(min(max(u + f32(0.5), f32(0)), f32(TEXELS - 1))))
                at.texel[s], at.mouth[s] = texels[i, j], of_corners(mouth, abc, w1, w2)
                at.height[s], at.mirrored[s] = v + f32(0.22) * abs(u - f32(TEXELS / 2)), shine
                continue
            red = green = blue = f32(0)
            if material == HAIR:
                tone = tones[u32(i32(u) & (len(tones) - 1))]
                shine *= tone * tone * (f32(0.035) + f32(0.4) * tone * pigments[HAIR, 1])
            elif material == EYE:
                red, green, blue, tone, catchlight = eye(u, v, eyes[0], eyes[1])
                shine = f32(0.1) * catchlight
            elif material == TEETH:
                gap = f32(0.72) if abs(u) * f32(12.5) % f32(1) < 0.14 else f32(1)
                tone, shine = gap * min(max(f32(1.35) + f32(3.6) * v, f32(0.05)), f32(1.15)), f32(0)
            else:
                tone, shine = f32(1), f32(0.05) * shine
            at.red[s] = red + tone * pigments[material, 0]
            at.green[s] = green + tone * pigments[material, 1]
            at.blue[s] = blue + tone * pigments[material, 2]
            at.mirrored[s] = shine


@compiled
def shifted(pixels: Pixels, right: int, down: int) -> Pixels:
    """For each sample the one that lies so far from it, or else at the edge."""
    size, moved = len(pixels), np.empty_like(pixels)
    start, stop = max(0, -right), min(size, size - right)
    for y in range(size):
        i = min(max(y + down, 0), size - 1)
        for x in range(u32(size)):
            moved[y, x] = pixels[i, 0 if right < 0 else -1]
        for x in range(u32(stop - start)):
            moved[y, u64(start) + x] = pixels[i, u64(start + right) + x]
    return moved.ravel()


@inlined
def under_hair(pixel: np.int32, beyond: np.int32, first_hair: int) -> np.float32:
    """How far hair shades a pixel, if it lies just beyond it as seen from the light."""
    above = f32(i32(i32(beyond - pixel) >> TRIANGLE_BITS)) / LEVELS
    over = min(max(f32(4) * above + f32(0.4), f32(0)), f32(1))
    return over if i32(beyond & TRIANGLE_MASK) >= i32(first_hair) else f32(0)


@inlined
def byte(texel: np.uint32, place: int) -> np.float32:
    return f32(i32(texel >> 8 * place & 255))


@compiled
def light_up(scene: Scene, outfit: Outfit, first_hair: int, pixels: Pixels, at: Surfaces) -> Floats:
    """Light each sample, and average 2 x 2 of them into a picture [RGB and cover, S, S]."""
    (key_r, key_g, key_b), (fill_r, fill_g, fill_b) = scene.key, scene.ambient
    skin_r, skin_g, skin_b = outfit.complexion / f32(255 * 255)
    cloth_r, cloth_g, cloth_b = outfit.clothes
    shine, neckline, size = f32(outfit.shine * 0.2 / 255), f32(outfit.neckline), len(pixels)
    right, down = int(0.035 * size * scene.light[0]), -int(0.035 * size * scene.light[1])
    nearer, further = shifted(pixels, right, down), shifted(pixels, 2 * right, 2 * down)
    own = pixels.ravel()
    for s in range(u32(len(own))):
        red, green, blue, texel = at.red[s], at.green[s], at.blue[s], at.texel[s]
        direct, ambient, mirrored = at.direct[s], at.ambient[s], at.mirrored[s]
        near = under_hair(own[s], nearer[s], first_hair)
        far = under_hair(own[s], further[s], first_hair)
        if at.is_skin[s]:
            if at.height[s] > neckline:
                red, green, blue, mirrored = cloth_r, cloth_g, cloth_b, f32(0)
            else:
                # Light that reaches a hollow has bounced off skin, and is redder.
                bounce = max(f32(0.8) - ambient - f32(0.4) * direct, f32(0))
                red = byte(texel, 0) ** 2 * skin_r * (f32(1) + f32(0.3) * bounce)
                green = byte(texel, 1) ** 2 * skin_g
                blue = byte(texel, 2) ** 2 * skin_b * (f32(1) - f32(0.15) * bounce)
                mirrored *= byte(texel, 3) * shine
                if at.mouth[s] > f32(0.5):
                    red, green, blue, ambient = f32(0.3), f32(0.06), f32(0.06), f32(0.2)
            direct *= (f32(1) - f32(0.4) * near) * (f32(1) - f32(0.4) * far)
            ambient *= (f32(1) - f32(0.15) * near) * (f32(1) - f32(0.15) * far)
        at.red[s] = red * (direct * key_r + ambient * fill_r) + mirrored * key_r
        at.green[s] = green * (direct * key_g + ambient * fill_g) + mirrored * key_g
        at.blue[s] = blue * (direct * key_b + ambient * fill_b) + mirrored * key_b
    picture = np.empty((4, size // 2, size // 2), f32)
    for y in range(u64(size // 2)):
        for x in range(u64(size // 2)):
            red = green = blue = cover = f32(0)
            for k in range(4):
                one = (u64(2) * y + u64(k // 2)) * u64(size) + u64(2) * x + u64(k % 2)
                r, g, b = at.red[one], at.green[one], at.blue[one]
                if own[one]:
                    red, green, blue, cover = red + r, green + g, blue + b, cover + f32(1)
            picture[0, y, x], picture[1, y, x] = red / f32(4), green / f32(4)
            picture[2, y, x], picture[3, y, x] = blue / f32(4), cover / f32(4)
    return picture
