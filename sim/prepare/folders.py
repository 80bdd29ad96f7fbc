"""Turn photos and videos that are sorted by person into a tree of crops."""

from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np
from tqdm.auto import tqdm

from sim.errors import UserError
from sim.faces.photos.images import (
    UNSORTED,
    VIDEOS,
    BrokenPicture,
    NotAPicture,
    open_picture,
)
from sim.faces.photos.places import find_photos, grouping_in
from sim.prepare.account import Skip, Tally, account, damage_in
from sim.prepare.detector import aligned
from sim.prepare.following import NO_FACE, choose, doubts
from sim.prepare.job import Job, move
from sim.prepare.likeness import SAME_LATER, difference
from sim.prepare.tracks import Track, read_png, write_png

PHOTO_SIDES = (640, 256, 1600)
NOBODY = "(nobody)"

Plan = dict[Path, tuple[str, Path]]  # each file's person, and its place under OUT


def plan(source: Path, files: list[Path], layout: str | None) -> tuple[Plan, list[str]]:
    """With notes. With no layout the tree is kept, and one file or flat folder is one person."""
    if not files:
        raise UserError(f"{source}: there are no photos or videos here.")
    if source.is_file() or (not layout and all(file.parent == source for file in files)):
        person = source.stem if source.is_file() else source.resolve().name
        return {file: (person, Path(person, file.name)) for file in files}, []
    paths = {file: file.relative_to(source) for file in files}
    places = {file: own for file, own in find_photos(source, layout)[0].items() if file in paths}
    found = {file: (NOBODY, path) for file, path in paths.items()}
    if not layout:
        found |= {file: (place.person, paths[file]) for file, place in places.items()}
        why = grouping_in(places, [])
        note = f"Note: the top folders may not be people, as {why}. If so, use --layout."
        return found, [note] * bool(why)
    folders = {f: Path(own.side, own.person, own.clip) for f, own in places.items()}
    if odd := [f for f, folder in folders.items() if any(p[0] == "." for p in folder.parts)]:
        raise UserError(f"{odd[0]}: the name of a person or a clip cannot start with a dot.")
    names = Counter(str(folder / file.name).casefold() for file, folder in folders.items())
    for file, folder in folders.items():
        is_taken = names[str(folder / file.name).casefold()] > 1
        name = "_".join(paths[file].parts) if is_taken else file.name
        found[file] = places[file].person, folder / name
    return found, []


def prepare_folders(job: Job, layout: str | None) -> str:
    """Returns what was written and what was skipped, for each person."""
    places, notes = plan(job.source, job.files, layout)
    people: dict[str, Tally] = defaultdict(Tally)
    with job.claimed({file: place.as_posix() for file, (_, place) in places.items()}):
        bar = tqdm(places.items(), unit="file", leave=False, disable=None)
        for file, (person, place) in bar:
            tally, why = people[person], ""
            try:
                if person == NOBODY:
                    why = "it does not fit the layout" if layout else "it is in no person's folder"
                elif file.suffix.lower() in VIDEOS:
                    video(job, file, place, tally, bar)
                else:
                    why = photo(job, file, job.out / place.with_name(f"{place.name}.png"))
                    tally.crops += not why
            except NotAPicture:
                why = "it is not a photo or a video"
            except BrokenPicture as error:
                why = str(error)
            tally.skipped += [Skip(job.name_of(file), why)] * bool(why)
        lines = [*account(people, job.out), *notes]
    if (job.out / UNSORTED).exists():
        lines.append(
            f"{job.out / UNSORTED} has the tracks that were skipped. Move any that show the right "
            "person to the folder of their video."
        )
    return "\n".join(lines)


def photo(job: Job, file: Path, target: Path) -> str:
    """Returns why it was skipped, if it was."""
    if not target.exists():
        picture = cv2.cvtColor(np.asarray(open_picture(file)), cv2.COLOR_RGB2BGR)
        if isinstance(face := choose(job.detector.faces(picture, PHOTO_SIDES)), str):
            return face
        target.parent.mkdir(parents=True, exist_ok=True)
        write_png(target, aligned(picture, face, job.size))
    return ""


def video(job: Job, file: Path, place: Path, tally: Tally, bar: tqdm) -> None:
    tracker, name = job.tracked(file, bar), job.name_of(file)

    def are_alike(*tracks: Track) -> bool:
        return difference(*(read_png(tracker.best_head(track)) for track in tracks)) < SAME_LATER

    for track, why in zip(tracker.tracks, doubts(tracker.tracks, are_alike), strict=True):
        move(tracker.folder / track.name, job.out / (UNSORTED if why else "") / place / track.name)
        tally.crops += 0 if why else track.frames
        tally.skipped += [Skip(name, why, track.name, track.frames)] * bool(why)
    for first, last, count in tracker.progress.faceless:
        tally.skipped.append(
            Skip(name, NO_FACE, f"{first} to {last}" if count > 1 else str(first), count)
        )
    tally.skipped += damage_in(name, tracker.progress.at)
