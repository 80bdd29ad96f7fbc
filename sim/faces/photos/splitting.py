"""Split each person's photos into those to learn and those to test on, with no leak between."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from networkx.utils import UnionFind

from sim.faces.photos.copies import near_copies, videos_among
from sim.faces.photos.images import without_ending
from sim.faces.photos.places import SIDES, Place
from sim.settings.holding_out import clips_to_hold_out
from sim.settings.units import spelling
from sim.streams import Stream


class Found(NamedTuple):
    row: int  # in Library.frames
    file: Path
    place: Place
    hash: str


class Photo(NamedTuple):
    row: int
    clip: str  # the sub-folder, or "" for a loose photo
    side: str  # "train" or "test" where the folders say which, and otherwise ""
    sitting: int  # the same for a clip, a loose video, and a photo with its near copies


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
        if len(self.train) < 2:
            return "under 2 photos"
        where = "in one clip" if self.split == "by clip" else "near copies or frames of one video"
        return f"{len(self.train)} photos, all {where}"


def split_photos(
    found: list[Found], share: float, stream: Stream
) -> tuple[dict[str, Folder], dict[str, list[Path]]]:
    """Each person's photos, and the files to remark on, by what became of them."""
    sittings = first_sittings(found)
    near: dict[int, set[int]] = defaultdict(set)
    for index, sitting in near_copies([own.hash for own in found], sittings).tolist():
        near[index].add(sitting)
    joined = UnionFind()
    sizes = Counter(sittings)
    shared = Counter((sittings[index], other) for index, own in near.items() for other in own)
    for (sitting, other), count in shared.items():
        one, two = found[sitting].place, found[other].place
        if (one.person, one.side) == (two.person, two.side) and 2 * count > sizes[sitting]:
            joined.union(sitting, other)
    first = {sitting: min(group) for group in joined.to_sets() for sitting in group}
    people: dict[str, list[Photo]] = defaultdict(list)
    misfiled = []
    for index, (row, file, (person, clip, side), _) in enumerate(found):
        sitting = sittings[index]
        if any(other < sitting and found[other].place.person != person for other in near[index]):
            misfiled.append(file)
        else:
            people[person].append(Photo(row, clip, side, first.get(sitting, sitting)))
    common = shared_clips(people, share, stream)
    folders = {p: split(own, common, share, stream.at(p)) for p, own in people.items()}
    learnt = {photo.sitting for folder in folders.values() for photo in folder.train}
    leaks = {
        found[index].row: found[index].file
        for index, others in near.items()
        if any(first.get(other, other) in learnt for other in others)
    }
    dropped = [leaks[p.row] for folder in folders.values() for p in folder.test if p.row in leaks]
    for folder in folders.values():
        folder.test = [photo for photo in folder.test if photo.row not in leaks]
    together = [
        own.file
        for index, own in enumerate(found)
        if not own.place.clip and first.get(sittings[index], sittings[index]) != index
    ]
    return folders, {
        "left out, as near copies of another person's photos": misfiled,
        "left out of the tests, as near copies of photos to learn": dropped,
        "kept with the photos that they nearly copy, on one side of the split": together,
    }


def first_sittings(found: list[Found]) -> list[int]:
    """For each photo, the first of its clip or loose video, or else itself."""
    clips: dict[Place, int] = {}
    sittings = [
        clips.setdefault(own.place, n) if own.place.clip else n for n, own in enumerate(found)
    ]
    loose: dict[Place, list[int]] = defaultdict(list)
    for index, own in enumerate(found):
        loose[own.place] += [] if own.place.clip else [index]
    for own_loose in filter(None, loose.values()):
        files, hashes = zip(*((found[n].file, found[n].hash) for n in own_loose), strict=True)
        for run in videos_among(list(files), list(hashes)):
            for index in run:
                sittings[own_loose[index]] = own_loose[run[0]]
    return sittings


def clip_names(photos: list[Photo]) -> dict[int, str]:
    """Each sitting's clip, spelt one way."""
    clips = {photo.sitting: photo.clip for photo in photos[::-1] if photo.clip}
    return {sitting: spelling(without_ending(clip)) for sitting, clip in clips.items()}


def shared_clips(people: dict[str, list[Photo]], share: float, stream: Stream) -> dict[str, bool]:
    """Whether each clip that several people have is held out.

    A room's light would mislead if one person were learnt in it and another tested in it.
    """
    sizes: list[dict[str, float]] = []
    for photos in (own for own in people.values() if not own[0].side):
        names = clip_names(photos)
        sizes.append(dict(Counter(names.get(p.sitting, f"/{p.sitting}") for p in photos)))
    shared = [name for name, n in Counter(name for own in sizes for name in own).items() if n > 1]
    held = clips_to_hold_out(sizes, shared, share, stream)
    return {name: name in held for name in shared}


def split(photos: list[Photo], common: dict[str, bool], share: float, stream: Stream) -> Folder:
    if photos[0].side:
        train, test = ([photo for photo in photos if photo.side == side] for side in SIDES)
        return Folder(train, test, "given")
    sizes, names = Counter(photo.sitting for photo in photos), clip_names(photos)
    decided = {sitting: common[name] for sitting, name in names.items() if name in common}
    held = {sitting for sitting, is_held in decided.items() if is_held}
    order = np.array(list(sizes))[stream.rng().permutation(len(sizes))].tolist()
    free = [sitting for sitting in order if sitting not in decided]
    count, wanted = sum(sizes[sitting] for sitting in held), max(1, round(share * len(photos)))
    for sitting in free if free or held else order:
        if count < wanted and len(held) + 1 < len(sizes):
            held.add(sitting)
            count += sizes[sitting]
    held = set() if len(held) == len(sizes) else held
    return Folder(
        [photo for photo in photos if photo.sitting not in held],
        [photo for photo in photos if photo.sitting in held],
        "by clip" if names else "by photo",
    )
