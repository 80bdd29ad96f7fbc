"""Decode many pictures once, into one memory-mapped file in the user's own cache."""

import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import imagehash
import numpy as np
from filelock import FileLock
from PIL import Image, ImageOps
from platformdirs import user_cache_path

from models.arrays import Frames
from models.fingerprints import digest, fingerprints
from sim.errors import UserError
from sim.faces.photos.images import BrokenPicture, NotAPicture, open_picture
from sim.files import checksum, discard, replacing, write_text

VERSION = 2  # raise it whenever the same file would decode to a different face
AT_ONCE = 512
MOST_NAMED = 20
HASH_SIDE = 16
HASH_BITS = HASH_SIDE**2

Crop = Callable[[Image.Image, int], Image.Image]


class Decoded(NamedTuple):
    frames: Frames  # one for each file, in order
    prints: list[int | None]  # of each frame's pixels; None where the file is not a picture
    hashes: list[str]  # perceptual, if they were asked for


def cache_folder(kind: str) -> Path:
    folder = Path(os.environ.get("FIRSTFACES_CACHE") or user_cache_path("firstfaces")) / kind
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # faces are often confidential
    return folder


def stamp(path: Path) -> str:
    try:
        status = path.stat()
        # Windows gives the time of creation in place of that of the last change.
        changed = checksum(path) if os.name == "nt" else status.st_ctime_ns
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None
    return f"{path}|{status.st_size}|{status.st_mtime_ns}|{changed}"


def decode(name: object, paths: list[Path], size: int, crop: Crop, hashed: bool = False) -> Decoded:
    """The faces in `paths`. Only files that changed since `name` was last decoded are read."""
    folder = cache_folder("faces") / digest([VERSION, name, size, crop.__name__, hashed])
    folder.mkdir(exist_ok=True)
    stamps = [stamp(path) for path in paths]
    index = folder / f"{digest(stamps)}.json"
    with FileLock(folder / "lock"):
        if not (found := read(index, size)):
            rebuild(index, dict(zip(stamps, paths, strict=True)), size, crop, hashed)
            found = read(index, size)
        # Windows keeps a file for as long as any process has it mapped, so this is tried each time.
        own = ("lock", index.name, index.with_suffix(".raw").name)
        discard(*(file for file in folder.iterdir() if file.name not in own))
    assert found
    return found[1]


def read(index: Path, size: int) -> tuple[list[str], Decoded] | None:
    """Each file's stamp, and the faces. None if they are missing or damaged."""
    try:
        saved, raw = json.loads(index.read_bytes()), index.with_suffix(".raw")
        prints, hashes = saved["prints"], saved["hashes"]
        if saved["checksum"] != digest([prints, hashes, checksum(raw)]):
            return None
        frames = np.memmap(raw, np.uint8, "r").reshape(-1, size, size, 3)
    except OSError, ValueError, TypeError, KeyError:
        return None
    return list(prints), Decoded(np.asarray(frames), list(prints.values()), hashes)


def rebuild(index: Path, paths: dict[str, Path], size: int, crop: Crop, hashed: bool) -> None:
    outdated = (read(file, size) for file in index.parent.glob("*.json"))
    stamps, old = next(filter(None, outdated), ([], None))
    rows = {mark: row for row, mark in enumerate(stamps)}
    prints: dict[str, int | None] = {}
    hashes, broken = [], []

    def face(mark: str) -> tuple[Frames, int | None, str]:
        if old and mark in rows:
            return old.frames[rows[mark]], old.prints[rows[mark]], old.hashes[rows[mark]]
        try:
            frame = np.asarray(crop(picture := open_picture(paths[mark]), size))
            return frame, fingerprints(frame[None])[0], hash_of(picture, crop) if hashed else ""
        except BrokenPicture as error:
            broken.append(f"{paths[mark]}: {error}.")
        except NotAPicture:
            pass
        return np.zeros((size, size, 3), np.uint8), None, ""

    marks = list(paths)
    with replacing(index.with_suffix(".raw")) as file, ThreadPoolExecutor(workers()) as pool:
        for start in range(0, len(marks), AT_ONCE):
            some = marks[start : start + AT_ONCE]
            for mark, (frame, own, perceptual) in zip(some, pool.map(face, some), strict=True):
                file.write(frame.tobytes())
                prints[mark] = own
                hashes.append(perceptual)
        if broken:
            heading = f"{len(broken):,} of the photos cannot be read. Mend them or move them away."
            raise UserError("\n".join([heading, *sorted(broken)[:MOST_NAMED]]))
    whole = digest([prints, hashes, checksum(index.with_suffix(".raw"))])
    write_text(index, json.dumps({"prints": prints, "hashes": hashes, "checksum": whole}))


def hash_of(picture: Image.Image, crop: Crop) -> str:
    """That of the face and that of its mirror image, the same at any `faces.size`."""
    face = crop(picture.convert("L"), 4 * HASH_SIDE)
    hashes = (imagehash.phash(own, HASH_SIDE).hash for own in (face, ImageOps.mirror(face)))
    return np.packbits([*hashes]).tobytes().hex()


def workers() -> int:
    return min(8, os.cpu_count() or 1)
