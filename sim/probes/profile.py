"""What `views` and `features` share: the visual-diet paper's profile of four pair distances."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
from pydantic import AfterValidator

from models.arrays import Frames
from sim.errors import UserError
from sim.probes.base import Probe, condition, make_probe
from sim.probes.lab.rows import Row
from sim.settings.faces import Faces
from sim.settings.features import Sex
from sim.settings.layout import OF_STIMULI, LayoutWith
from sim.settings.units import AnyCase, as_text, spelling
from sim.streams import Stream
lazy from sim.probes.lab.lab import Lab
lazy from sim.probes.lab.observers import Observer

FEWEST = 3  # people


@dataclass(frozen=True)
class Sitter:
    """One person's stimuli. Each pair type compares `reference` with one or more pictures."""

    name: str
    reference: Frames
    pictures: dict[str, list[Frames]]
    edits: dict[str, Frames] = field(default_factory=dict)  # of the picture for `same`
    facts: dict[str, float] = field(default_factory=dict)


class Profile(Probe):
    is_share = poses_faces = False
    reads = ("reference",)
    pair_types: ClassVar[tuple[str, ...]]  # from `same` to `different`
    indices: ClassVar[dict[str, tuple[str, str]]]  # each is one pair type minus another

    path: Path | None = None
    """A folder of your own stimuli, in place of rendered ones."""
    layout: Annotated[str, AfterValidator(LayoutWith(OF_STIMULI))] | None = None
    """Where their paths have the person, clip, pan, tilt or condition, as "{clip}/{person}_*"."""
    sex: Annotated[Sex, AnyCase] = "male"
    """That of the rendered people. The paper's were men."""

    def render(self, faces: Faces, stream: Stream) -> list[Sitter]:
        raise NotImplementedError

    def read(self, path: Path, size: int) -> tuple[list[Sitter], str]:
        """The stimuli in a folder, and their fingerprint."""
        raise NotImplementedError

    def read_inputs(self, size: int) -> str:
        if not self.path:
            return ""
        sitters, fingerprint = self.read(self.path, size)
        self.check_enough(sitters)
        return fingerprint

    def check_enough(self, sitters: list[Sitter]) -> None:
        if len(sitters) < FEWEST:
            raise UserError(
                f"{self.path}: this probe needs {FEWEST} people who are not in the infant's diet, "
                f"and has {len(sitters)}."
            )

    def sitters(self, lab: Lab) -> list[Sitter]:
        faces = lab.world.scenario.faces
        if not self.path:
            how = self.model_dump_json(exclude={"every", "at", "vision", "view", "trials"})
            return rendered(how, faces.model_dump_json(), lab.world.face_stream.at(self.type))
        diet = set(map(spelling, lab.faces.real_names))
        everyone = self.read(self.path, faces.size)[0]
        self.check_enough(sitters := [s for s in everyone if spelling(s.name) not in diet])
        return sitters

    def measure(self, lab: Lab) -> Iterator[Row]:
        sitters = lab.cache.once(repr(self), partial(self.sitters, lab))
        observers = lab.observers | lab.references | {"pixels": raw_pixels}
        found = {
            name: lab.cache.once(
                (repr(self), "distances"), partial(self.distances, sitters, lab, see), name
            )
            for name, see in observers.items()
        }
        names, n = [as_text(sitter.name) for sitter in sitters], len(sitters)
        for observer, distances in found.items():
            for index, (more, less) in self.indices.items():
                value = (distances[more] - distances[less]).mean()
                yield Row(value, n, condition(index, observer))
            for pair, own in distances.items():
                yield Row.of(own, kind := condition(pair, observer), shown=names)
                if pair in self.pair_types:
                    yield from (Row(d, 1, kind, name) for d, name in zip(own, names, strict=True))
            for baseline in (name for name in ("pixels", *lab.references) if name != observer):
                gap = np.linalg.norm(self.shares(distances) - self.shares(found[baseline]))
                yield Row(float(gap), n, condition(f"to_{baseline}", observer))
        yield from (Row(0, n, condition(index, "chance")) for index in self.indices)
        for fact in sitters[0].facts:
            yield Row(float(np.mean([sitter.facts[fact] for sitter in sitters])), n, fact)

    def distances(
        self, sitters: list[Sitter], lab: Lab, observer: Observer
    ) -> dict[str, np.ndarray]:
        """For each pair type and each edit, each person's distance over the largest of a pair."""

        def embed(frames: Frames) -> np.ndarray:
            return observer(lab.seen(frames))

        references = embed(np.array([sitter.reference for sitter in sitters]))
        rows = []
        for number, (sitter, reference) in enumerate(zip(sitters, references, strict=True)):
            row = {}
            for pair, pictures in sitter.pictures.items():
                row[pair] = np.linalg.norm(embed(np.array(pictures)) - reference, axis=1).mean()
            row["different"] = np.linalg.norm(references[number - 1] - reference)
            if sitter.edits:
                original, *edits = embed(
                    np.array([*sitter.pictures["same"], *sitter.edits.values()])
                )
                row |= zip(sitter.edits, np.linalg.norm(edits - original, axis=1), strict=True)
            rows.append(row)
        largest = max(1e-9, *(row[pair] for row in rows for pair in self.pair_types))
        return {name: np.array([row[name] for row in rows], float) / largest for name in rows[0]}

    def shares(self, distances: dict[str, np.ndarray]) -> np.ndarray:
        means = np.array([distances[pair].mean() for pair in self.pair_types])
        return means / max(1e-9, means.sum())

    def pictures(self, lab: Lab) -> Frames | None:
        if self.path and not lab.world.scenario.faces.show_photos:
            return None
        first, *_, last = lab.cache.once(repr(self), partial(self.sitters, lab))
        own = [pictures[0] for pictures in first.pictures.values()]
        return np.array([first.reference, *own, last.reference])


def raw_pixels(frames: Frames) -> np.ndarray:
    """The paper compares the pixel values themselves."""
    return frames.reshape(len(frames), -1).astype(np.float32)


@lru_cache(maxsize=4)  # a worker gives the same stimuli to each cell of a sweep
def rendered(probe: str, faces: str, stream: Stream) -> list[Sitter]:
    """The settings come as JSON, which can be a cache's key."""

    return make_probe(json.loads(probe)).render(Faces.model_validate_json(faces), stream)
