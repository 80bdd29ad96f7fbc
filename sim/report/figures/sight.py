"""What the infant sees at each age."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from sim.report.figures.style import CaptionedFigure
from sim.results.stored import StoredResults
from sim.settings.units import MONTH

MOST_ROWS = 6


def what_is_seen(results: StoredResults) -> Iterator[CaptionedFigure]:
    rows: dict[bytes, tuple[str, dict]] = {}
    for _, run in results.labelled(results.runs).drop_duplicates("variant").iterrows():
        if "sights" in (pictures := results.pictures(run)):
            rows.setdefault(pictures["sight_ages"].tobytes(), (run["variant"], pictures))
    if not rows:
        return
    shown = list(rows.values())[:MOST_ROWS]
    figure = Figure((9.6, 1.75 * len(shown)), layout="constrained")
    parts = figure.subfigures(len(shown), 1, squeeze=False).flat
    for part, (variant, pictures) in zip(parts, shown, strict=True):
        labels = [
            f"{day / MONTH:.1f} months\n{acuity:.2g} c/deg, {distance:.2f} m"
            for day, acuity, distance in pictures["sight_ages"].T
        ]
        axes = part.subplots(1, len(labels) + 1)
        for panel, frame, label in zip(axes, pictures["sights"], [*labels, "clear"], strict=True):
            panel.imshow(frame, interpolation="bicubic")
            panel.set(xticks=[], yticks=[], frame_on=False)
            panel.set_xlabel(label, size=7.5)
        axes[0].set_ylabel(variant * (len(shown) > 1), size=8)
    caption = "One frame as the infant sees it, with each age's acuity and typical distance."
    yield CaptionedFigure("sight", caption, figure)
