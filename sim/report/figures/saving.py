"""Turn figures into files."""

import io
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from sim.files import replacing
from sim.report.figures.style import SETTINGS, CaptionedFigure


def as_image(figure: Figure, kind: str) -> bytes:
    with mpl.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it would repeat for every letter
        figure.savefig(image := io.BytesIO(), format=kind)
        figure.set_layout_engine("none")  # laying it out once is enough, and is half the cost
    return image.getvalue()


def save_figures(
    drawn: Iterable[CaptionedFigure], folder: Path
) -> list[tuple[Path, str, float, bytes]]:
    """Save each as PNG and PDF. Returns their PNG files, captions, inches across and PNGs."""
    folder.mkdir(parents=True, exist_ok=True)
    stems, saved = set(), []
    for name, caption, figure in drawn:
        stem = re.sub(r"\W+", "_", name.lower())[:60]
        while stem in stems:
            stem += "_"
        stems.add(stem)
        images = {kind: as_image(figure, kind) for kind in ("png", "pdf")}
        for kind, image in images.items():
            with replacing(folder / f"{stem}.{kind}") as file:
                file.write(image)
        saved.append((folder / f"{stem}.png", caption, figure.get_figwidth(), images["png"]))
    return saved
