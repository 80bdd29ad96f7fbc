"""What every probe has: a type, a timetable, and rows of results."""

from collections.abc import Collection, Iterable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, PlainValidator, model_validator

from models.arrays import Frames
from models.registry import REGISTRY, is_users, register
from models.settings import Settings
from sim.errors import suggest
from sim.probes.lab.rows import Row
from sim.settings.kinds import Kind
from sim.settings.life import LifeSettings
from sim.settings.looks import Look, Viewing
from sim.settings.units import Days, Unit, as_list, exact_days, lower
lazy from sim.probes.lab.lab import Lab

PROBES: dict[str, type[Probe]] = REGISTRY["probe"]
FLOORS = ("chance", "pixels", "untrained")
READABLE = ("memory", "threshold", "reference")  # what a probe may use besides embeddings
HUMAN = "human"  # the condition of a published value, beside the floors


def interval(value: object) -> float | str:
    if value == "step":
        return "step"
    if (days := exact_days(value)) < 1:
        raise ValueError("a probe can run once a day at most")
    return days


def eyesight(value: object) -> object:
    if lower(value) in ("present", "clear"):
        return lower(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 30:
        raise ValueError("this must be present, clear, or cycles per degree above 0 and up to 30")
    return float(value)


Eyesight = Annotated[float | Literal["present", "clear"], PlainValidator(eyesight)]


class Probe(Settings):
    label: ClassVar[str] = ""  # what the main figure is, for an axis
    is_share: ClassVar[bool] = True  # whether it lies between 0 and 1
    poses_faces: ClassVar[bool] = True  # or else its pictures are fixed
    reads: ClassVar[tuple[str, ...]] = ()  # of READABLE, to tell which settings can matter

    type: str
    """Which probe it is; its name if not given."""
    every: Annotated[float | Literal["step"], PlainValidator(interval), Unit("time")] | None = None
    """The time between tests, or `step` in a protocol. Every probe also runs on the last day."""
    at: Annotated[list[Days], BeforeValidator(as_list)] = []
    """Further ages to test at."""
    vision: Eyesight = "present"
    """The sight that it is taken with, also by the floors. A number is an acuity."""
    look: Look = Look()
    view: Viewing = Viewing()
    trials: bool = False
    """Whether its single trials are written to trials.csv."""

    @model_validator(mode="after")
    def can_be_shown(self) -> Self:
        if not self.poses_faces and (self.look.given or self.view.given.keys() - {"distance"}):
            raise ValueError("this probe's pictures are fixed. It takes only `view.distance`")
        return self

    @property
    def is_built_in(self) -> bool:
        return not is_users(type(self))

    @property
    def kinds(self) -> list[Kind]:
        """The kinds of stranger that it needs."""
        return []

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if not (kind := cls.model_fields["type"]).is_required():
            register("probe", kind.default, cls)

    def measure(self, lab: Lab) -> Iterable[Row]:
        raise NotImplementedError

    def mistakes(self, scenario: LifeSettings) -> Iterable[str]:
        """Why it cannot be run in this life, if so."""
        return ()

    def describe(self) -> str:
        """Whole sentences for a report's methods, where its type does not say enough."""
        return ""

    def read_inputs(self, size: int) -> str:
        """Check any files before the study starts, and return a fingerprint of them."""
        return ""

    def pictures(self, lab: Lab) -> Frames | None:
        """A few of its stimuli, for a figure."""
        return None


def make_probe(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    kind = str(value["type"])
    if kind not in PROBES:
        advice = f"{suggest(kind, PROBES)} One of your own needs --plugin FILE"
        raise ValueError(f"there is no probe of type '{kind}'. {advice}")
    return PROBES[kind].model_validate(value)


def condition(*parts: str) -> str:
    """A measure and its floor as one condition: `two_way/pixels`, `two_way`, `pixels` or none."""
    return "/".join(filter(None, parts))


def probe_and_condition(name: str, probes: Collection[str]) -> tuple[str, str]:
    """Split PROBE/CONDITION as users write it. Either part may have a slash of its own."""
    owners = [probe for probe in probes if f"{name}/".startswith(f"{probe}/")]
    probe = max(owners, key=len, default=name.partition("/")[0])
    return probe, name[len(probe) + 1 :]
