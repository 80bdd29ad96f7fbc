"""The schema of how a face appears. People, routines, events and probes share it."""

from typing import Annotated, Any, Self

from pydantic import Field

from models.settings import Settings
from sim.settings.features import Beard, HairStyle
from sim.settings.units import AnyCase, ByAge, Unit, at_age, by_age, in_units


class Changes(Settings):
    """Whatever is not given stays as it was."""

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None}

    def over[Changed: Settings](self, earlier: Changed) -> Changed:
        return earlier.model_copy(update=given) if (given := self.given) else earlier


class Look(Changes):
    """What somebody wears, and their hair. Whatever is not given stays as it is."""

    hair: Annotated[HairStyle, AnyCase] | None = None
    """The haircut. A person's own is drawn to suit them."""
    beard: Annotated[Beard, AnyCase] | None = None
    """A person's own is drawn."""
    glasses: bool | None = None
    """A person's own are drawn."""
    mask: bool | None = None
    """A cloth mask over the nose, mouth and chin."""
    hat: bool | None = None
    """A close hat over the top of the head."""


class Viewing(Changes):
    """How a face is seen. Whatever is not given is the camera's, or in a probe the lab's."""

    distance: Annotated[float, in_units(metres=1, meters=1, cm=0.01), Unit("metres")] | None = (
        Field(None, gt=0, le=100)
    )
    """Metres. It sets the perspective and, where sight is not clear, the detail."""
    turn: Annotated[float, Unit("degrees")] | None = Field(None, ge=0, le=70)
    """The SD of the face's turn away from the infant, in degrees; 0 is always frontal."""
    blur: Annotated[float, in_units(mm=1, cm=10), Unit("millimetres")] | None = Field(
        None, ge=0, le=100
    )
    """The SD of a Gaussian blur, in millimetres on a face whose eyes are 63 apart."""
    expression: (
        Annotated[ByAge, by_age(4, flat=0, usual=1, lively=2), Unit("curve, 0 to 4")] | None
    ) = None
    """A factor on how far the face moves from rest, or `flat` (0), `usual` (1) or `lively` (2)."""

    def at(self, day: int) -> Self:
        """With a number in place of any curve."""
        if not isinstance(self.expression, tuple):
            return self
        return self.model_copy(update={"expression": at_age(self.expression, day)})


AS_BORN, AS_USUAL = Look(), Viewing()  # which change nothing
