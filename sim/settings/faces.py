"""The schema of where faces come from."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from models.settings import Settings
from sim.errors import suggest
from sim.settings.features import FEATURE_SETS, FEATURES, Ancestry
from sim.settings.layout import OF_PHOTOS, LayoutWith
from sim.settings.people import Ancestries
from sim.settings.units import Name

TRACKS = "tracks"  # the folder in which `prepare` leaves a head camera's
TRACK_RATE = 3  # frames a second that it keeps by default


def feature_or_set(name: str) -> str:
    if name not in (valid := ("all", *FEATURE_SETS, *FEATURES)):
        raise ValueError(f"'{name}' is not a feature. {suggest(name, valid)}")
    return name


Spread = Annotated[
    dict[Annotated[str, AfterValidator(feature_or_set)], Annotated[float, Field(ge=0, le=3)]],
    BeforeValidator(lambda value: value if isinstance(value, dict) else {"all": value}),
]


class Faces(Settings):
    size: int = Field(48, ge=16, le=256, multiple_of=8)
    """The side of a frame, in pixels."""
    ancestry: Ancestries = ["european"]
    """That of rendered strangers, and of people who are given none. A list draws one each."""
    spread: Spread = {}
    """Factors on how much rendered people differ: for `all`, `critical`, `non_critical` or a
    feature. They multiply. A bare number is for all."""
    photos: Path | None = None
    """In place of rendered faces, a folder of photos for each person, or tracks from `prepare`."""
    layout: Annotated[str, AfterValidator(LayoutWith(OF_PHOTOS))] | None = None
    """Where each photo's path has its person, clip and side, as "{clip}/{person}_*.jpg"."""
    labels: Path | None = None
    """A table of the people in `photos`, with the columns person and any of group, sex and age."""
    groups: dict[Ancestry, Name] = {}
    """The group in `labels` that stands for each ancestry, where the names differ."""
    test_share: float = Field(0.3, gt=0, lt=1)
    """The share of a person's photos held out for tests, unless they are already split."""
    show_photos: bool = False
    """Whether figures may show faces from photos, seen or replayed."""

    @property
    def may_be_shown(self) -> bool:
        return self.show_photos or not self.photos

    @property
    def has_tracks(self) -> bool:
        return bool(self.photos and (self.photos / TRACKS).is_dir())
