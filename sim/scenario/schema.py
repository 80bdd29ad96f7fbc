"""The schema of a whole scenario, once its arms and sweep have been applied."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    SerializeAsAny,
    field_validator,
    model_validator,
)

from models.settings import Settings
from sim.probes import Probe, make_probe
from sim.settings.life import LifeSettings
from sim.settings.units import Days, Name, Text, as_list, whole_days


class Reference(Settings):
    scenario: Path | str | None = None
    """A bundled name or a .yaml file, whose one run is trained first, and kept for next time."""
    set: Annotated[list[str], BeforeValidator(as_list)] = []
    """Overrides of that scenario, each as KEY=VALUE."""
    weights: Path | None = None
    """In place of `scenario`: a run's brain.pt, a study's folder, or a torch state dict."""
    backbone: str | None = None
    """What a state dict is for: `vgg16`, or a backbone of your own."""
    size: int | None = Field(None, ge=16, le=512)
    """The side of the images that a state dict was trained on."""

    @model_validator(mode="after")
    def is_whole(self) -> Self:
        if not (self.scenario or self.weights):
            raise ValueError("a reference needs a `scenario` or `weights`")
        if (self.backbone or self.size) and not (self.backbone and self.size and self.weights):
            raise ValueError("a state dict needs all of `weights`, `backbone` and `size`")
        return self


class FewerRepeats(Settings):
    above: int = Field(ge=0)
    """Lives with more people than this"""
    repeats: int = Field(1, ge=1)
    """are repeated this many times at most."""


class MainFigure(Settings):
    panels: Annotated[list[Text], BeforeValidator(as_list)] = Field(min_length=1, max_length=6)
    """A probe's name for each, or PROBE/CONDITION."""
    across: str = "age"
    """What runs along the x-axis: `age`, or the last day's results by `arm` or by a key that is
    swept or sampled."""


class Slurm(Settings):
    partition: Text | None = None
    """The cluster's default if not given."""
    account: Text | None = None
    """Whom to charge, where the cluster asks."""
    minutes: int = Field(60, ge=1)
    """A job's time limit. A run that reaches it is queued again from its checkpoint."""
    cpus: int | None = Field(None, ge=1)
    """A job's processors; `threads` if not given."""
    gpus: int = Field(0, ge=0)
    """A job's GPUs."""
    memory: float | None = Field(None, gt=0)
    """A job's memory in GB; estimated if not given."""


class StudySettings(Settings):
    """Apart from `Scenario` so that these come first in scenario.yaml and in the reference."""

    title: Text = ""
    """The heading of the report; the file's name if not given."""
    question: Text = ""
    """What the scenario asks, in a sentence."""
    cut_short: bool = False
    """Allows events and probes after the end. Overriding `duration` turns it on."""
    repeats: int = Field(1, ge=1)
    """Lives for each arm, each with new faces, days and starting weights."""
    fewer_repeats: FewerRepeats | None = None
    threads: int = Field(1, ge=1, le=256)
    """Processor threads for each run. They change the last digits of results."""
    precision: Literal["float32", "bfloat16"] | None = None
    """That of the networks. If not given, bfloat16 where the hardware has it, as it is faster."""
    routines_overlap: bool = False
    """Says that routines are meant to add up to more than the waking day, so that needs no note."""


class Scenario(LifeSettings, StudySettings):
    probes: dict[Name, Annotated[SerializeAsAny[Probe], BeforeValidator(make_probe)]] = {}
    save_brains: Annotated[list[Days], BeforeValidator(as_list)] = []
    """Further ages at which each run's brain is kept, as the last day's is."""
    reference: Reference | None = None
    figure: MainFigure | None = None
    slurm: Slurm = Slurm()

    @field_validator("probes", mode="before")
    @classmethod
    def type_defaults_to_name(cls, probes: Any) -> Any:
        if not isinstance(probes, dict):
            return probes
        return {n: {"type": n} | p if isinstance(p, dict) else p for n, p in probes.items()}

    def repeats_within(self, repeats: int) -> int:
        """How many of a study's repeats this life takes part in."""
        fewer = self.fewer_repeats
        return min(repeats, fewer.repeats) if fewer and len(self.cast) > fewer.above else repeats

    def probe_days(self, probe: Probe) -> set[int]:
        days = {*probe.at, self.days}
        if probe.every == "step":
            days.update(self.design.step_ends)
        elif probe.every:
            times = range(1, int(self.days / probe.every) + 2)
            days.update(whole_days(time * probe.every) for time in times)
        return {day for day in days if day <= self.days}

    def plain(self) -> dict[str, Any]:
        """Every setting, as a scenario file would spell it."""
        return self.model_dump(by_alias=True, exclude_none=True)
