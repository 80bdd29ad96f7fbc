"""What would this infant be seen to do, in one visit to a looking-time lab?"""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from models.arrays import Frames
from sim.errors import UserError
from sim.faces.track import WIDEST_ANGLES
from sim.probes.base import Probe, condition
from sim.probes.lab.rows import Row
from sim.probes.looking.design import Edits, Pictures, Procedure
from sim.probes.looking.record import describe, looks_of
from sim.settings.life import LifeSettings
from sim.settings.looks import Viewing
from sim.settings.units import Unit, in_units
from sim.world.sight import FRAME_WIDTH
lazy from sim.probes.lab.lab import Lab
lazy from sim.probes.looking.stimuli import Face, faces_of, read_folder
lazy from sim.probes.looking.visits import among, draw_traits, visit

FURTHER_VISITS = 200  # of infants with the same brain, from which `power` takes the effect


class Looking(Procedure, Probe):
    label = "Preference (share of looking)"
    poses_faces = False
    reads = ("memory",)

    type: str = "looking"
    stimuli: Pictures = Pictures()
    against: Pictures | None = None
    people: int = Field(12, ge=2, le=1000, multiple_of=2)
    """Rendered strangers in the set, of whom each infant sees two."""
    size: Annotated[float, in_units(metres=1, meters=1, cm=0.01), Unit("metres")] = Field(
        FRAME_WIDTH, gt=0, le=3
    )
    """The width of a picture. At 20 cm, a face in it is as large as life."""

    @model_validator(mode="after")
    def has_a_question(self) -> Self:
        if not self.familiarise and not self.against and not self.test.identical:
            raise ValueError("add `familiarise`, or say under `against` what to show beside them")
        for pictures, edits in self.showings:
            if not pictures.path and abs(edits.turn or 0) > WIDEST_ANGLES[0]:
                raise ValueError(f"without a `path`, `turn` can be {WIDEST_ANGLES[0]} at most")
        return self

    @property
    def sides(self) -> tuple[Pictures, Pictures]:
        """The two sets of faces. The second takes from the first whatever it does not give."""
        own = self.against or Pictures()
        source = self.stimuli if own.source == Pictures() else own
        return self.stimuli, own.edits.over(self.stimuli.edits.over(source.source))

    @property
    def showings(self) -> list[tuple[Pictures, Edits]]:
        """The first face as it is studied, and then each of the two in the test."""
        tested = [(own, self.test.edits.over(own.edits)) for own in self.sides]
        studied = (self.stimuli, self.stimuli.edits) if self.familiarise else tested[0]
        return [studied, *tested]

    def mistakes(self, scenario: LifeSettings) -> Iterator[str]:
        who, shown = self.stimuli.who, self.showings
        if len(scenario.members(who)) == 1 and self.needs_two_faces:
            yield "both faces would be the same. Name more people, or others under `against`"
        if scenario.faces.photos and any(own.who and edits.turn for own, edits in shown):
            yield "the photos of a life cannot be turned. Put turned ones in a folder, under `path`"

    @property
    def needs_two_faces(self) -> bool:
        """Whether nothing but the person would tell its two test pictures apart."""
        first, second = self.sides
        return first == second and not self.test.identical

    def read_inputs(self, size: int) -> str:
        if not any(own.path for own in self.sides):
            return ""
        prints = []
        for own, edits in self.showings:
            if own.path:
                faces, fingerprint = read_folder(own.path, own.layout, size)
                self.check_enough(own, faces)
                for face in faces:
                    face.turned(edits.turn or 0)
                prints.append(fingerprint)
        return "".join(prints)

    def check_enough(self, pictures: Pictures, faces: list[Face]) -> None:
        if pictures.path and len(faces) < (least := 1 + self.needs_two_faces):
            raise UserError(
                f"{pictures.path}: this needs level photos of {least} or more people who are not "
                f"in the infant's life, and has {len(faces)}."
            )

    def faces(self, lab: Lab) -> list[Face]:
        """This infant's two. Over infants, the roles change, then the sides, then the pair."""
        sets, (first, second) = [], self.sides
        for own in self.sides:
            key = self.type, repr(own.source), self.people
            sets.append(lab.cache.once(key, partial(faces_of, own.source, self.people, lab)))
            self.check_enough(own, sets[-1])
        if not all(sets):
            return []
        number = lab.world.repeat // 4 * 2 + lab.world.repeat % 2
        # Two sets of the user's are paired in their order.
        are_matched = first.source != second.source and any(s.who or s.path for s in self.sides)
        beside = number if are_matched else number ^ 1
        return [sets[0][number % len(sets[0])], sets[1][beside % len(sets[1])]]

    def shown(self, lab: Lab) -> tuple[list[str], Frames]:
        """The names and the pictures: the one studied, the other, and the target."""
        if not (faces := self.faces(lab)):
            return [], np.empty(0, np.uint8)
        three = list(zip([faces[0], *faces], self.showings, strict=True))
        if self.test.identical:
            three[2] = three[1]
        elif not self.familiarise:
            three[1:] = three[:0:-1]
        pictures = [face.picture(edits) for face, (_, edits) in three]
        return [face.name for face, _ in three], np.array(pictures)

    def measure(self, lab: Lab) -> Iterator[Row]:
        names, frames = self.shown(lab)
        if not names:
            return
        # A smaller picture is seen as a life-size one is from further away.
        lab.showing.viewing = Viewing.model_construct(
            distance=lab.showing.distance * FRAME_WIDTH / self.size
        )
        own = draw_traits(self.model, 1, lab.world.run_stream.rng("looker"))
        traits = np.vstack([own, draw_traits(self.model, FURTHER_VISITS, lab.stream.rng("others"))])
        target_first = (lab.world.repeat // 2 + np.arange(len(traits))) % 2 == 0
        for observer in lab.observers:
            embeddings = lab.embed(frames, observer)
            familiar = lab.memories.lasting(embeddings, observer, self.model.gain)
            how = among(embeddings), familiar, target_first
            visits = visit(self, traits, *how, lab.stream.rng("visit"))
            is_kept, shares = visits.excluded == "no", visits.preference
            if is_kept[0]:
                yield Row.of(shares[:1], observer, shown=names[2], other=names[1])
            if len(further := shares[1:][is_kept[1:]]) > 1:
                yield Row(further.mean(), len(further), condition("expected", observer))
            if not observer:
                yield Row(float(not is_kept[0]), 1, "excluded", looks=looks_of(visits, names))
                yield Row(1 - len(further) / FURTHER_VISITS, FURTHER_VISITS, "expected_excluded")
                if len(further) > 1:
                    yield Row(further.std(ddof=1), len(further), "expected_sd")
        yield from (Row(0.5, 1, condition(name, "chance")) for name in ("", "expected"))

    def pictures(self, lab: Lab) -> Frames | None:
        faces = lab.world.scenario.faces
        if any(
            (s.path and not faces.show_photos) or (s.who and not faces.may_be_shown)
            for s in self.sides
        ):
            return None
        names, frames = self.shown(lab)
        return frames[0 if self.familiarise else 1 :] if names else None

    def describe(self) -> str:
        return describe(self, self.sides, self.people, self.size, self.view.distance)
