"""The schema of people, groups and ties."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from models.settings import NameOf, Settings
from sim.errors import suggest
from sim.settings.features import FEATURES, Ancestry, Sex
from sim.settings.looks import Look
from sim.settings.units import (
    MOST_DAYS,
    MOST_PEOPLE,
    AnyCase,
    Name,
    Names,
    ShareByAge,
    Unit,
    Years,
    as_list,
    exact_days,
    lower,
    whole_days,
)

DEFAULT_TIE = 0.15
ALWAYS = range(MOST_DAYS + 1)


def known_feature(name: str) -> str:
    if name not in FEATURES:
        raise ValueError(f"'{name}' is not a feature. {suggest(name, FEATURES)}")
    return name


def with_strength(tie: Any) -> Any:
    if not isinstance(tie, list | tuple) or len(tie) not in (2, 3):
        raise ValueError("a tie is two names and, if you like, a strength: [mum, dad, 0.3]")
    return (*tie, DEFAULT_TIE)[:3]


def length_of_stay(value: object) -> int | str:
    if lower(value) == "once":
        return "once"
    if not (days := whole_days(exact_days(value))):
        raise ValueError("a stay is `once`, or at least a day")
    return days


Ancestries = Annotated[
    list[Annotated[Ancestry, AnyCase]], BeforeValidator(as_list), Field(min_length=1)
]
Feature = Annotated[str, AfterValidator(known_feature)]
Tie = Annotated[
    tuple[Name, Name, Annotated[float, Field(ge=0, le=1)]], BeforeValidator(with_strength)
]


class GroupNetwork(Settings):
    shape: Annotated[Literal["small_world", "random", "hubs", "households"], AnyCase] = (
        "small_world"
    )
    """networkx's Watts-Strogatz, G(n, m), Barabási-Albert or caveman graph."""
    ties: int = Field(4, ge=2, le=100, multiple_of=2)
    """Ties that a member has on average: an even number. A group with no more is all tied."""
    rewiring: float = Field(0.1, ge=0, le=1)
    """The share of a small world's ties that go to anyone and not to a neighbour."""
    strength: float = Field(DEFAULT_TIE, ge=0, le=1)
    """That of each tie."""


class Person(Settings):
    count: int | None = Field(None, ge=1, le=MOST_PEOPLE)
    """Makes this a group of so many people, named `NAME 1`, `NAME 2` and so on."""
    stay: Annotated[int | Literal["once"], PlainValidator(length_of_stay), Unit("time")] | None = (
        None
    )
    """How long each member stays before a new one takes their place, or `once` for passers-by."""
    network: GroupNetwork | None = None
    sex: Annotated[Sex, AnyCase] | None = None
    """Drawn if not given."""
    age: Years | None = Field(None, ge=0, le=110)
    """Years at the infant's birth; drawn between 20 and 65 if not given."""
    ancestry: Ancestries | None = None
    """One, or a list to mix evenly. If not given, that of their kin, or else `faces.ancestry`."""
    parent_of: Names = []
    """Their children, who resemble them."""
    child_of: Names = []
    """Their parents."""
    sibling_of: Names = []
    """People with the same parents."""
    looks_like: Name | None = None
    """Their twin or double, whose sex, age, ancestry and look they have unless given their own."""
    resemblance: float = Field(0.99, ge=0, le=0.999)
    """With `looks_like`, how far the two faces' features correlate. Siblings' do by 0.5."""
    features: dict[Feature, Annotated[float, Field(ge=-4, le=4)]] = {}
    """Named features as z-scores; the rest are drawn."""
    look: Look = Look()
    responsiveness: ShareByAge = 0
    """How far being looked at makes them offer more face time, closeness and expression, and
    being ignored less. At 0 they carry on whatever the infant does."""
    agent: Annotated[str, AfterValidator(NameOf("person"))] | None = None
    """The name of your own subclass of `sim.Person`."""

    @model_validator(mode="after")
    def is_a_group_if_it_must_be(self) -> Self:
        for key in ("network", "stay"):
            if getattr(self, key) and not self.count:
                raise ValueError(f"only a group has a `{key}`. Add a `count`")
        if self.resemblance != Person.model_fields["resemblance"].default and not self.looks_like:
            raise ValueError("say whom they resemble, with `looks_like`")
        return self

    def size(self, days: int) -> int:
        """How many people this stands for in so long a life, replacements included."""
        count = self.count or 1
        return count + ((days - 1) * count // self.stay if isinstance(self.stay, int) else 0)

    def term(self, member: int) -> range:
        """The days on which a member holds their post. The first leave at even intervals."""
        if not self.count or not isinstance(self.stay, int):
            return ALWAYS
        ends = (-(-self.stay * n // self.count) for n in (member + 1 - self.count, member + 1))
        return range(*ends)
