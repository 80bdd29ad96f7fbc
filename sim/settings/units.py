"""Values as people type them: ages, weekdays, names, and quantities that change with age."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, TypeAdapter

from sim.errors import suggest

MONTH = 365 / 12
MOST_DAYS = 100 * 365
MOST_PEOPLE = 5000
UNITS = {"d|days?": 1, "w|wks?|weeks?": 7, "mos?|mths?|months?": MONTH, "y|yrs?|years?": 365}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEK_PARTS = {"daily": WEEKDAYS, "weekdays": WEEKDAYS[:5], "weekends": WEEKDAYS[5:]}
FORMULA_STARTS = ("=", "+", "-", "@")


class Unit(NamedTuple):
    """What a setting is measured in, for the reference."""

    name: str


class Written(float):
    """A number that remembers how it was typed, as 007 or 3.10, in case it is meant as a name."""

    text = ""


def as_written(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return value.text if isinstance(value, Written) else value


def exact_days(value: object) -> float:
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*([a-z]*)", str(value).strip().lower())
    for spellings, days in UNITS.items():
        if match and re.fullmatch(spellings, match[2] or "days"):
            if float(match[1]) * days > MOST_DAYS:
                raise ValueError(f"{value!r} is over the limit of {MOST_DAYS // 365} years")
            return float(match[1]) * days
    raise ValueError(f"{value!r} is not an age. Write it as 10 days, 2 weeks, 6 months or 1 year")


def whole_days(days: float) -> int:
    # The inner rounding keeps 6 x (1 month) and 6 months on the same day.
    return round(round(days, 6))


def in_units(**sizes: float) -> BeforeValidator:
    """Let a number carry its unit, or the start of it, as in `6 hours` or `90 min`."""

    def convert(value: object) -> object:
        match = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*([a-z%]+)", str(value).strip().lower())
        for unit, size in sizes.items():
            if match and unit.startswith(match[2]):
                return float(match[1]) * size
        return value

    return BeforeValidator(convert)


def as_list(value: object) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def weekdays(value: Any) -> list[str]:
    days: set[str] = set()
    for typed in value if isinstance(value, list) else str(value).split(","):
        word = str(typed).strip().lower()
        named = [day for day in WEEKDAYS if len(word) >= 3 and f"{day}s".startswith(word)]
        if not named and word not in WEEK_PARTS:
            raise ValueError(f"{typed!r} is not a day. {suggest(word, [*WEEK_PARTS, *WEEKDAYS])}")
        days.update(named or WEEK_PARTS[word])
    return [day for day in WEEKDAYS if day in days]


def tidy(text: str) -> str:
    """One spelling of a name, whichever way its accents and spaces were typed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def spelling(name: str) -> str:
    """What a person's name and their folder's name must share to match."""
    return tidy(name).casefold().replace("_", " ")


def letters_of(name: str) -> str:
    """What two names share if one is only the other mistyped, as `Mum.` is."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold())) or name


def as_text(cell: str) -> str:
    """Text for a CSV file that a spreadsheet will not run as a formula."""
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell


@lru_cache(maxsize=MOST_PEOPLE)  # a schedule repeats a few names in all its rows
def checked_name(text: str) -> str:
    name = tidy(text)
    if any(unicodedata.category(letter) == "Cc" for letter in name):
        raise ValueError(f"{text!r} has a control character in it. Type the name again")
    if not name or name.startswith(FORMULA_STARTS):
        raise ValueError(
            f"{text!r} cannot be a name. A name is not empty, and does not start with "
            "=, +, - or @, which a spreadsheet would run as a formula"
        )
    return name


def lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def in_order(points: list[tuple[int, float]]) -> list[tuple[int, float]]:
    if any(later <= earlier for (earlier, _), (later, _) in pairwise(points)):
        raise ValueError("the ages must rise from each pair to the next")
    return points


Days = Annotated[int, BeforeValidator(lambda value: whole_days(exact_days(value))), Unit("time")]
Weekdays = Annotated[list[str], BeforeValidator(weekdays), Field(min_length=1), Unit("weekday")]
Text = Annotated[str, BeforeValidator(as_written)]
Name = Annotated[str, BeforeValidator(as_written), AfterValidator(checked_name), Unit("name")]
Names = Annotated[
    list[Name], BeforeValidator(as_list), AfterValidator(lambda n: [*dict.fromkeys(n)])
]
Hours = Annotated[float, in_units(hours=1, hrs=1, minutes=1 / 60, mins=1 / 60), Unit("hours")]
Years = Annotated[float, in_units(years=1, yrs=1, months=1 / 12), Unit("years")]
Share = Annotated[float, in_units(**{"%": 0.01}), Unit("share")]
AnyCase = BeforeValidator(lower)
# One number, or [age, value] pairs that are joined by straight lines and level at both ends.
Curve = Annotated[
    list[tuple[Days, Annotated[float, Field(gt=0)]]],
    BeforeValidator(lambda value: value if isinstance(value, list) else [(0, value)]),
    AfterValidator(in_order),
    Field(min_length=1),
    Unit("curve"),
]


def curve_of(*words: str) -> PlainValidator:
    """One of some words, or a curve."""

    def convert(value: object) -> object:
        if lower(value) in words:
            return lower(value)
        try:
            return TypeAdapter(Curve).validate_python(value)
        except ValueError:
            raise ValueError(
                f"this must be {', '.join(words)}, a number above 0, or [age, value] pairs in "
                f"order of age, and not {value!r}"
            ) from None

    return PlainValidator(convert)


ByAge = float | tuple[tuple[int, float], ...]


def by_age(most: float, **words: float) -> PlainValidator:
    """A number from 0 to `most`, a word for one, or a curve of them. It can be hashed."""

    def number(value: object) -> float:
        value = words.get(str(lower(value)), value)
        if isinstance(value, bool):
            raise ValueError
        return TypeAdapter(Annotated[Share, Field(ge=0, le=most)]).validate_python(value)

    def convert(value: object) -> ByAge:
        try:
            if not isinstance(value, list | tuple):
                return number(value)
            pairs = TypeAdapter(Annotated[list[tuple[Days, Any]], Field(min_length=1)])
            curve = in_order([(age, number(own)) for age, own in pairs.validate_python(value)])
        except ValueError:
            raise ValueError(
                f"this must be {''.join(f'{word}, ' for word in words)}a number from 0 to "
                f"{most:g}, or [age, value] pairs in order of age, and not {value!r}"
            ) from None
        return curve[0][1] if len({own for _, own in curve}) == 1 else tuple(curve)

    return PlainValidator(convert)


def at_age(curve: float | Sequence[tuple[int, float]], day: float) -> float:
    if not isinstance(curve, Sequence):
        return curve
    ages, values = zip(*curve, strict=True)
    return float(np.interp(day, ages, values))


ShareByAge = Annotated[ByAge, by_age(1), Unit("curve, 0 to 1")]
