"""What all figures share."""

import math
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442"]
MARKERS = "os^Dv<>"
GREY = "#666666"
MOST_PANELS = 12

SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in somebody's name is a dollar
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
}

Legend = dict[str, Artist]


class CaptionedFigure(NamedTuple):
    name: str
    caption: str
    figure: Figure


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def add_legend(figure: Figure | SubFigure, legend: Legend) -> None:
    figure.legend(list(legend.values()), list(legend), loc="outside right upper")


def on_two_lines(label: str) -> str:
    """An axis's label, with its unit underneath."""
    return label.replace(" (", "\n(")


def panels(
    count: int, width: float = 3.4, height: float = 3.0, **shared: Any
) -> tuple[Figure, list[Axes]]:
    """A figure with so many panels, three to a row, and room for a legend on the right."""
    columns = min(count, 3)
    rows = math.ceil(count / columns)
    width += 1.2 * (count == 1)
    figure = Figure((width * columns + 1.4, height * rows + 0.3), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for panel in axes:
        panel.tick_params(labelbottom=True)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]
