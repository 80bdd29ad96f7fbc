"""Read Labeled Faces in the Wild (Huang et al., 2007) in the forms that users have it."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import networkx as nx
import numpy as np
from PIL import Image

from models.arrays import Frames
from models.fingerprints import digest
from sim.errors import UserError, listing
from sim.faces.photos.align import to_template
from sim.faces.photos.cache import decode
from sim.faces.photos.images import central_square
from sim.files import read_text

# Where scikit-learn and the original archives put the people's folders.
PLACES = (
    *("", "lfw_funneled", "lfw-deepfunneled", "lfw", "lfw2"),
    *("lfw_home/lfw_funneled", "lfw_home/lfw"),
)
WHOLE = (250, 250)
# The mean landmarks of such a photo. They are all centred alike, so one crop serves.
LANDMARKS = np.array([104.5 + 112.9j, 144.3 + 112.2j, 125.2 + 137j, 107.9 + 157.1j, 142.6 + 156.7j])
FOLDS = 10
LONGEST_LINE = 10_000
HEADER = re.compile(r"\b(name1?|label|(is_?)?same)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Pairs:
    frames: Frames
    people: list[str]  # who each frame shows
    pairs: np.ndarray  # [pairs, 2], into frames
    same: np.ndarray
    folds: np.ndarray
    fingerprint: str


def face_of(picture: Image.Image, size: int) -> Image.Image:
    if picture.size != WHOLE:
        return central_square(picture, size)
    gain, shift = to_template(LANDMARKS)
    corner, side = complex(-shift / abs(gain)), float(1 / abs(gain))
    box = (corner.real, corner.imag, corner.real + side, corner.imag + side)
    return picture.resize((size, size), Image.Resampling.LANCZOS, box)


def read_lfw(path: Path, pairs_file: Path | None, size: int) -> Pairs:
    if not path.is_dir():
        raise UserError(f"{path}: there is no such folder. docs/photos.md says how to get LFW.")
    nearby = [folder / "pairs.txt" for folder in (path, path / "lfw_home", path.parent)]
    pairs_file = pairs_file or next(filter(Path.is_file, nearby), None)
    if pairs_file is None:
        raise UserError(f"{path}: there is no pairs.txt in or beside it. Name one with `pairs`.")
    listed, folds = read_pairs(pairs_file)
    names = sorted({name for *pair, _ in listed for name in pair})
    root = next((path / p for p in PLACES if (path / p / names[0]).parent.is_dir()), path)
    files = [locate(root / name) for name in names]
    if missing := [name for name, file in zip(names, files, strict=True) if not file.exists()]:
        raise UserError(
            f"{root}: {len(missing):,} of the {len(names):,} photos in {pairs_file.name} "
            f"are not here: {listing(missing)}."
        )
    frames, prints, _ = decode([root, pairs_file], files, size, face_of)
    if None in prints:
        raise UserError(f"{files[prints.index(None)]}: this is not a picture.")
    row = {name: index for index, name in enumerate(names)}
    pairs = np.array([(row[a], row[b]) for a, b, _ in listed])
    same = np.array([is_same for *_, is_same in listed])
    if min(same.sum(), (~same).sum()) < 2:
        raise UserError(f"{pairs_file}: it needs at least 2 same and 2 different pairs.")
    # The official file is folds of same and different pairs. Any other is dealt out in turn.
    dealt = np.where(same, same.cumsum(), (~same).cumsum()) % FOLDS
    fold = np.arange(len(same)) * folds // len(same) if folds > 1 else dealt
    people = people_in(names, pairs, same)
    return Pairs(frames, people, pairs, same, fold, digest([prints, listed, folds]))


def people_in(files: list[str], pairs: np.ndarray, same: np.ndarray) -> list[str]:
    """Whom each file shows, by its folder or its name, whichever agrees with the list's labels.

    Failing both, the files that same pairs link are one person, named after the first of them.
    """
    paths = list(map(PurePosixPath, files))
    for people in ([p.parent.name for p in paths], [re.sub(r"_\d+$", "", p.stem) for p in paths]):
        first, second = np.array(people)[pairs.T]
        if np.array_equal(first == second, same):
            return people
    linked = nx.empty_graph(len(files))
    linked.add_edges_from(pairs[same].tolist())
    firsts = {row: min(person) for person in nx.connected_components(linked) for row in person}
    return [files[firsts[row]] for row in range(len(files))]


def locate(file: Path) -> Path:
    """Aligned copies of LFW are often saved as PNG."""
    return file if file.exists() else file.with_suffix(".png")


def read_pairs(file: Path) -> tuple[list[tuple[str, str, bool]], int]:
    """Each pair's two files and whether they show one person, and the number of folds if given."""
    listed: list[tuple[str, str, bool]] = []
    folds, promised = 0, 0
    for number, line in enumerate(read_text(file, 50_000_000).splitlines(), 1):
        ways = ways_to_split(line)
        pair = next(filter(None, map(pair_in, ways)), None)
        counts = next((own for own in ways if len(own) <= 2 and "".join(own).isdecimal()), [])
        if pair:
            listed.append(pair)
        elif counts and not listed:
            folds = int(counts[0]) if len(counts) == 2 else 1
            promised = 2 * folds * int(counts[-1])
        elif all(ways) and not (number == 1 and HEADER.search(line)):
            raise UserError(
                f"{file}, line {number}: a pair is `name 1 2`, `name 1 other 2` or "
                f"`path path label` with a label of 1 or 0, and not {line.strip()!r}."
            )
    if not listed or promised not in (0, len(listed)):
        expected = f", and its first line promises {promised:,}" if promised else ""
        raise UserError(f"{file}: it lists {len(listed):,} pairs{expected}.")
    return listed, folds


def ways_to_split(line: str) -> list[list[str]]:
    """The list may have been through a spreadsheet, which also writes 2 as 2.0."""
    rows = (next(csv.reader([line[:LONGEST_LINE]], delimiter=mark), []) for mark in "\t,; ")
    cells = ([cell.strip() for cell in row] for row in (*rows, line.split()))
    return [[as_whole(cell) for cell in row if cell] for row in cells]


def as_whole(cell: str) -> str:
    return f"{float(cell):g}" if re.fullmatch(r"-?\d+(\.0+|\.?\d*[eE]\+0?\d)", cell) else cell


def pair_in(cells: list[str]) -> tuple[str, str, bool] | None:
    match cells:
        case [name, first, second] if (first + second).isdecimal():
            return numbered(name, first), numbered(name, second), True
        case [name, first, other, second] if (first + second).isdecimal():
            return numbered(name, first), numbered(other, second), name == other
        case [first, second, label] if label in ("1", "0", "-1"):
            return inside(first), inside(second), label == "1"
    return None


def numbered(name: str, number: str) -> str:
    return f"{name}/{name}_{int(number):04d}.jpg"


def inside(path: str) -> str:
    """A listed path as person/file, whichever machine it was written on."""
    return "/".join(PurePosixPath(path.replace("\\", "/")).parts[-2:])
