"""Find near copies among photos by their perceptual hashes: edits, and frames of one video."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from models.fingerprints import digest
from sim.faces.photos.cache import HASH_BITS, cache_folder
from sim.files import is_whole_archive, replacing

# Bits that differ. Brightening, shrinking or saving again changes up to 24. Among 1,020 photos of
# 102 people in one studio, no two people came within 32.
NEAR = 24
NEIGHBOURS, FEWEST_FRAMES = 48, 5  # numbered photos that change less than this are a video
AT_ONCE = 2**24  # comparisons


def signs(hashes: list[str]) -> np.ndarray:
    """[photos, 2, bits] of -1 and 1: each photo's hash, and that of its mirror image."""
    bits = np.unpackbits(np.frombuffer(bytes.fromhex("".join(hashes)), np.uint8))
    return 2 * bits.reshape(-1, 2, HASH_BITS).astype(np.int8) - 1


def videos_among(files: list[Path], hashes: list[str]) -> list[list[int]]:
    """The runs of numbered files, in their order, in which one is mostly much like the next."""
    series = defaultdict(list)
    for index, file in enumerate(files):
        series[file.parent, re.sub(r"\d+(?=\D*$)", "#", file.name)].append(index)
    own = signs(hashes)[:, 0]
    return [
        run
        for run in series.values()
        if len(run) >= FEWEST_FRAMES
        and np.median((own[run[1:]] != own[run[:-1]]).sum(axis=1)) <= NEIGHBOURS
    ]


def near_copies(hashes: list[str], sittings: list[int]) -> np.ndarray:
    """[pairs, 2]: a photo, and another sitting that has a near copy of it."""
    file = cache_folder("copies") / f"{digest([NEAR, hashes, sittings])}.npz"
    with FileLock(file.with_suffix(".lock")):
        with suppress(OSError):
            if is_whole_archive(file):
                with np.load(file) as saved:
                    return saved["pairs"]
        pairs = search(signs(hashes).astype(np.float32), np.array(sittings))
        with replacing(file) as draft:
            np.savez(draft, pairs=pairs)
    return pairs


def search(bits: np.ndarray, sittings: np.ndarray) -> np.ndarray:
    found, step, count = [], max(1, AT_ONCE // len(bits)), int(sittings.max()) + 1
    plain = np.ascontiguousarray(bits[:, 0])
    for start in range(0, len(bits), step):
        agreement = bits[start : start + step].reshape(-1, HASH_BITS) @ plain[start:].T
        rows, columns = np.nonzero(agreement >= HASH_BITS - 2 * NEAR)
        pairs = start + np.array([rows // 2, columns])
        pairs = pairs[:, sittings[pairs[0]] != sittings[pairs[1]]]
        found.append(np.unique(pairs * count + sittings[pairs[::-1]]))
    return np.stack(np.divmod(np.unique(np.hstack(found)), count), axis=1)
