"""The schema of an event, and how a user adds a kind of their own."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from models.registry import find, names, register
from models.settings import Settings
from sim.settings.behaviour import AttentionChange, SleepChange
from sim.settings.growth import Deprivation, Parts
from sim.settings.looks import Look, Viewing
from sim.settings.units import Days, Names, ShareByAge

ACTIONS: tuple[str, ...] = (
    "arrives",
    "leaves",
    "returns",
    "changes",
    "freeze",
    "unfreeze",
    "deprivation",
)
ACTIONS += ("attention", "sleep")


class Event(Settings):
    type: str | None = None
    """That of your own subclass of `sim.Event`. Other events need none."""
    at: Days
    """The day, before whose encounters it happens."""
    arrives: Names = []
    """People who are away until then."""
    leaves: Names = []
    """People who are away from then on."""
    returns: Names = []
    """People who had left."""
    changes: Names = []
    """People who have the event's `look`, `view` and `responsiveness` from then on."""
    look: Look = Look()
    view: Viewing = Viewing()
    responsiveness: ShareByAge | None = None
    """That of the people in `changes`."""
    freeze: Parts = []
    """Parts of the brain that stop changing."""
    unfreeze: Parts = []
    """Parts that change again."""
    deprivation: Deprivation | None = None
    attention: AttentionChange | None = None
    sleep: SleepChange | None = None
    length: Annotated[Days, Field(ge=1)] | None = Field(None, alias="for")
    """How long it lasts. Then all that it did is undone: people return or leave, and so on."""

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if kind := cls.model_fields["type"].default:
            register("event", kind, cls)

    def each_day(self, world: Any) -> None:
        """For a subclass: what it does to the World each morning, for as long as it holds."""

    def end(self, world: Any) -> None:
        """For a subclass: how it is undone, once its `for` is over."""

    @model_validator(mode="after")
    def does_something(self) -> Self:
        if bool(self.changes) != (self.changes_looks or self.responsiveness is not None):
            raise ValueError(
                "a change of look, view or responsiveness needs both who and what, as in "
                "`changes: dad, look: {beard: full}`"
            )
        for name, own in (("attention", self.attention), ("sleep", self.sleep)):
            if own and not own.given:
                raise ValueError(f"`{name}` needs one of {', '.join(type(own).model_fields)}")
        if not self.type and not any(getattr(self, action) for action in ACTIONS):
            raise ValueError(f"an event needs one of {', '.join(f'`{a}`' for a in ACTIONS)}")
        if both := set(self.freeze) & set(self.unfreeze):
            raise ValueError(f"the {min(both)} cannot be both frozen and unfrozen. Use `for`")
        return self

    @property
    def changes_looks(self) -> bool:
        return bool(self.look.given or self.view.given)

    def holds_on(self, day: int) -> bool:
        return self.at <= day and (self.length is None or day < self.at + self.length)


def make_event(value: Any) -> Any:
    if not isinstance(value, dict) or (kind := value.get("type")) is None:
        return value
    if str(kind) not in names("event"):
        raise ValueError(f"there is no event of type '{kind}'. One of your own needs --plugin FILE")
    return find("event", kind).model_validate(value)
