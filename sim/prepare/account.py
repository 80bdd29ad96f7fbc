"""Account for what was written and what was skipped."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sim.errors import listing
from sim.faces.photos.images import SKIPPED
from sim.files import write_text
from sim.prepare.video import Position
from sim.settings.units import as_text


class Skip(NamedTuple):
    file: str
    reason: str
    frames: str = ""  # of a video
    amount: int = 1


@dataclass
class Tally:
    crops: int = 0
    skipped: list[Skip] = field(default_factory=list)


def damage_in(file: str, at: Position) -> list[Skip]:
    reason = f"the video is damaged from second {at.damage or 0:,.0f}"
    return [] if at.damage is None else [Skip(file, reason)]


def write_csv(file: Path, rows: Iterable[Iterable[object]]) -> None:
    """With the mark by which Excel knows UTF-8."""
    csv.writer(text := io.StringIO()).writerows([as_text(str(c)) for c in row] for row in rows)
    write_text(file, "\ufeff" + text.getvalue())


def account(tallies: dict[str, Tally], out: Path) -> Iterator[str]:
    rows = [
        (name, s.file, s.frames, s.reason) for name, own in tallies.items() for s in own.skipped
    ]
    write_csv(out / SKIPPED, [("person", "file", "frame", "reason"), *rows])
    for name, tally in tallies.items():
        reasons = Counter[str]()
        for skip in tally.skipped:
            reasons[skip.reason] += skip.amount
        yield f"{name}: {tally.crops:,} written, {reasons.total():,} skipped"
        for reason, count in reasons.items():
            files = dict.fromkeys(Path(s.file).name for s in tally.skipped if s.reason == reason)
            yield f"  {count:,} because {reason}: {listing(files)}"
    yield f"{out / SKIPPED} lists everything that was skipped."
