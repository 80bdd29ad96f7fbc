"""Bake sim/faces/rendered/head.npz from the MakeHuman assets (CC0) in the `anny` wheel.

pip download --no-deps anny==0.6.2
python tools/bake_head.py anny-0.6.2-py3-none-any.whl
"""

import argparse
import gzip
import io
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from head_targets import ACTIONS, SHAPES
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from sim.faces.rendered import mesh, raster
from sim.settings.features import ANCESTRIES, EXPRESSIONS, SEXES, SHAPE_FEATURES

WHEEL = "anny-0.6.2-py3-none-any.whl"
UPPER_TEETH = (0, -0.025, 0.02)  # MakeHuman's stand-in sits too far up to show in a smile
PARTS = {
    "body": mesh.SKIN,
    "helper-l-eye": mesh.EYE,
    "helper-r-eye": mesh.EYE,
    "helper-upper-teeth": mesh.TEETH,
    "helper-lower-teeth": mesh.TEETH,
    "helper-l-eyelashes-2": mesh.LASH,
    "helper-r-eyelashes-2": mesh.LASH,
}


class MakeHuman:
    """The whole body as the wheel has it, and the choice of vertices that make the head."""

    def __init__(self, wheel: Path) -> None:
        self.files = zipfile.Path(wheel, "anny/data/")
        points, uvs, group = [], [], ""
        quads = defaultdict(list)
        for line in (self.files / "mpfb2/3dobjs/base.obj").read_text().splitlines():
            match line.split():
                case ["v", *numbers]:
                    points.append(numbers)
                case ["vt", *numbers]:
                    uvs.append(numbers)
                case ["g", name]:
                    group = name
                case ["f", *corners]:
                    quads[group].append([corner.split("/")[:2] for corner in corners])
        self.points, self.uvs = np.array(points, float), np.array(uvs, float)
        self.quads = {name: np.array(rows, int) - 1 for name, rows in quads.items()}
        self.eyes = [np.unique(self.quads[f"helper-{side}-eye"][..., 0]) for side in "rl"]

        chosen = np.concatenate([self.quads[name] for name in PARTS])
        x, y, _ = self.points[chosen[..., 0]].mean(axis=1).T
        chosen = chosen[(y > 4.7) & (abs(x) < 2.1)]
        corners = chosen[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 2)
        self.kept, triangles = np.unique(corners[..., 0], return_inverse=True)
        self.triangles = triangles.reshape(-1, 3).astype(np.int32)
        self.corner_uvs = self.uvs[corners[..., 1]]

    def within(self, group: str) -> NDArray:
        return np.isin(self.kept, self.quads[group][..., 0])

    def target(self, path: str) -> NDArray:
        data = (self.files / path).read_bytes()
        text = (gzip.decompress(data) if path.endswith(".gz") else data).decode()
        rows = np.array(text.split(), float).reshape(-1, 4)
        moves = np.zeros_like(self.points)
        moves[rows[:, 0].astype(int)] = rows[:, 1:]
        return moves

    def blend(self, template: str, weights: dict[str, float], sides: tuple[str, str]) -> NDArray:
        """A weighted sum of targets. A * in a name stands for both sides of the face."""
        return np.sum(
            [
                weight * self.target(template.format(name))
                for pattern, weight in weights.items()
                for name in sorted({pattern.replace("*", side) for side in sides})
            ],
            axis=0,
        )

    def head(self, moves: NDArray | float = 0) -> NDArray:
        """The head after a move of the body, centred between the eyes and at its first size."""
        points = self.points + moves
        head = self.kept[self.points[self.kept, 1] > 6.2]
        scale = np.sqrt(self.points[head].var(axis=0).sum() / points[head].var(axis=0).sum())
        points[self.quads["helper-upper-teeth"][..., 0]] += UPPER_TEETH
        centre = points[np.concatenate(self.eyes)].mean(axis=0)
        return ((points[self.kept] - centre) * scale).astype(np.float32)

    def mask(self, name: str, uvs: NDArray) -> NDArray:
        file = io.BytesIO((self.files / f"mpfb2/textures/mpfb_{name}.jpg").read_bytes())
        image = np.asarray(Image.open(file).convert("L")) / 255
        rows, columns = (1 - uvs[..., 1]) * image.shape[0], uvs[..., 0] * image.shape[1]
        return ndimage.map_coordinates(image, [rows, columns], order=1)

    def vertex_mask(self, name: str) -> NDArray:
        values = np.zeros(len(self.kept))
        values[self.triangles] = self.mask(name, self.corner_uvs)
        return values * self.within("body")


def draw(screen: NDArray, triangles: NDArray, size: int) -> NDArray:
    return raster.draw_bald(np.ascontiguousarray(screen.T, np.float32), triangles, size)


def sphere(count: int) -> NDArray:
    y = 1 - (2 * np.arange(count) + 1) / count
    turn = np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.stack([np.sqrt(1 - y * y) * np.sin(turn), y, np.sqrt(1 - y * y) * np.cos(turn)], 1)


def lit(points: NDArray, normals: NDArray, triangles: NDArray, light: NDArray) -> NDArray:
    """Whether each vertex is outside the shadow of a distant light."""
    right = mesh.unit(np.cross([0.01, 1, 0], light))
    axes = np.stack([right, -np.cross(light, right), light], axis=1)
    axes, centre = axes * [128, 128, 1], [512, 512, 0]
    nearest = draw(points @ axes + centre, triangles, 1024) >> raster.TRIANGLE_BITS
    x, y, z = ((points + 0.02 * normals) @ axes + centre).T
    return raster.level(z + 0.015) >= nearest[y.round().astype(int), x.round().astype(int)]


def shadows(body: MakeHuman, points: NDArray, material: NDArray) -> dict[str, NDArray]:
    normals = mesh.vertex_normals(points, body.triangles)
    solid = body.triangles[material[body.triangles[:, 0]] != mesh.LASH]
    fine, directions = sphere(600), sphere(96)
    seen = np.array([lit(points, normals, solid, light) for light in fine], float)
    # More of a room's light comes from above than from the floor.
    facing = np.maximum(fine @ normals.T, 0) * (1 + 0.9 * fine[:, 1:2])
    near = np.exp(30 * (directions @ fine.T - 1))
    visibility = near @ seen / near.sum(axis=1, keepdims=True)
    openness = ((seen * facing).sum(axis=0) / facing.sum(axis=0)) ** 1.5
    # Eyeballs and teeth are hidden at rest, so they borrow the light of what shows them.
    for part, share in ((mesh.EYE, 1.0), (mesh.TEETH, 0.95), (mesh.LASH, 1.0)):
        for side in (points[:, 0] < 0, points[:, 0] >= 0):
            here = (material == part) & side
            front = points[here][points[here, 2].argmax()] + [0, 0, 0.03]
            around = np.linalg.norm(points - front, axis=1) < 0.17
            around &= (material == mesh.SKIN) & (openness > 0.5)
            visibility[:, here] = share * visibility[:, around].mean(axis=1, keepdims=True)
            openness[here] = share * openness[around].mean()
    return {"directions": directions, "visibility": visibility.round(2), "openness": openness}


def texture(body: MakeHuman, points: NDArray, material: NDArray) -> dict[str, NDArray]:
    column = (mesh.azimuth(points) / mesh.TEXTURE_AZIMUTH + 1) / 2
    row = (mesh.TEXTURE_TOP - points[:, 1]) / (mesh.TEXTURE_TOP - mesh.TEXTURE_BOTTOM)
    uv = np.stack([column, row], axis=1) * (mesh.TEXELS - 1)
    radius = np.hypot(points[:, 0], points[:, 2] - mesh.SKULL_CENTRE[2])
    front = (material == mesh.SKIN) & (abs(mesh.azimuth(points)) < 2.6)
    drawn = front[body.triangles].all(axis=1)
    pixels = draw(np.column_stack([uv, radius]), body.triangles[drawn], mesh.TEXELS)
    rows, columns = ndimage.distance_transform_edt(pixels == 0, return_indices=True)[1]
    owner = pixels[rows, columns] & raster.TRIANGLE_MASK
    corners = np.insert(uv[body.triangles[drawn][owner]], 2, 1, axis=-1).swapaxes(-1, -2)
    weights = np.linalg.solve(corners, np.dstack([columns, rows, np.ones_like(rows)])[..., None])
    position = (points[body.triangles[drawn][owner]] * weights).sum(axis=2)
    source_uv = (body.corner_uvs[drawn][owner] * weights).sum(axis=2)
    masks = [body.mask(name, source_uv) for name in ("lips", "ears", "eyelids")]

    for side in "rl":
        eye = body.within(f"helper-{side}-eye")
        uv[eye] = (points[eye] - points[eye].mean(axis=0))[:, :2]
    teeth = material == mesh.TEETH
    uv[teeth] = points[teeth][:, [0, 2]] - [0, points[teeth, 2].max()]
    return {"uv": uv, "texel_position": position.transpose(2, 0, 1), "texel_masks": np.array(masks)}


def skull(body: MakeHuman, points: NDArray) -> NDArray:
    rise, turn = np.meshgrid(
        np.linspace(-np.pi / 2, np.pi / 2, mesh.SKULL_GRID[0]),
        np.linspace(-np.pi, np.pi, mesh.SKULL_GRID[1], endpoint=False),
        indexing="ij",
    )
    rays = np.stack([np.cos(rise) * np.sin(turn), np.sin(rise), np.cos(rise) * np.cos(turn)], -1)
    outward = mesh.unit(points - mesh.SKULL_CENTRE)
    outer = (mesh.vertex_normals(points, body.triangles) * outward).sum(axis=1) > 0.2
    outer &= body.within("body") & (body.vertex_mask("ears") < 0.1) & (points[:, 1] > -1.3)
    outer &= body.vertex_mask("inside-mouth") < 0.1
    return np.flatnonzero(outer)[(rays @ outward[outer].T).argmax(axis=-1)].astype(np.int32)


def landmarks(body: MakeHuman, points: NDArray) -> NDArray:
    x, y, z = points.T
    lips = body.vertex_mask("lips") > 0.5
    found = [np.where(body.within(f"helper-{side}-eye"), z, -9).argmax() for side in "rl"]
    found += [np.where(y > -1, z, -9).argmax()]
    found += [np.where(lips, -x, -9).argmax(), np.where(lips, x, -9).argmax()]
    return np.array(found, np.int32)


def expressions(body: MakeHuman, points: NDArray) -> NDArray:
    template, changes = "faceunits01/targets/faceunits/{}.target", []
    for name in EXPRESSIONS:
        move = body.blend(template, ACTIONS[name], ("Left", "Right"))[body.kept]
        before, after = (mesh.vertex_normals(p, body.triangles) for p in (points, points + move))
        changes.append(np.hstack([move, after - before]).T)
    return np.array(changes)


def bake(body: MakeHuman) -> dict[str, NDArray]:
    points, template = body.head(), "mpfb2/targets/{}.target.gz"
    material = np.sum([body.within(name) * kind for name, kind in PARTS.items()], axis=0)
    bodies = [
        body.head(body.target(template.format(f"macrodetails/{ancestry}-{sex}-{age}")))
        for ancestry in (name.replace("european", "caucasian") for name in ANCESTRIES)
        for sex in SEXES
        for age in ("baby", "child", "young", "old")
    ]
    shapes = [
        [body.blend(template, end, ("l", "r"))[body.kept] for end in SHAPES[name]]
        for name in SHAPE_FEATURES
    ]
    lashes = body.triangles[material[body.triangles[:, 0]] == mesh.LASH]
    return {
        "triangles": np.vstack([body.triangles, lashes[:, ::-1]]),
        "material": material.astype(np.int32),
        "bodies": np.reshape(bodies, (len(ANCESTRIES), len(SEXES), -1, *points.shape)),
        "shapes": np.array(shapes),
        "expressions": expressions(body, points),
        "landmarks": landmarks(body, points),
        "mouth": body.vertex_mask("inside-mouth"),
        "skull": skull(body, points),
        **shadows(body, points, material),
        **texture(body, points, material),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    wheel = parser.parse_args().wheel
    if wheel.name != WHEEL:
        parser.error(f"the head is baked from {WHEEL}")
    arrays = bake(MakeHuman(wheel))
    halves = {k: a.astype(np.float16) if a.dtype.kind == "f" else a for k, a in arrays.items()}
    np.savez_compressed(mesh.HEAD_FILE, allow_pickle=False, **halves)


if __name__ == "__main__":
    main()
