"""Numbers and lengths of time, as tables in any country have them."""

import re
from collections.abc import Iterable
from unicodedata import normalize

# Digits with any marks among them, and perhaps a unit.
AMOUNT = re.compile(r"([-+\u2212]?)([\d.,][\d.,'\u2019\s]*(?:[eE][-+]?\d+)?)(\s*[a-zA-Z%]*)")
EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1,074 may be over a thousand, or just over one
PLAIN = re.compile(rf"(?!{EITHER.pattern}$)[0-9]+(\.[0-9]+)?")  # it needs no closer look
FORMS = {  # by the decimal mark. All the marks for thousands in one number are the same.
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other}'\u2019\s])\d{{3}}(\2\d{{3}})*)"
        rf"([{mark}]\d*)?([eE][-+]?\d{{1,2}})?"
    )
    for mark, other in (".,", ",.")
}
SECONDS = {"milliseconds": 0.001, "seconds": 1, "minutes": 60, "hours": 3600}
UNITS = {
    **dict.fromkeys(("ms", "msec", "milliseconds"), "milliseconds"),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), "seconds"),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), "minutes"),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), "hours"),
}
# Datavyu puts a colon before the milliseconds.
CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d)(?:[.,](\d+)|:(\d{3}))?")


def amount_in(cell: str) -> re.Match[str] | None:
    return AMOUNT.fullmatch(normalize("NFKC", cell))  # full-width digits become plain ones


def readings(digits: str) -> dict[str, str]:
    """The number that some digits are with each decimal mark that makes one of them."""
    return {
        mark: re.sub(rf"[^\d{mark}eE+-]", "", digits).replace(",", ".")
        for mark, form in FORMS.items()
        if form.fullmatch(digits.strip()) and re.search(r"\d", digits)
    }


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Those that some cell leaves no doubt about."""
    amounts = (amount_in(cell) for cell in set(cells) if not cell.isdecimal())
    possible = (readings(amount[2]) for amount in amounts if amount)
    return {mark for own in possible if len(own) == 1 for mark in own}


def with_point(cell: str, marks: set[str]) -> str:
    """`marks` are those of its column. An empty mark says that a point is decimal."""
    if not (amount := amount_in(cell)) or not (found := readings(amount[2])):
        return cell
    sign, digits, unit = amount.groups()
    number = next(iter(found.values()))
    if EITHER.fullmatch(digits := digits.strip()):
        mark = "." if marks == {""} and "." in digits else "".join(marks)
        if mark not in found:
            whole, decimal = sorted(found.values(), key=len)
            raise ValueError(f"{cell!r} can be read in two ways. Write {whole} or {decimal}0")
        number = found[mark]
    space = " " * (amount[2][-1].isspace() and bool(unit))
    return "-" * (sign not in "+") + number + space + unit


def number(text: str, name: str) -> float:
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", text):
        raise ValueError(f"`{name}` must be a number of 0 or more, such as 12, and not {text!r}")
    return float(text)


def unit_in(header: str) -> str | None:
    """The unit that a header ends with, as in `Start (s)` or `Begin Time - ss.msec`."""
    words = re.findall(r"[a-z]+", header.lower().replace("ss.msec", "s"))
    return UNITS.get(words[-1]) if words[1:] else None


def minutes_in(text: str, name: str, unit: str | None) -> float:
    """A time such as 00:12:30 or 750 s. `unit` is that of a bare number, and of the 30 in 12:30."""
    if clock := CLOCK.fullmatch(text):
        hours, minutes, seconds, *fractions = clock.groups("")
        is_whole = hours or any(fractions)
        if not is_whole and (unit not in ("seconds", "minutes") or name == "minutes"):
            raise ValueError(
                f"{text!r} could be hours and minutes, or minutes and seconds. Write it as 00:12:30"
            )
        value = 60 * int(hours or 0) + int(minutes) + float(f"{seconds}.{''.join(fractions)}") / 60
        return value if is_whole or unit == "seconds" else 60 * value
    if (own := re.fullmatch(r"([\d.]+)\s*([a-z]+)", text.lower())) and own[2] in UNITS:
        text, unit = own[1], UNITS[own[2]]
    value = number(text, name)
    if not unit:
        raise ValueError(
            f"nothing says what `{name}` is measured in. Add `unit: seconds` or "
            "`unit: milliseconds` under `schedule`"
        )
    return value if unit == "minutes" else value * SECONDS[unit] / 60
