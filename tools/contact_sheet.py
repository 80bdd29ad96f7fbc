"""Draw a sheet of rendered people: python tools/contact_sheet.py docs/faces.jpg

Each row starts with one person in six encounters, and goes on with six other people.
"""

import sys

import numpy as np
from PIL import Image

from sim.faces.casting import stranger
from sim.faces.rendered.head import HeadBuilder
from sim.faces.rendered.source import scenes
from sim.faces.track import TEST_VIEW
from sim.settings.features import ANCESTRIES
from sim.streams import Stream

ROWS, EACH = 6, 6


def photos(stream: Stream, count: int) -> np.ndarray:
    return scenes(
        HeadBuilder(stranger(stream, list(ANCESTRIES))), 96, stream, TEST_VIEW, [1] * count
    )


def sheet() -> np.ndarray:
    rows = []
    for row in range(ROWS):
        first = photos(Stream(("sheet", row, 0)), EACH)
        others = [photos(Stream(("sheet", row, 1 + column)), 1) for column in range(EACH)]
        rows.append(np.hstack([*first, np.full((96, 12, 3), 255, np.uint8), *np.vstack(others)]))
    return np.vstack(rows)


if __name__ == "__main__":
    Image.fromarray(sheet()).save(sys.argv[1], quality=90)
