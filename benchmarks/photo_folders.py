"""How reading a folder of photos grows with their number, the first time and from the cache.

python benchmarks/photo_folders.py
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import cost_of, show
from PIL import Image

READ = (
    "import sys; from pathlib import Path; from sim.faces.photos.library import read_library; "
    "from sim.settings.faces import Faces; read_library(Path(sys.argv[1]), Faces(), 0)"
)
EACH = 1000


def add_person(folder: Path, rng: np.random.Generator) -> None:
    folder.mkdir(parents=True)
    for number, coarse in enumerate(rng.integers(256, size=(EACH, 12, 12, 3), dtype=np.uint8)):
        Image.fromarray(coarse).resize((112, 112)).save(folder / f"{number}.jpg")


def main() -> None:
    rng, made = np.random.default_rng(0), 0
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "photos")
        for count in (10_000, 100_000):
            for person in range(made, made := count // EACH):
                add_person(root / str(person), rng)
            os.environ["FIRSTFACES_CACHE"] = str(Path(scratch, f"cache-{count}"))
            for occasion in ("first time", "cached"):
                cost = cost_of(sys.executable, "-c", READ, root)
                show(f"{count:,} photos, {occasion}", cost.seconds, "s")
                show("  peak memory", cost.gigabytes, "GB")


if __name__ == "__main__":
    main()
