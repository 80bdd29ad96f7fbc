"""Mirror a tree of photos and videos as a tree of crops, and account for what is skipped."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from tqdm.auto import tqdm

from sim.errors import UserError, listing
from sim.faces.photos.images import SKIPPED, BrokenPicture, NotAPicture, files_under, open_picture
from sim.faces.photos.library import sides_of
from sim.files import write_text
from sim.prepare.detector import Detector, Face, aligned, model_file
from sim.prepare.following import choose, follow
from sim.settings.units import as_text

VIDEOS = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".mts", ".3gp"}
PHOTO_SIDES = (640, 256, 1600)
VIDEO_SIDES = (384, 768)


@dataclass
class Tally:
    crops: int = 0
    skipped: list[tuple[str, str, str]] = field(default_factory=list)  # file, frame and why


class Preparer:
    def __init__(self, detector: Detector, size: int, every: int) -> None:
        self.detector, self.size, self.every = detector, size, every

    def file(self, path: Path, target: Path) -> Iterator[tuple[str, str]]:
        """Write a file's crops. Yields each frame's number, and why it was skipped if it was."""
        try:
            if path.suffix.lower() in VIDEOS:
                yield from self.video(path, target)
            else:
                picture = cv2.cvtColor(np.asarray(open_picture(path)), cv2.COLOR_RGB2BGR)
                face = choose(self.detector.faces(picture, PHOTO_SIDES))
                yield "", self.write(picture, face, target.with_name(f"{target.name}.png"))
        except NotAPicture:
            yield "", "it is not a photo or a video"
        except BrokenPicture as error:
            yield "", str(error)

    def video(self, path: Path, target: Path) -> Iterator[tuple[str, str]]:
        # Two passes, because who the person is shows only once the whole clip has been seen.
        rate, promised = properties(path)
        wanted = range(0, 2**31, self.every)
        found = {n: self.detector.faces(frame, VIDEO_SIDES) for n, frame in frames(path, wanted)}
        if not found:
            raise BrokenPicture("it cannot be read as a video")
        chosen = follow(found, longest_gap=max(round(rate), self.every))
        for number, frame in frames(path, chosen):
            yield str(number), self.write(frame, chosen[number], target / f"frame_{number:06d}.png")
        if (last := max(found)) + self.every + rate < promised:
            yield f"{last + 1} on", "the video is damaged from there"

    def write(self, picture: np.ndarray, face: Face | str, target: Path) -> str:
        if isinstance(face, str):
            return face
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(cv2.imencode(".png", aligned(picture, face, self.size))[1].tobytes())
        return ""


def properties(path: Path) -> tuple[float, float]:
    """A video's frames a second, and the number of frames that it says it has."""
    video = cv2.VideoCapture(str(path.resolve()))
    return video.get(cv2.CAP_PROP_FPS), video.get(cv2.CAP_PROP_FRAME_COUNT)


def frames(path: Path, wanted: Container[int]) -> Iterator[tuple[int, np.ndarray]]:
    video, number = cv2.VideoCapture(str(path.resolve())), 0
    while video.grab():
        if number in wanted and (frame := video.retrieve()[1]) is not None:
            yield number, frame
        number += 1


def plan(source: Path) -> dict[Path, tuple[str, Path]]:
    """Each file's person, and its place under OUT. A lone file or a flat folder is one person."""
    files = list(files_under(source))
    if all(source in (file, file.parent) for file in files):
        person = source.resolve().stem
        return {file: (person, Path(person, file.name)) for file in files}
    depth = 0 if "" in sides_of(source)[0] else 1
    places = {file: file.relative_to(source) for file in files}
    return {f: ("".join(place.parts[:-1][depth : depth + 1]), place) for f, place in places.items()}


def prepare_folders(source: Path, out: Path, model: Path | None, size: int, every: int) -> str:
    """Returns what was written and what was skipped, for each person."""
    if not source.exists() or not (places := plan(source)):
        raise UserError(f"{source}: there are no photos or videos here.")
    if out.exists() and (out.is_file() or any(files_under(out))):
        raise UserError(f"{out}: this is not empty. Name a new folder, so that nothing is lost.")
    preparer = Preparer(Detector(model_file(model)), size, every)
    people: dict[str, Tally] = defaultdict(Tally)
    for file, (person, place) in tqdm(places.items(), unit="file", leave=False, disable=None):
        tally = people[person or "(nobody)"]
        outcomes = (
            preparer.file(file, out / place) if person else [("", "it is in no person's folder")]
        )
        for frame, why in outcomes:
            tally.crops += not why
            tally.skipped += [(place.as_posix(), frame, why)] if why else []
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["person", "file", "frame", "reason"])
    writer.writerows(map(as_text, (p, *row)) for p, own in people.items() for row in own.skipped)
    out.mkdir(parents=True, exist_ok=True)
    write_text(out / SKIPPED, text.getvalue())
    return "\n".join([*account(people), f"{out / SKIPPED} lists everything that was skipped."])


def account(people: dict[str, Tally]) -> Iterator[str]:
    for person, tally in people.items():
        yield f"{person}: {tally.crops:,} written, {len(tally.skipped):,} skipped"
        for reason, count in Counter(why for *_, why in tally.skipped).items():
            files = dict.fromkeys(
                Path(file).name for file, _, why in tally.skipped if why == reason
            )
            yield f"  {count:,} because {reason}: {listing(files)}"
