"""A folder of people's photos, decoded and split into those to learn and those to test on."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from models.arrays import Frames
from models.fingerprints import digest
from sim.errors import UserError, listing
from sim.faces.photos.cache import decode
from sim.faces.photos.images import central_square, entries, files_under
from sim.faces.photos.labels import Label, read_labels
from sim.settings.faces import Faces
from sim.settings.kinds import Kind
from sim.settings.units import tidy
from sim.streams import Stream

SIDES = ("train", "test")


class Photo(NamedTuple):
    row: int  # in Library.frames
    clip: str  # the sub-folder, or "" for a loose photo
    side: str  # "train" or "test" where the folders say which, and otherwise ""

    @property
    def sitting(self) -> tuple[str, str] | int:
        return (self.side, self.clip) if self.clip else self.row


@dataclass
class Folder:
    """One person's distinct photos."""

    train: list[Photo] = field(default_factory=list)
    test: list[Photo] = field(default_factory=list)
    split: str = ""

    @property
    def test_sittings(self) -> int:
        return len({photo.sitting for photo in self.test})

    @property
    def shortage(self) -> str:
        """Why the infant cannot both learn and be tested on this person, if so."""
        if self.train and self.test:
            return ""
        if self.split == "given":
            return f"{len(self.train)} to train on and {len(self.test)} to test on"
        return f"{len(self.train)} photos, all in one clip" if self.train[1:] else "under 2 photos"


@dataclass(frozen=True)
class Library:
    root: Path
    frames: Frames
    folders: dict[str, Folder]
    fingerprint: str
    remarks: list[str]
    settings: Faces
    labels: dict[str, Label]  # for every folder, or for none

    def fits(self, folder: str, kind: Kind) -> bool:
        """Without labels nothing is known, and any folder will do."""
        return not self.labels or self.labels[folder].is_a(kind, self.settings)


def read_library(root: Path, settings: Faces, seed: int) -> Library:
    places, left_out = find_photos(root)
    if not places:
        raise UserError(
            f"{root}: there are no photos in folders here. Give each person a folder of their own."
        )
    frames, prints = decode(root, list(places), settings.size, central_square)
    people: dict[str, dict[int, Photo]] = {}
    copies = []
    for row, ((path, (person, clip, side)), own) in enumerate(
        zip(places.items(), prints, strict=True)
    ):
        if own is None:
            left_out.append(path)
        # A copy of a learnt photo must never be a test. Training folders are listed first.
        elif people.setdefault(person, {}).setdefault(own, Photo(row, clip, side)).row != row:
            copies.append(path)
    folders = {
        person: split(list(photos.values()), settings.test_share, Stream((seed, "split", person)))
        for person, photos in people.items()
    }
    remarks = [
        f"{root}: left out, as {why}: {listing(path.relative_to(root) for path in paths)}."
        for why, paths in (("not a person's photos", left_out), ("copies of other photos", copies))
        if paths
    ]
    content = [[person, [(own, *p[1:]) for own, p in ps.items()]] for person, ps in people.items()]
    labels = read_labels(settings.labels, list(folders)) if settings.labels else {}
    return Library(
        root, frames, folders, digest([*content, *labels.values()]), remarks, settings, labels
    )


def find_photos(root: Path) -> tuple[dict[Path, tuple[str, str, str]], list[Path]]:
    """Each file's person, clip and side, and whatever belongs to nobody."""
    places: dict[Path, tuple[str, str, str]] = {}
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
                    clip = tidy(entry.name) if entry.is_dir() else ""
                    places |= dict.fromkeys(files_under(entry), (tidy(person.name), clip, own_side))
    return places, left_out


def sides_of(folder: Path) -> tuple[dict[str, Path], list[Path]]:
    """A folder's train/ and test/ and what lies beside them, or else the folder as a whole."""
    inside = entries(folder)
    named = {entry.name.lower(): entry for entry in inside}
    if not all(side in named and named[side].is_dir() for side in SIDES):
        return {"": folder}, []
    sides = {side: named[side] for side in SIDES}
    return sides, [entry for entry in inside if entry not in sides.values()]


def split(photos: list[Photo], test_share: float, stream: Stream) -> Folder:
    if photos[0].side:
        train, test = ([photo for photo in photos if photo.side == side] for side in SIDES)
        return Folder(train, test, "given")
    sizes = Counter(photo.sitting for photo in photos)
    sittings, held, count = list(sizes), set(), 0
    for index in stream.rng().permutation(len(sittings))[:-1]:
        if count >= max(1, round(test_share * len(photos))):
            break
        held.add(sittings[index])
        count += sizes[sittings[index]]
    return Folder(
        [photo for photo in photos if photo.sitting not in held],
        [photo for photo in photos if photo.sitting in held],
        "by clip" if any(photo.clip for photo in photos) else "by photo",
    )
