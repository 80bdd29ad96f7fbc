"""Figures about the people: how well each is known, their ties, and their replay."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage

from sim.report.figures.style import COLOURS, GREY, MOST_PANELS, CaptionedFigure, panels
from sim.results.stored import StoredResults
from sim.settings.units import MONTH

MOST_NAMED = 40
MARKS = {"leaves": "X", "arrives": "o", "returns": "o"}
MARKS |= dict.fromkeys(("changes look", "changes", "changes back"), "D")


def of_run(results: StoredResults, table: pd.DataFrame, run: pd.Series) -> pd.DataFrame:
    table = results.labelled(table)
    return table[(table["variant"] == run["variant"]) & (table["repeat"] == run["repeat"])]


def cell_edges(results: StoredResults, tests: np.ndarray) -> np.ndarray:
    """Where each test's cell starts and ends. It is centred on the test, and stays near it."""
    reach = results.layout.reach(results.runs["days"].max())
    gaps = np.diff(tests, prepend=-np.inf, append=np.inf) / 2
    starts, ends = tests - gaps[:-1].clip(max=reach), tests + gaps[1:].clip(max=reach)
    return np.maximum.accumulate(np.column_stack([starts, ends]).ravel())


def people_by_age(results: StoredResults) -> Iterator[CaptionedFigure]:
    for probe, about in results.about["probes"].items():
        rows = results.measure(probe, by_person=True)
        if about["type"] != "recognition" or not len(rows):
            continue
        rows, tested = results.layout.along_x(rows), set(rows["person"])
        people = [name for name in results.people["person"].unique() if name in tested]
        variants = list(rows.groupby("variant", sort=False))[:MOST_PANELS]
        height = 1.2 + 0.22 * min(len(people), MOST_NAMED)
        figure, axes = panels(len(variants), 3.3, height, sharex=True, sharey=True)
        events = results.labelled(results.events)
        for panel, (variant, own) in zip(axes, variants, strict=True):
            grid = own.pivot_table("value", "person", "x").reindex(people)
            xs, ys = (
                cell_edges(results, grid.columns.to_numpy(float)),
                np.arange(len(people) + 1) - 0.5,
            )
            painted = np.full((len(people), len(xs) - 1), np.nan)
            painted[:, ::2] = grid  # with a blank between each two tests, which may have no width
            cells = panel.pcolormesh(xs, ys, painted, vmin=0, vmax=1, cmap="viridis")
            for _, event in events[events["variant"] == variant].iterrows():
                if event["person"] in people and event["change"] in MARKS:
                    place = event["day"] / MONTH, people.index(event["person"])
                    panel.plot(*place, MARKS[event["change"]], c="w", mec="k", ms=9)
            panel.set(title=variant, xlabel=results.layout.x_label, ylim=(ys[-1], ys[0]))
        axes[0].set_xlim(left=results.layout.first_x)
        if len(people) <= MOST_NAMED:
            axes[0].set_yticks(range(len(people)), people)
        figure.colorbar(cells, ax=axes, label="Proportion correct")
        marks = " A cross marks a departure, a dot an arrival and a diamond a change of look."
        marks *= bool(events["person"].isin(people).any())
        caption = f"Each person at each test since they were met, from the probe '{probe}'.{marks}"
        yield CaptionedFigure(f"{probe} by person", caption, figure)


def ties_among(results: StoredResults, run: pd.Series, people: list[str]) -> nx.Graph:
    ties = of_run(results, results.ties, run)[["person", "other", "strength"]].to_numpy()
    graph, among = nx.empty_graph(people), set(people)
    graph.add_weighted_edges_from(tie for tie in ties if {*tie[:2]} <= among)
    return graph


def around_infant(graph: nx.Graph) -> dict[str, np.ndarray]:
    """Places on a circle, in an order that keeps tied people near each other."""
    turns = np.linspace(0, 2 * np.pi, len(graph), endpoint=False)
    places = np.column_stack([np.cos(turns), np.sin(turns)])
    return dict(zip(nx.dfs_preorder_nodes(graph), places, strict=True))


def network(results: StoredResults) -> Iterator[CaptionedFigure]:
    run = results.labelled(results.runs).iloc[0]
    minutes = of_run(results, results.encounters, run).groupby("person")["face_minutes"].sum()
    shares, pictures = minutes / (minutes.sum() or 1), results.pictures(run)
    portraits = dict(zip(pictures.get("people", ()), pictures.get("portraits", ()), strict=False))
    people = list(of_run(results, results.people, run)["person"])
    if not people:  # as when no track has a name
        return
    shares = shares[shares.index.isin(people)]
    portraits = portraits if len(people) <= MOST_PANELS else {}  # they would cover each other
    graph = ties_among(results, run, people)
    places, ties = around_infant(graph), graph.edges(data="weight")
    figure = Figure((6.4, 6.2), layout="constrained")
    axes = figure.add_subplot(aspect=1, xlim=(-1.3, 1.3), ylim=(-1.33, 1.2))
    axes.axis("off")
    thin = min(1, MOST_NAMED / len(people))
    links = [([places[a], places[b]], thin * (0.6 + 6 * strength)) for a, b, strength in ties]
    spokes = [([np.zeros(2), places[name]], thin / 2 + 14 * own) for name, own in shares.items()]
    for lines, shade in ((links, COLOURS[4]), (spokes, COLOURS[0])):
        ends, widths = [line for line, _ in lines], [width for _, width in lines]
        axes.add_collection(LineCollection(ends, colors=shade, linewidths=widths, zorder=1))
    spots = np.transpose([*places.values()])
    axes.plot(*spots, "o", c="w", mec=GREY, ms=min(24, 400 / len(people)))
    for person in people if len(people) <= MOST_NAMED else ():
        (x, y), share = places[person], shares.get(person, 0)
        if person in portraits:
            picture = OffsetImage(portraits[person], zoom=58 / len(portraits[person]))
            axes.add_artist(AnnotationBbox(picture, (x, y), pad=0, bboxprops={"ec": GREY}))
        words = f"{person}, {share:.0%}" if share >= 0.005 else f"{person}, {share:.1%}"
        under = (0, -33 if person in portraits else -16)
        box = {"fc": "w", "ec": "none", "pad": 1}
        axes.annotate(
            words, (x, y), under, textcoords="offset points", ha="center", va="top", bbox=box
        )
    axes.text(0, 0, "infant", ha="center", va="center", bbox={"boxstyle": "circle", "fc": "w"})
    caption = (
        f"The social network ({run['variant']}, repeat {run['repeat']}). Blue lines and "
        "percentages are shares of face time. Orange lines are ties, wider where stronger."
    )
    yield CaptionedFigure("network", caption, figure)


def replay(results: StoredResults) -> Iterator[CaptionedFigure]:
    runs = (run for _, run in results.labelled(results.runs).iterrows())
    run, pictures = next(
        ((r, p) for r in runs if "replayed" in (p := results.pictures(r))), (None, {})
    )
    if run is None:
        return
    people, size = pictures["replayed_people"], pictures["seen"].shape[2]
    figure = Figure((9.2, 0.5 + 0.68 * len(people)), layout="constrained")
    axes = figure.subplots(1, 2, sharey=True)
    titles = {"seen": "Seen, in the last encounters", "replayed": "Replayed, on the last night"}
    for panel, (kind, title) in zip(axes, titles.items(), strict=True):
        panel.imshow(np.vstack([np.hstack(row) for row in pictures[kind]]), interpolation="bicubic")
        panel.set(title=title, xticks=[], frame_on=False)
        panel.tick_params(length=0)
    axes[0].set_yticks(size * (np.arange(len(people)) + 0.5), people)
    caption = f"Faces seen beside faces replayed ({run['variant']}, repeat {run['repeat']})."
    yield CaptionedFigure("replay", caption, figure)
