"""Follow the faces in a video, and write each continuous track to a folder of its own."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from sim.files import patiently, write_text
from sim.prepare.detector import Face, aligned
from sim.prepare.likeness import SAME, difference, head_of
from sim.prepare.video import Position, Sampling, sampled_frames

LONGEST_GAP = 0.5  # seconds for which a face may be lost
FARTHEST = 1.5  # heights by which it may move meanwhile
SAVE_EVERY = 5.0  # seconds


@dataclass
class Track:
    number: int
    onset: float
    offset: float = 0
    last: int = 0  # the number of its last frame
    place: tuple[float, float, float] = (0, 0, 0)  # x, y and height in that frame
    frames: int = 0
    prominence: float = 0  # this and the next two are sums over its frames
    size: float = 0
    frontal: int = 0
    score: float = 0  # the best

    @property
    def name(self) -> str:
        return f"track_{self.number:04d}"


@dataclass
class Progress:
    """All that is needed to carry on with a video."""

    at: Position = field(default_factory=Position)
    sampled: int = -1  # the number of the last frame that was looked at
    tracks: list[Track] = field(default_factory=list)
    open: list[int] = field(default_factory=list)  # the numbers of those that may go on
    faceless: list[list[int]] = field(default_factory=list)  # runs: first, last and count
    is_done: bool = False

    @classmethod
    def read(cls, file: Path) -> Progress:
        if not file.exists():
            return cls()
        saved = json.loads(file.read_bytes())
        tracks = [Track(**track) for track in saved["tracks"]]
        return cls(**saved | {"at": Position(**saved["at"]), "tracks": tracks})


class Tracker:
    """Each track's crops go to a folder in `folder`, and its best and last heads lie beside it."""

    def __init__(self, folder: Path, size: int) -> None:
        self.folder, self.size = folder, size
        self.file = folder / "progress.json"
        self.progress = progress = Progress.read(self.file)
        self.tracks = progress.tracks
        # The last head of each track that may still go on.
        self.heads = {n: read_png(self.last_head(self.tracks[n - 1])) for n in progress.open}

    def follow(
        self,
        video: Path,
        sampling: Sampling,
        find_faces: Callable[[np.ndarray], list[Face]],
        tell: Callable[[float], object],
    ) -> Progress:
        progress, saved = self.progress, time.monotonic()
        if progress.is_done:
            return progress
        self.folder.mkdir(parents=True, exist_ok=True)
        for picture in sampled_frames(video, sampling, progress.at):
            self.see(picture, find_faces(picture))
            if time.monotonic() - saved > SAVE_EVERY and progress.at.stamp is not None:
                self.save()
                tell(progress.at.time)
                saved = time.monotonic()
        self.extend_to(progress.at.length)
        progress.is_done = True
        self.save()
        return progress

    def extend_to(self, now: float) -> None:
        """A face is in view until the next frame that is looked at."""
        for track in (self.tracks[number - 1] for number in self.heads):
            if track.last == self.progress.sampled:
                track.offset = now

    def see(self, picture: np.ndarray, faces: list[Face]) -> None:
        progress, now = self.progress, self.progress.at
        self.extend_to(now.time)
        since = now.time - LONGEST_GAP
        self.heads = {
            n: head for n, head in self.heads.items() if self.tracks[n - 1].offset >= since
        }
        heads = [head_of(picture, face) for face in faces]
        for face, head, track in zip(faces, heads, self.match(faces, heads), strict=True):
            if not track:
                self.tracks.append(track := Track(len(self.tracks) + 1, now.time))
                (self.folder / track.name).mkdir(exist_ok=True)
            crop = aligned(picture, face, self.size)
            write_png(self.folder / track.name / f"frame_{now.number:06d}.png", crop)
            if face.score > track.score:
                write_png(self.best_head(track), head)
            self.heads[track.number] = head
            track.place = face.centre.real, face.centre.imag, face.height
            track.last, track.offset, track.frames = now.number, now.time, track.frames + 1
            track.prominence += face.prominence
            track.size += face.height / min(picture.shape[:2])
            track.frontal += face.is_frontal
            track.score = max(track.score, face.score)
        if not faces:
            if not progress.faceless or progress.faceless[-1][1] != progress.sampled:
                progress.faceless.append([now.number, now.number, 0])
            progress.faceless[-1][1:] = now.number, progress.faceless[-1][2] + 1
        progress.sampled = now.number

    def match(self, faces: list[Face], heads: list[np.ndarray]) -> list[Track | None]:
        """A face goes on with a track only if it is both near it and looks like it."""
        pairs = sorted(
            (difference(head, heads[index]), index, number)
            for index, face in enumerate(faces)
            for number, head in self.heads.items()
            if is_near(face, self.tracks[number - 1])
        )
        taken: dict[int, int] = {}
        for apart, index, number in pairs:
            if apart < SAME and index not in taken and number not in taken.values():
                taken[index] = number
        return [self.tracks[taken[n] - 1] if n in taken else None for n in range(len(faces))]

    def best_head(self, track: Track) -> Path:
        return self.folder / f"{track.name}-best.png"

    def last_head(self, track: Track) -> Path:
        return self.folder / f"{track.name}-{track.last}.png"

    def save(self) -> None:
        for number, head in self.heads.items():
            write_png(self.last_head(self.tracks[number - 1]), head)
        self.progress.open = list(self.heads)
        write_text(self.file, json.dumps(asdict(self.progress)))


def is_near(face: Face, track: Track) -> bool:
    x, y, height = track.place
    return (
        abs(face.centre - complex(x, y)) < FARTHEST * height and 2 / 3 < face.height / height < 1.5
    )


def write_png(file: Path, picture: np.ndarray) -> None:
    """Whole or not at all, if the command is killed."""
    draft = file.with_name(f".{file.name}.draft")
    draft.write_bytes(cv2.imencode(".png", picture)[1].tobytes())
    patiently(partial(draft.replace, file))


def read_png(file: Path) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR))
