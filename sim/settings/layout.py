"""A pattern that says where in each photo's path its person and its other labels stand."""

import re
from functools import lru_cache
from typing import NamedTuple

from sim.errors import suggest
from sim.settings.units import tidy

PART = re.compile(r"(\{[^{}]*\}|\*\*/|\*\*|[*?#])")
FIELD = re.compile(r"\{(\w+)(?::([1-9]\d?))?\}")
MOST_PARTS = 12  # the work of matching grows steeply with them
OF_PHOTOS = ("person", "clip", "side")
OF_STIMULI = ("person", "clip", "pan", "tilt", "condition")


class LayoutWith(NamedTuple):
    """A validator for a layout that may have these fields."""

    fields: tuple[str, ...]

    def __call__(self, layout: str) -> str:
        parts = PART.split(layout)
        if len(parts) // 2 > MOST_PARTS:
            raise ValueError(f"a layout may have {MOST_PARTS} fields and wildcards at most")
        for part in (part for part in parts if "{" in part or "}" in part):
            if not (field := FIELD.fullmatch(part)) or field[1] not in self.fields:
                raise ValueError(f"'{part}' is not a field. {suggest(part[1:-1], self.fields)}")
        if "person" not in dict(FIELD.findall(layout)):
            raise ValueError('a layout needs {person}, as in "{clip}/{person}_*.jpg"')
        return layout


@lru_cache
def expression(layout: str, greed: str) -> re.Pattern[str]:
    """With a `greed` of "?" each part takes as little as it can, and otherwise as much."""
    wild = {"**/": f"(?:.*{greed}/)?", "**": f".*{greed}", "*": f"[^/]*{greed}"}
    wild |= {"?": "[^/]", "#": r"(?<!\d)\d+"}
    parts, named = [], set()
    for part in PART.split(tidy(layout).replace("\\", "/").removeprefix("./").strip("/")):
        if field := FIELD.fullmatch(part):
            name, length = field[1], f"{{{field[2]}}}" if field[2] else f"+{greed}"
            parts.append(f"(?P={name})" if name in named else f"(?P<{name}>[^/]{length})")
            named.add(name)
        else:
            parts.append(wild.get(part) or re.escape(part))
    # It may stop at a folder. `prepare` adds .png to each name.
    return re.compile("".join(parts) + r"(?:\.png)?(?:/(?P<rest>.+))?", re.IGNORECASE)


def fields_in(path: str, layout: str) -> dict[str, str] | None:
    """None if the path does not fit. `rest` is what lies under a layout that stops at a folder."""
    least, most = (expression(layout, greed).fullmatch(tidy(path)) for greed in ("?", ""))
    if not least or not most:
        return None
    for name, own in least.groupdict("").items():
        if name != "rest" and own != most[name]:
            raise ValueError(
                f"its {name} could be '{own}' or '{most[name]}'. In the layout, give each part "
                "of the name a * of its own, or a # for digits, or give a length, as in {person:3}"
            )
    return {name: tidy(own) for name, own in least.groupdict("").items()}
