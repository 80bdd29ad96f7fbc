"""Every setting of the brain, with its default."""

from difflib import get_close_matches
from functools import cache, partial
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializeAsAny,
    create_model,
)

from models.registry import Kind, find, names

# An untaught brain's least share of recalled frames, as a day's track may be wrongly placed.
LEAST_RECALLED = 0.85


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        validate_default=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )


BUILT_IN_PARTS = ("learning", "sampling", "embedder", "autoencoder", "replay")
# The key that chooses each kind of part which may have settings of its own.
CHOSEN_BY: dict[Kind, str] = {"loss": "loss", "learning": "learning", "brain": "type"}
# These parts' settings are fields below, so they need not be imported to be checked.
WITHOUT_SECTIONS = ("arcface", "softmax", "replay", "naive", "batch", "rehearsal")


class NameOf(NamedTuple):
    """A validator for the name of a registered part."""

    kind: Kind

    def __call__(self, name: str) -> str:
        if name not in (valid := names(self.kind)):
            close = "".join(f"Did you mean '{own}'? " for own in get_close_matches(name, valid, 1))
            raise ValueError(
                f"there is no {self.kind} '{name}'. {close}The choices are: "
                f"{', '.join(valid) or 'none'}. One of your own needs --plugin FILE"
            )
        return name


def sections_of(*kinds: Kind) -> dict[str, tuple[Kind, type[Settings]]]:
    """By its name, the kind and the settings of each registered part that has any."""
    parts = ((k, n) for k in kinds for n in names(k) if n not in WITHOUT_SECTIONS)
    found = {name: (kind, find(kind, name).Settings) for kind, name in parts}
    return {name: own for name, own in found.items() if own[1].model_fields}


@cache
def with_sections[Model: Settings](
    model: type[Model], *sections: tuple[str, type[Settings]]
) -> type[Model]:
    for name in dict(sections).keys() & model.model_fields:
        raise ValueError(f"a part with settings cannot be named '{name}', which is a key here")
    fields: dict[str, Any] = {name: (own, Field(default={})) for name, own in sections}
    return create_model(model.__name__, __base__=model, **fields) if fields else model


def parse_with_parts(model: type[Settings], kinds: tuple[Kind, ...], value: Any) -> Any:
    """Validate with a section for each part that is chosen or set, as `ewc` beside `learning`."""
    if not isinstance(value, dict):
        return value
    named = [*value, *(value.get(CHOSEN_BY[kind]) for kind in kinds)]
    sections = [(name, own) for name, (_, own) in sections_of(*kinds).items() if name in named]
    return with_sections(model, *sections).model_validate(value)


def with_parts(model: type[Settings], *kinds: Kind) -> BeforeValidator:
    return BeforeValidator(partial(parse_with_parts, model, kinds))


class EmbedderSettings(Settings):
    backbone: Annotated[str, AfterValidator(NameOf("backbone"))] = "compact"
    """The network, always trained from scratch: `compact`, `resnet18`, `vgg16` or your own."""
    width: int = Field(32, ge=4, le=256)
    """Channels in the compact network's first layer."""
    depth: int = Field(5, ge=5, le=12)
    """Its convolutions, before the last projection."""
    dimensions: int = Field(1152, ge=2, le=16384)
    """Numbers in a `compact` or `resnet18` embedding. `compact` shares them among 8 x 8 patches."""
    grey: bool = False
    """Whether the embedder sees without colour."""
    local_contrast: bool = False
    """Whether it first evens out brightness and contrast within each part of an image."""
    crop: float = Field(1, ge=0.5, le=1)
    """The share of a frame's side that it sees: anywhere in training, and the middle in tests."""
    loss: Annotated[str, AfterValidator(NameOf("loss"))] = "arcface"
    """`arcface`; `softmax`, over a linear layer of people; `time_contrastive`; or your own."""
    scale: float = Field(16, gt=0)
    """ArcFace's s."""
    margin: float = Field(0.3, ge=0, lt=1.5)
    """ArcFace's m, in radians."""
    imprint: bool = True
    """Whether a newcomer's ArcFace class starts where their frames fall. Otherwise it starts at
    random, as it also does when an untrained network meets over three people at once."""
    focus: float = Field(0, ge=0)
    """The focal loss's gamma; 0 is plain cross-entropy."""
    optimiser: Literal["muon", "adamw", "sgd"] = "muon"
    """Muon for convolutions and AdamW for the rest; AdamW alone; or stochastic gradient descent."""
    momentum: float = Field(0, ge=0, lt=1)
    """SGD's."""
    learning_rate: float = Field(3e-3, gt=0)
    """The step size at the start of each sleep."""
    warm_up: int = Field(20, ge=0)
    """The first updates of life, over which the step size rises to that. Full first steps leave
    an infant who has seen little worse off than one who has seen nothing."""
    average: int = Field(40, ge=1)
    """Faces are embedded by a running mean of the weights over so many updates; 1 is the latest."""
    whiten: int = Field(192, ge=0, le=1024)
    """The directions in which one person's embeddings vary most, that it learns to shrink."""
    weight_decay: float = Field(0.05, ge=0)
    """As the optimiser defines it."""
    clip: float = Field(0, ge=0)
    """Above 0, a longer gradient is cut back to this length."""
    batch: int = Field(40, ge=2, le=4096)
    """Frames in one update."""
    early_layers: int = Field(2, ge=1)
    """How many layers with weights `freeze: early_layers` takes, with their normalisation."""
    updates_per_hour: float = Field(2, ge=0, le=100_000)
    """Updates in sleep for each hour of face time since the last one. Fractions carry over."""
    updates: int | None = Field(None, ge=0)
    """If given, this replaces `updates_per_hour`: updates a day, however little was seen in it. A
    protocol has 8 if not given."""
    epochs: int = Field(0, ge=0)
    """Above 0 this replaces both: passes in each sleep over as many frames as were seen."""
    until_perfect: bool = False
    """With `epochs`, whether a night ends after a pass without a mistake."""
    slow_every: int = Field(0, ge=0)
    """With `epochs`, the learning rate falls tenfold after this many; 0 is never."""
    anneal: bool = False
    """Whether the learning rate rises over the first 5% of each night, and then falls to 0."""
    augment: bool = True
    """Whether training frames are mirrored, warped, blurred and relit."""
    blur: float = Field(0.25, ge=0, le=1)
    """With `augment`, the share of them that are blurred heavily. Set 0 to study what early blur
    itself does."""
    roughen: bool = False
    """Whether frames are also filtered, blotched and partly covered, which suits long training."""
    recolour: bool = True
    """Whether `augment` and `roughen` also change saturation and colour cast."""

    @property
    def learns(self) -> bool:
        return bool(
            self.epochs or (self.updates_per_hour if self.updates is None else self.updates)
        )

    def patch_numbers(self, side: int) -> int:
        """A compact embedding's numbers for each 8 x 8 patch of an image with this side."""
        return max(1, self.dimensions // max(1, side // 8) ** 2)


class AutoencoderSettings(Settings):
    code: Literal["spatial", "flat"] = "spatial"
    """Linear filters, which keep 328 numbers of a 48 px frame, or the paper's network with 100."""
    learning_rate: float = Field(4e-3, gt=0)
    """Adam's step size at birth."""
    batch: int = Field(16, ge=1, le=4096)
    """Frames in one update."""
    updates: int = Field(4, ge=0)
    """Updates a night at birth."""
    epochs: int = Field(0, ge=0)
    """Above 0 this replaces `updates`: passes a night over the day's frames."""
    settle: int = Field(40, ge=0)
    """Updates after which nightly effort and step size have halved; 0 is never."""
    augment: bool = True
    """Whether training frames are varied as the embedder's are."""


class ClusterSettings(Settings):
    prototype: Literal["medoid", "mean"] = "medoid"
    """What stands for a cluster: its member nearest the mean, or the mean."""
    share: float = Field(1, gt=0, le=1)
    """The most clusters, as a share of the frames that they stand for."""
    merge_within: float = Field(0, ge=0, le=2)
    """Clusters nearer than this cosine distance always merge."""
    prototypes: int = Field(100, ge=1, le=2000)
    """The most prototypes a person."""


class MemorySettings(ClusterSettings):
    prototype: Literal["medoid", "mean"] = "mean"
    """What stands for a cluster: its member nearest the mean, or the mean."""
    share: float = Field(0.1, gt=0, le=1)
    """The most clusters, as a share of the frames that they stand for."""
    distance: Literal["sigma", "cosine"] = "sigma"
    """Whether the distance to a prototype is divided by its sigma."""
    frames: int = Field(8, ge=1, le=4000)
    """Frames of a person embedded a night: up to this many of the day's, and as many recalled."""
    span: int = Field(128, ge=1)
    """A person's older prototypes go once newer ones stand for this many frames."""
    average: bool = False
    """Whether older prototypes fade and merge with newer ones instead."""
    refresh: int = Field(16, ge=0)
    """Absent people whose prototypes are remade a night, the stalest first."""
    hit_rate: float = Field(0.95, gt=0, lt=1)
    """The share of known people's new frames that the familiarity threshold accepts."""


class ReplaySettings(ClusterSettings):
    prototypes: int = Field(400, ge=1, le=2000)
    """The most prototypes a person."""
    noise: float = Field(0.25, ge=0)
    """The spread of replay around a prototype, in sigmas."""
    present: float = Field(0.5, ge=0, le=1)
    """The share of a present person's training frames that are recalled and not the day's. With
    `labels: encounter` it is at least 0.85."""
    span: int = Field(500, ge=1)
    """The most frames that a person's prototypes stand for; older counts fade to make room."""


class GroupingSettings(Settings):
    """How a brain with `labels: encounter` works out who is who."""

    neighbours: int = Field(4, ge=1, le=100)
    """The nearest tracks to which each is linked."""
    resolution: float = Field(1.5, gt=0, le=100)
    """That of Louvain's communities. A higher one makes more people."""
    merge_above: float = Field(0.7, gt=0, le=1)
    """Two communities are one person if the cosine between their mean embeddings is above this."""
    tracks: int = Field(40, ge=4, le=1000)
    """The most tracks that are remembered of a person."""
    caution: float = Field(0.5, gt=0, le=1)
    """A factor on the embedder's learning rate, so that a wrong guess is not learnt too well."""
    local_contrast: bool = True
    """In place of the embedder's, so that light cannot pass for a person."""
    scale: float = Field(16, gt=0)
    """ArcFace's s, in place of the embedder's."""
    margin: float = Field(0, ge=0, lt=1.5)
    """ArcFace's m, in place of the embedder's. A margin drives a person's doubles apart."""
    swap_surrounds: bool = True
    """Whether training frames trade their outer parts, so that a room cannot pass for a person."""


class BrainSettings(Settings):
    type: Annotated[str, AfterValidator(NameOf("brain"))] | None = None
    """The name of your own subclass of `sim.Brain`, in place of the built-in brain."""
    learning: Annotated[str, AfterValidator(NameOf("learning"))] = "replay"
    """What sleep adds to the day's frames: generated ones (`replay`), none (`naive`), all past ones
    (`batch`) or a few (`rehearsal`). `ewc` adds none, and protects weights. Or your own."""
    labels: Literal["identity", "encounter"] = "identity"
    """What the brain is told about each face: who it is, or only which track it belongs to."""
    sampling: Literal["equal", "exposure"] = "equal"
    """Whether sleep draws people equally, or by how many frames of them were seen."""
    embedder: Annotated[SerializeAsAny[EmbedderSettings], with_parts(EmbedderSettings, "loss")] = (
        EmbedderSettings()
    )
    autoencoder: AutoencoderSettings = AutoencoderSettings()
    memory: MemorySettings = MemorySettings()
    replay: ReplaySettings = ReplaySettings()
    grouping: GroupingSettings = GroupingSettings()

    @property
    def way_of_learning(self) -> str:
        """What a run is named after, where there are no arms."""
        return self.type or self.learning

    def in_use(self) -> Self:
        """The settings as the brain has them. An untaught one takes some from `grouping`."""
        if self.labels == "identity":
            return self
        own = self.grouping.model_dump(include={"scale", "margin", "local_contrast"})
        own["learning_rate"] = self.embedder.learning_rate * self.grouping.caution
        recalled = {"present": max(self.replay.present, LEAST_RECALLED)}
        return self.model_copy(
            update={
                "embedder": self.embedder.model_copy(update=own),
                "replay": self.replay.model_copy(update=recalled),
            }
        )
