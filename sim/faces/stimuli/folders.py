"""Read a lab's own stimuli: photos labelled by pose, and photos with features replaced."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from models.arrays import Frames
from models.fingerprints import digest
from sim.errors import UserError, listing
from sim.faces.photos.cache import decode
from sim.faces.photos.images import central_square, files_under, without_ending
from sim.faces.photos.places import by_layout
from sim.settings.units import tidy

Labelled = dict[tuple[str, ...], Frames]  # by each file's folders and its name, without the ending

PAN = re.compile(r"(?:pan|yaw)[ _=]?([+-]?\d+(?:\.\d+)?)", re.IGNORECASE)
TILT = re.compile(r"(?:tilt|pitch)[ _=]?([+-]?\d+(?:\.\d+)?)", re.IGNORECASE)
TILT_AND_PAN = re.compile(r"\d([+-]\d+)([+-]\d+)$")  # as Pointing'04 is published
VIEWS = {  # the turn that each word stands for; the first that is found counts
    re.compile(r"(3|three)[ _-]?quarters?|half[ _-]?profile", re.IGNORECASE): "45",
    re.compile(r"profile", re.IGNORECASE): "90",
    re.compile(r"front(al)?", re.IGNORECASE): "0",
}
POSE_WORDS = re.compile(
    "|".join(["left|right", *(own.pattern for own in (PAN, TILT, *VIEWS))]), re.IGNORECASE
)
EDITS = ("reference", "original", "non_critical", "critical")
OTHER_SPELLINGS = {"noncritical": "non_critical", "same": "original"}


class Posed(NamedTuple):
    frame: Frames
    sitting: tuple[str, ...]
    pan: float  # degrees


def read_labelled(root: Path, size: int, layout: str | None = None) -> tuple[Labelled, str]:
    """The pictures under `root`, and a fingerprint of them."""
    files = list(files_under(root)) if root.is_dir() else []
    if not files:
        raise UserError(
            f"{root}: this must be a folder of photos. docs/probes.md gives the layout."
        )
    keys = {file: tuple(map(tidy, file.relative_to(root).parts)) for file in files}
    if layout:
        keys = {file: key_of(keys[file], own) for file, own in by_layout(root, layout)[0].items()}
    frames, prints, _ = decode(["stimuli", root], list(keys), size, central_square)
    pictures: Labelled = {}
    for (file, parts), frame, own in zip(keys.items(), frames, prints, strict=True):
        key = (*parts[:-1], without_ending(parts[-1]))
        if own is not None and pictures.setdefault(key, frame) is not frame:
            raise UserError(f"{file}: another picture has the same name. Keep one of them.")
    return pictures, digest([list(pictures), [own for own in prints if own is not None]])


def key_of(parts: tuple[str, ...], fields: dict[str, str]) -> tuple[str, ...]:
    """The path that a file would have in a folder for each person."""
    if "condition" in fields:
        return fields["person"], fields["condition"]
    angles = "".join(f"{name}{fields[name]} " for name in ("pan", "tilt") if name in fields)
    clip = [fields["clip"]] if "clip" in fields else fields["rest"].split("/")[:-1]
    return fields["person"], *clip, angles + " ".join(parts)


def angles_of(key: tuple[str, ...]) -> tuple[str, ...] | None:
    """The tilt and the pan that a photo's path gives, below its person's folder."""
    label = " ".join(key[:0:-1])
    pan, tilt, both = PAN.search(label), TILT.search(label), TILT_AND_PAN.search(key[-1])
    angles = (tilt[1] if tilt else "0", pan[1]) if pan else both.groups() if both else None
    return angles or next((("0", t) for view, t in VIEWS.items() if view.search(label)), None)


def by_person(root: Path, pictures: Labelled) -> dict[str, list[Posed]]:
    """As `by_pose`, but a photo that gives no turn is frontal, and a loose one is a person."""
    for key in pictures:
        if len(key) == 1 and angles_of(("", *key)):
            raise UserError(
                f"{root.joinpath(*key)}: its name has a turn, but it is unclear whom it shows. Put "
                'each person in a folder, or give a `layout`, as "{person}_*".'
            )
    labelled = {key if angles_of(key) else (*key, "front"): own for key, own in pictures.items()}
    return by_pose(root, labelled)


def by_pose(root: Path, pictures: Labelled) -> dict[str, list[Posed]]:
    """Each person's level photos."""
    people: dict[str, list[Posed]] = defaultdict(list)
    for key, frame in pictures.items():
        if not (angles := angles_of(key)) or len(key) < 2:
            raise UserError(
                f"{root.joinpath(*key)}: each photo must lie in a person's folder, and have its "
                "turn in its name, as in ann/pan+30.jpg. Otherwise give the probe a `layout`."
            )
        if float(angles[0]) == 0:
            sitting = tuple(POSE_WORDS.sub("", folder).strip(" _-") for folder in key[1:-1])
            people[key[0]].append(Posed(frame, sitting, float(angles[1])))
    return people


def by_edit(root: Path, pictures: Labelled) -> dict[str, dict[str, Frames]]:
    """Each person's photo in each condition, from person/condition or from condition/person."""

    def spelt(name: str) -> str:
        word = re.sub(r"[\s_-]+", "_", name.lower()).replace("color", "colour")
        return OTHER_SPELLINGS.get(word, word)

    if stray := [key for key in pictures if len(key) != 2]:
        raise UserError(
            f"{root.joinpath(*stray[0])}: each photo must lie in a person's folder, and be named "
            "for its condition, as in ann/critical.jpg."
        )
    conditions_first = set(EDITS) <= {spelt(folder) for folder, _ in pictures}
    people: dict[str, dict[str, Frames]] = defaultdict(dict)
    for key, frame in pictures.items():
        person, condition = key[::-1] if conditions_first else key
        if people[person].setdefault(spelt(condition), frame) is not frame:
            raise UserError(f"{root}: {person} has two photos for {spelt(condition)}. Keep one.")
    wanted = dict.fromkeys([*EDITS, *(name for own in people.values() for name in own)])
    if missing := [f"{p} ({c})" for p, own in people.items() for c in wanted if c not in own]:
        raise UserError(
            f"{root}: each person needs a photo for {listing(wanted)}. Missing: {listing(missing)}."
        )
    return {person: {name: own[name] for name in wanted} for person, own in people.items()}
