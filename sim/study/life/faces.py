"""Choose the source of faces for a world."""

from sim.faces.photos.library import Library
from sim.faces.photos.source import PhotoFaces
from sim.faces.rendered.diet import DietFaces
from sim.faces.rendered.source import RenderedFaces
from sim.faces.source import FaceSource, Pool
from sim.scenario.expansion import Variant
from sim.shared_work import UNSHARED, SharedWork
from sim.world.model import World


def faces_for(
    variant: Variant,
    world: World,
    library: Library | None,
    pool: Pool | None = None,
    shared: SharedWork = UNSHARED,
) -> FaceSource:
    looks = {name: person.appearance for name, person in world.people.items()}
    rendered = RenderedFaces(variant.scenario.faces, looks, world.face_stream, shared)
    if library:
        return PhotoFaces(library, variant.ensemble, world.face_stream, rendered)
    if variant.scenario.design.shares_frames:
        return DietFaces(variant.scenario, looks, world.face_stream, pool)
    return rendered
