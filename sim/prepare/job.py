"""One use of `prepare`: its options, and the hidden folder that lets it carry on."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from tqdm.auto import tqdm

from models.fingerprints import digest
from sim.errors import UserError
from sim.faces.photos.images import files_under
from sim.files import checksum, discard, locked, patiently, write_text
from sim.prepare import SEARCH
from sim.prepare.detector import Detector, model_file
from sim.prepare.tracks import Tracker
from sim.prepare.video import Sampling


@dataclass(frozen=True)
class Job:
    source: Path
    out: Path
    model: Path | None
    size: int
    sampling: Sampling
    search: int  # the longer side to which a video's frames are shrunk, to look for faces

    @property
    def work(self) -> Path:
        return self.out / ".prepare"

    @cached_property
    def detector(self) -> Detector:
        return Detector(model_file(self.model))

    @cached_property
    def files(self) -> list[Path]:
        """OUT may lie within SOURCE."""
        files, out = files_under(self.source) if self.source.exists() else (), self.out.resolve()
        is_within = self.source.resolve() in out.parents
        return [file for file in files if not (is_within and out in file.resolve().parents)]

    def name_of(self, file: Path) -> str:
        return file.name if file == self.source else file.relative_to(self.source).as_posix()

    @contextmanager
    def claimed(self, plan: dict[Path, str]) -> Iterator[None]:
        """Hold OUT, if it is new or was left unfinished by this same plan of where files go."""
        files = [(self.name_of(f), f.stat().st_size, own) for f, own in plan.items()]
        options = self.size, self.sampling, self.search, checksum(self.detector.model)
        mark = self.work / digest([files, *options])
        if self.work.exists() and any(self.work.glob("[!.]*")) and not mark.exists():
            raise UserError(
                f"{self.out}: this was begun with other files or options. Give those to carry on, "
                "or name a new folder."
            )
        if not mark.exists() and self.out.exists() and any(files_under(self.out)):
            raise UserError(
                f"{self.out}: this is not empty. Name a new folder, so that nothing is lost."
            )
        self.work.mkdir(parents=True, exist_ok=True)
        with locked(self.out):
            write_text(mark, "")
            yield
            finished = self.work.with_name(".prepared")  # so that a kill leaves no half of it
            patiently(partial(self.work.rename, finished))
            shutil.rmtree(finished, ignore_errors=True)
        discard(self.out / ".lock")

    def tracked(self, video: Path, bar: tqdm) -> Tracker:
        """Raises BrokenPicture if none of it can be read."""
        tracker = Tracker(self.work / digest(self.name_of(video)), self.size)

        def tell(seconds: float) -> None:
            bar.set_postfix_str(f"{video.name}, minute {seconds / 60:.0f}")

        find_faces = partial(self.detector.faces, sides=(self.search, SEARCH))
        tracker.follow(video, self.sampling, find_faces, tell)
        return tracker


def move(folder: Path, target: Path) -> None:
    """A command that was stopped may have moved it already."""
    if folder.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        patiently(partial(folder.rename, target))
