"""Tell from each photo's path whom it shows, in which clip, and on which side of the split."""

import re
from pathlib import Path
from typing import NamedTuple

from sim.errors import UserError, listing
from sim.faces.photos.images import entries, files_under
from sim.settings.layout import fields_in
from sim.settings.tables.table import words_of
from sim.settings.units import WEEKDAYS, spelling, tidy

# The first of a side's names that a folder has is taken.
SIDES = {
    "train": ("train", "training"),
    "test": ("test", "testing", "val", "valid", "validation", "dev", "eval"),
}
GROUP_WORDS = {
    *SIDES["train"],
    *SIDES["test"],
    *WEEKDAYS,
    *("female", "male", "women", "men", "adult", "children", "young", "old", "f", "m"),
    *("asian", "african", "european", "caucasian", "black", "white", "latino", "chinese"),
    *("neutral", "smiling", "smile", "happy", "sad", "angry", "fearful", "surprised"),
    *("front", "frontal", "profile", "left", "right", "upright", "inverted"),
    *("session", "series", "day", "week", "month", "visit", "cam", "camera", "clip", "video"),
    *("set", "batch", "part", "fold", "group", "site", "lab", "cohort", "family", "condition"),
    *("familiar", "unfamiliar", "stranger", "raw", "original", "edited", "cropped", "aligned"),
}
DATE = re.compile(r"(19|20)\d\d[ _.-]?[01]\d[ _.-]?[0-3]\d")
PERSON = re.compile(r"(s|p|id|sub|subj|subject|person|participant|actor|model) ?\d+")


class Place(NamedTuple):
    person: str
    clip: str = ""  # none for a loose photo
    side: str = ""  # "train" or "test", where the folders say which


Places = dict[Path, Place]


def find_photos(root: Path, layout: str | None) -> tuple[Places, list[Path]]:
    """Each file's place, and whatever belongs to nobody."""
    if layout:
        found, left_out = by_layout(root, layout)
        return {file: place_of(file, fields) for file, fields in found.items()}, left_out
    places: Places = {}
    sides, left_out = sides_of(root)
    for side, top in sides.items():
        for person in entries(top):
            if not person.is_dir():
                left_out.append(person)
                continue
            own_sides, strays = ({side: person}, []) if side else sides_of(person)
            left_out += strays
            for own_side, folder in own_sides.items():
                for entry in entries(folder):
                    place = Place(tidy(person.name), tidy(entry.name) * entry.is_dir(), own_side)
                    places |= dict.fromkeys(files_under(entry), place)
    return places, left_out


def sides_of(folder: Path) -> tuple[dict[str, Path], list[Path]]:
    """A folder's train/ and test/ and what lies beside them, or else the folder as a whole."""
    inside = entries(folder)
    named = {entry.name.lower(): entry for entry in inside if entry.is_dir()}
    found = {side: [named[n] for n in names if n in named] for side, names in SIDES.items()}
    if not all(found.values()):
        return {"": folder}, []
    sides = {side: own[0] for side, own in found.items()}
    return sides, [entry for entry in inside if entry not in sides.values()]


def by_layout(root: Path, layout: str) -> tuple[dict[Path, dict[str, str]], list[Path]]:
    """The fields of each file that fits, and the files that do not."""
    found, left_out = {}, []
    people: dict[str, str] = {}  # the first spelling of each
    for file in files_under(root):
        try:
            fields = fields_in(file.relative_to(root).as_posix(), layout)
        except ValueError as error:
            raise UserError(f"{file}: {error}.") from None
        if fields:
            person = people.setdefault(spelling(fields["person"]), fields["person"])
            found[file] = fields | {"person": person}
        else:
            left_out.append(file)
    if not found:
        examples = listing(file.relative_to(root).as_posix() for file in left_out[:2])
        raise UserError(
            f"{root}: no file fits the layout {layout}. The first are: {examples}. "
            "What `prepare` has sorted by a layout needs none."
        )
    return found, left_out


def place_of(file: Path, fields: dict[str, str]) -> Place:
    typed = fields.get("side", "").lower()
    side = next((side for side, names in SIDES.items() if typed in names), "")
    if typed and not side:
        raise UserError(f"{file}: its side is '{typed}', and must be train or test.")
    folder, slash, _ = fields["rest"].partition("/")
    clip = "/".join(filter(None, [fields.get("clip"), folder * bool(slash)]))
    return Place(fields["person"], clip, side)


def grouping_in(places: Places, names: list[str]) -> str:
    """Why the top folders may be groups of people or of photos, and not people, if so."""
    tops = {place.person for place in places.values()}
    clips = {place.clip for place in places.values()} - {""}

    def is_a_group(folder: str) -> bool:
        words = (
            re.findall(r"[a-z]+", folder.lower()) if re.search(r"[a-zA-Z]{2}|^.$", folder) else []
        )
        is_known = not GROUP_WORDS.isdisjoint([*words, *(w.removesuffix("s") for w in words)])
        return (is_known and not is_numbered(folder)) or bool(DATE.match(folder))

    def is_numbered(folder: str) -> bool:
        return bool(PERSON.match(words_of(folder)))

    if inside := {spelling(name) for name in names} & set(map(spelling, clips)):
        return f"{listing(sorted(inside))} can be found one level further down"
    if 2 * sum(map(is_a_group, tops)) > len(tops):
        return "they are named like groups or sittings"
    if 2 * sum(map(is_numbered, clips)) > len(clips) and not any(map(is_numbered, tops)):
        return "the folders inside them are named like people"
    return ""
