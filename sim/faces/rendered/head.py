"""Put a person's head together: shape, skin, hair and what they wear, laid out for drawing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.faces.appearance import Appearance
from sim.faces.rendered import clothes, colours, mesh
from sim.faces.rendered.glasses import fit_glasses
from sim.faces.rendered.hair import Skull, grow_hair
from sim.faces.rendered.mesh import Floats, Ints, Part
from sim.faces.rendered.skin import paint_skin
from sim.settings.features import SEXES, SHAPE_FEATURES

SPREAD = 0.2  # one SD of a feature, as a share of its MakeHuman target; 0.36 gives caricatures
# Beside the average of aligned photos, MakeHuman's head has close eyes and a small mouth.
AVERAGE = {"eye_distance": 0.9, "mouth_size": 1.6, "face_proportion": -0.4, "eyebrow_height": -0.6}
OCCASIONS = 6  # how many ways a person's hair can lie
FRAME_COLOURS = [(22, 20, 20), (70, 42, 28), (120, 112, 100), (96, 30, 36)]


class Head(NamedTuple):
    """The vertices of the base head come first, and the triangles of hair last."""

    vertices: Floats  # [6, V]: position and normal
    uv: Floats  # [V, 2]
    openness: Floats  # [V]
    material: Ints  # [T]
    triangles: Ints  # [T, 3]
    first_hair: int
    texture: NDArray[np.uint32]
    pigments: Floats  # [material, 3]; the eye's is its iris
    landmarks: Floats  # [3, 5]: the points by which its pictures are aligned


def shape(person: Appearance) -> Floats:
    """The vertices [V, 3] of this person's resting head."""
    base = mesh.base_head()
    ages = [np.interp(person.age, mesh.SHAPE_AGES, row) for row in np.eye(len(mesh.SHAPE_AGES))]
    mix = np.outer(person.ancestry, ages).astype(np.float32)
    points = np.tensordot(mix, base.bodies[:, SEXES.index(person.sex)], 2)
    scores = [person.features[name] + AVERAGE.get(name, 0) for name in SHAPE_FEATURES]
    values = SPREAD * np.array(scores, np.float32)
    return points + np.tensordot(np.stack([-values, values], axis=1).clip(0), base.shapes, 2)


class HeadBuilder:
    """One person's head on each occasion, built when it is first asked for.

    An edited face keeps the locks of hair and the framing of its `original`, as a retouched photo
    does. Otherwise the least change of shape would comb the hair anew and move every pixel.
    """

    def __init__(self, person: Appearance, original: HeadBuilder | None = None) -> None:
        base, points = mesh.base_head(), shape(person)
        normals = mesh.vertex_normals(points, base.triangles)
        self.person, self.skull = person, Skull(points)
        self.rooted_on: Skull = original.skull if original else self.skull
        self.landmarks: Floats = original.landmarks if original else points[base.landmarks].T.copy()
        self.parts = [Part(points, normals, base.uv, base.openness, base.triangles, mesh.SKIN)]
        if person.glasses:
            self.parts.append(fit_glasses(person, points))
        if person.mask:
            self.parts.append(clothes.fit_mask(points))
        if person.hat:
            self.parts.append(clothes.fit_hat(self.skull))
        self.texture = paint_skin(person)
        self.pigments = np.ones((len(mesh.MATERIALS), 3), np.float32)
        self.pigments[mesh.EYE] = colours.iris_colour(person)
        self.pigments[mesh.TEETH] = colours.linear(232, 222, 200)
        lashes = 0.25 * colours.hair_colour(person, darker=0.3, greyer=0.2)
        sparse = 0.03 if person.sex == "female" else 0.16
        self.pigments[mesh.LASH] = lashes + sparse * colours.skin_colour(person)
        frame = person.details.rng("frame").choice(np.array(FRAME_COLOURS))
        self.pigments[mesh.FRAME] = colours.linear(*frame)
        self.pigments[mesh.HAIR] = colours.hair_colour(person)
        self.heads: dict[int, Head] = {}

    def on(self, occasion: int) -> Head:
        if occasion not in self.heads:
            self.heads[occasion] = self.dress(occasion)
        return self.heads[occasion]

    def dress(self, occasion: int) -> Head:
        person, base = self.person, mesh.base_head()
        # Long hair is sometimes worn up, and tied hair is sometimes let down.
        style = person.hair
        if occasion >= OCCASIONS - 2 and style in ("long", "tied"):
            style = "tied" if style == "long" else "long"
        hair = grow_hair(person, style, self.skull, self.rooted_on, occasion)
        parts = [*self.parts, clothes.under_hat(hair) if person.hat else hair]
        pigments = self.pigments.copy()
        pigments[[mesh.MASK, mesh.HAT]] = clothes.dyes(occasion)
        starts = np.cumsum([0] + [len(part.points) for part in parts], dtype=np.int32)
        triangles = np.vstack([p.triangles + at for p, at in zip(parts, starts[:-1], strict=True)])
        materials = [np.full(len(part.points), part.material, np.int32) for part in parts[1:]]
        return Head(
            np.vstack([np.hstack([part.points, part.normals]) for part in parts]).T.copy(),
            np.vstack([part.uv for part in parts]),
            np.concatenate([part.openness for part in parts]),
            np.concatenate([base.material, *materials])[triangles[:, 0]],
            triangles,
            len(triangles) - len(parts[-1].triangles),
            self.texture,
            pigments,
            self.landmarks,
        )
