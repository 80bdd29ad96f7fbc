"""Turn a head camera's dated recordings into tracks, their table, and a page to name them on."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from models.fingerprints import digest
from sim.errors import UserError, listing
from sim.faces.photos.images import VIDEOS, BrokenPicture, entries
from sim.files import write_text
from sim.prepare.account import Skip, Tally, account, damage_in, write_csv
from sim.prepare.job import Job, move
from sim.prepare.likeness import alike_together
from sim.prepare.tracks import Track, read_png
from sim.prepare.video import creation_time
from sim.report.pages.templates import render_page
from sim.settings.faces import TRACKS
from sim.settings.recorded.sightings import NO_FACE
from sim.settings.units import as_text

TABLE, PAGE = "tracks.csv", "name-tracks.html"
HEADER = (
    *("track", "recording", "date", "length (s)", "onset (s)", "offset (s)"),
    *("frames", "size", "frontal", "person"),
)
DATED = re.compile(
    r"(?<!\d)(20\d\d)([-_. /]?)(\d\d)\2(\d\d)"
    r"(?:[-_ T]?(\d\d)[-_.:h]?(\d\d)(?:[-_.:m]?(\d\d))?)?(?!\d)"
)
UNREADABLE = datetime.min


def date_in(text: str) -> datetime | None:
    """The last that it has, with a time of day if one follows."""
    for found in reversed(list(DATED.finditer(text))):
        year, month, day, *clock = (int(part or 0) for part in found.group(1, 3, 4, 5, 6, 7))
        for hour, minute, second in (clock, (0, 0, 0)):
            with suppress(ValueError):
                return datetime(year, month, day, hour, minute, second)
    return None


def dates_of(job: Job, videos: list[Path]) -> tuple[dict[Path, datetime], list[str]]:
    """Each recording's start, in their order, and notes."""
    dates = {file: date_in(f"{job.source.resolve().name}/{job.name_of(file)}") for file in videos}
    by_clock = []
    for file in (file for file in videos if not dates[file]):
        try:
            dates[file] = date_in(creation_time(file))
            by_clock.append(f"{job.name_of(file)} ({dates[file]})")
        except BrokenPicture:
            dates[file] = UNREADABLE  # it is listed among those that are skipped
    if undated := [job.name_of(file) for file, date in dates.items() if not date]:
        raise UserError(
            f"{job.source}: these have no date: {listing(undated)}. Put one in the name of each "
            "file or of its folder, as in 2026-03-31_1015.mp4."
        )
    note = f"Note: these are dated by the camera's clock, which may be wrong: {listing(by_clock)}."
    found = ((file, date) for file, date in dates.items() if date)
    return dict(sorted(found, key=lambda pair: pair[1])), [note] * bool(by_clock)


def prepare_recordings(job: Job) -> str:
    files = job.files
    if not (videos := [file for file in files if file.suffix.lower() in VIDEOS]):
        raise UserError(f"{job.source}: there are no videos here.")
    dates, notes = dates_of(job, videos)
    tally = Tally(0, [Skip(job.name_of(f), "it is not a video") for f in files if f not in dates])
    rows: list[list[Any]] = []
    heads: dict[str, Path] = {}  # each track's best
    with job.claimed({file: str(date) for file, date in dates.items()}):
        bar = tqdm(dates.items(), unit="file", leave=False, disable=None)
        for number, (file, date) in enumerate(bar, 1):
            try:
                tracker, name = job.tracked(file, bar), job.name_of(file)
            except BrokenPicture as error:
                tally.skipped.append(Skip(job.name_of(file), str(error)))
                continue
            recording = [as_text(name), str(date), f"{tracker.progress.at.length:.2f}"]
            for track in tracker.tracks:
                folder = f"{date:%Y-%m-%d}_{number:03d}/{track.name}"
                move(tracker.folder / track.name, job.out / TRACKS / folder)
                rows.append([folder, *recording, *cells_of(track), ""])
                heads[folder] = tracker.best_head(track)
                tally.crops += track.frames
            # The time in which nobody was seen counts too.
            rows += [] if tracker.tracks else [["", *recording, 0, 0, 0, "", "", NO_FACE]]
            tally.skipped += damage_in(name, tracker.progress.at)
        write_csv(job.out / TABLE, [HEADER, *rows])
        write_text(job.out / PAGE, naming_page(job.out, rows, heads))
        lines = [*account({"everybody": tally}, job.out), *notes]
    days = listing(dict.fromkeys(date.date() for date in dates.values() if date != UNREADABLE))
    return "\n".join(
        [
            f"Found {len(heads):,} tracks, in recordings of these days: {days}.",
            *lines,
            f"Name the tracks on {job.out / PAGE}, and save the table over {job.out / TABLE}.",
            "A scenario then lives them with:",
            f"  schedule: {{file: {job.out / TABLE}, birth: YYYY-MM-DD}}",
            f"  faces: {{photos: {job.out}}}",
        ]
    )


def cells_of(track: Track) -> list[Any]:
    shares = (f"{total / track.frames:.2f}" for total in (track.size, track.frontal))
    return [f"{track.onset:.2f}", f"{track.offset:.2f}", track.frames, *shares]


def naming_page(out: Path, rows: list[list[Any]], heads: dict[str, Path]) -> str:
    row_of, tracks, cards = {row[0]: n for n, row in enumerate(rows)}, list(heads), []
    for track in (tracks[n] for n in alike_together(map(read_png, heads.values()))):
        frames = [f"{TRACKS}/{track}/{file.name}" for file in entries(out / TRACKS / track)]
        shown = dict.fromkeys(frames[place] for place in (0, len(frames) // 2, -1))
        cards.append({"row": row_of[track], "frames": list(shown)})
    facts = {"header": HEADER, "rows": rows, "cards": cards, "noFace": NO_FACE, "file": TABLE}
    return render_page(
        "naming.html", about={"title": "Name the tracks"}, facts=facts | {"key": digest(rows)}
    )
