"""The settings of a looking-time experiment, in the terms of a methods section."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from models.settings import Settings
from sim.probes.strangers import Strangers
from sim.settings.layout import LayoutWith
from sim.settings.looks import Changes
from sim.settings.units import AnyCase, Names, Share, Unit, in_units
from sim.world.gaze import GAIN

Seconds = Annotated[
    float,
    in_units(seconds=1, secs=1, ms=0.001, minutes=60, mins=60, hours=3600, hrs=3600, days=86_400),
    Unit("seconds"),
]
LONGEST = 600  # seconds in a trial


class Constants(Settings):
    """The five constants of the model of looking. The first three are fitted."""

    gain: float = Field(GAIN, gt=0, le=20)
    """One over the noise in a judged distance between two embeddings."""
    glance: Seconds = Field(0.27, ge=0.02, le=5)
    """The time that one sample takes."""
    lifetime: Seconds = Field(73, ge=5, le=1e6)
    """The time in which the trace fades to 37%."""
    spread: float = Field(0.3, ge=0, le=1)
    """How much infants differ in `gain` and in `lifetime`, as the SD of their logarithms."""
    side_bias: float = Field(0.7, ge=0, le=5)
    """The SD over infants of the log odds of looking right, between two equal pictures."""


class Edits(Changes):
    turn: Annotated[float, Unit("degrees")] | None = Field(None, ge=-90, le=90)
    """The head's turn away from the infant; 0 if not given."""
    inverted: bool | None = None
    """Whether the picture is upside down."""
    grey: bool | None = None
    """Whether it has no colour."""
    crop: Annotated[Literal["none", "oval", "outer"], AnyCase] | None = None
    """Show only an oval around the inner face, or only what lies outside it."""

    @property
    def edits(self) -> Edits:
        return Edits(**{name: getattr(self, name) for name in Edits.model_fields})


class Pictures(Edits, Strangers):
    """Studio photos of rendered strangers, unless `who` or `path` is given."""

    who: Names = []
    """People or groups of the infant's life."""
    path: Path | None = None
    """A folder of your own square, aligned photos."""
    layout: Annotated[str, AfterValidator(LayoutWith(("person", "clip", "pan", "tilt")))] | None = (
        None
    )
    """Where their paths have the person and the turn, as "{clip}/{person}_*"."""

    @model_validator(mode="after")
    def has_one_source(self) -> Self:
        if sum(map(bool, (self.who, self.path, any(self.kind)))) > 1:
            raise ValueError("give only one of `who`, `path`, or strangers' ancestry, sex and ages")
        if self.layout and not self.path:
            raise ValueError("`layout` describes a folder. Add its `path`")
        return self

    @property
    def source(self) -> Pictures:
        """Whose faces they are, without the edits."""
        return self.model_copy(update=dict.fromkeys(Edits.model_fields))


class Familiarise(Settings):
    """Give `seconds` or `until`."""

    seconds: Seconds | None = Field(None, gt=0, le=LONGEST)
    """One trial, which lasts until the infant has looked for so long."""
    until: Annotated[Literal["habituated"], AnyCase] | None = None
    """Trials that each end when the infant looks away, until looking has fallen."""
    criterion: Share = Field(0.5, gt=0, lt=1)
    """It has habituated once its latest trials' mean is this share of its first trials' or less."""
    first: int = Field(3, ge=1, le=20)
    """The number of those first trials."""
    latest: int = Field(3, ge=1, le=20)
    """The number of those latest trials. The two never overlap."""
    most_trials: int = Field(14, ge=2, le=100)
    """The cap on trials."""
    longest: Seconds = Field(60, gt=0, le=LONGEST)
    """The cap on one trial."""

    @model_validator(mode="after")
    def is_one_procedure(self) -> Self:
        if (self.seconds is None) == (self.until is None):
            raise ValueError("give either `seconds`, or `until: habituated`")
        if self.first + self.latest > self.most_trials:
            raise ValueError("`most_trials` must be at least `first` plus `latest`")
        return self


class Test(Edits):
    """Its edits are laid over those of the stimuli, for the test trials alone."""

    trials: int = Field(2, ge=1, le=50)
    """The faces swap sides, or take turns, from each trial to the next."""
    seconds: Seconds | None = Field(None, gt=0, le=LONGEST)
    """The length of a trial, from the first look: 5, or with one face at a time a cap of 60."""
    paired: bool = True
    """Otherwise one face is shown at a time, until the infant looks away or the time is up."""
    identical: bool = False
    """A control, in which both test pictures are the same one."""

    @model_validator(mode="after")
    def shows_both_faces_equally(self) -> Self:
        if not self.paired and self.trials % 2:
            raise ValueError("with one face at a time, `trials` must be even")
        return self

    @property
    def length(self) -> float:
        return float(self.seconds or (5 if self.paired else 60))


class Exclude(Settings):
    one_side: Share = Field(0.9, ge=0.5, le=1)
    """An infant is left out if over this share of its looking in a paired test is to one side."""
    least_seconds: Seconds = Field(1, ge=0, le=LONGEST)
    """Or if it looks for less than this in any test trial."""
    unhabituated: bool = True
    """Or if it reaches the cap on trials without meeting the criterion."""


class Procedure(Settings):
    familiarise: Familiarise | None = None
    pause: Seconds = Field(2, ge=0, le=LONGEST)
    """The time between two trials."""
    delay: Seconds = Field(0, ge=0, le=1e6)
    """Further time between familiarisation and the test. The life does not go on meanwhile."""
    test: Test = Test()
    exclude: Exclude = Exclude()
    model: Constants = Constants()

    @model_validator(mode="after")
    def can_be_passed(self) -> Self:
        if self.exclude.least_seconds > self.test.length:
            raise ValueError("`exclude.least_seconds` is longer than a test trial. Lower it")
        if self.test.paired and self.test.trials == 1 and self.exclude.one_side < 1:
            raise ValueError("one trial cannot show a side bias. Add `exclude: {one_side: 1}`")
        return self
