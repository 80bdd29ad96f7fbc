"""A run's last brain, for a user's own images."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from models.hardware import Hardware
from models.memory import Memory, is_within
from models.settings import MemorySettings
from models.trained import TrainedEmbedder, for_looking, read
from sim.errors import UserError
from sim.faces.photos.images import (
    BrokenPicture,
    NotAPicture,
    as_rgb,
    central_square,
    files_under,
    open_picture,
)
from sim.files import is_whole_archive
from sim.results.about import Damaged
from sim.results.checkpoints import read_checkpoint
from sim.results.runs import BRAIN, CHECKPOINT, RESULT, place_of
from sim.scenario.loading import read_study
from sim.settings.units import as_text

Picture = str | Path | Image.Image | np.ndarray
Pictures = Picture | Iterable[Picture]

AT_ONCE = 512


class TrainedBrain:
    """It takes a file, a folder, a Pillow image or a uint8 array, or a list of them.

    Faces should be aligned crops, as `prepare` makes them. They are seen with clear sight.
    """

    def __init__(self, file: Path, saved: dict[str, Any], precision: str) -> None:
        """It runs in the precision that it was trained in, where this processor has that."""
        hardware = Hardware.find("cpu", "float32" if precision == "float32" else None)
        try:
            self.embedder = TrainedEmbedder.of_run(saved, hardware)
        except ValueError as error:
            raise UserError(f"{file}: {error}") from None
        self.people: list[str] = saved["people"]
        self.memory = Memory(MemorySettings.model_validate(saved["memory_settings"]))
        self.memory.load_state_dict(saved["memory"])

    def embed(self, images: Pictures) -> pd.DataFrame:
        """A unit-length row for each image."""
        named, size = pictures_in(images), self.embedder.size
        frames = ((name, np.asarray(central_square(picture, size))) for name, picture in named)
        names, parts = [], []
        while batch := list(islice(frames, AT_ONCE)):
            names += [name for name, _ in batch]
            parts.append(self.embedder.embed(np.array([frame for _, frame in batch])))
        if not names:
            raise UserError("There are no pictures in what was given.")
        index = [as_text(name) or number for number, name in enumerate(names)]
        return pd.DataFrame(np.vstack(parts), pd.Index(index, name="image"))

    def distances(self, images: Pictures) -> pd.DataFrame:
        """The Euclidean distance between each two images' embeddings, from 0 to 2."""
        from scipy.spatial.distance import pdist, squareform

        embeddings = self.embed(images)
        names = embeddings.index
        return pd.DataFrame(squareform(pdist(embeddings)), names, names.rename(None))

    def recognise(self, images: Pictures) -> pd.DataFrame:
        """The nearest `person` in memory, their `distance`, and whether the face is `familiar`."""
        if not self.people:
            raise UserError("This infant knows nobody.")
        embeddings = self.embed(images)
        distances = self.memory.index(range(len(self.people))).distances(embeddings.to_numpy())
        nearest = distances.min(axis=1)
        answers = {
            "person": np.array(self.people)[distances.argmin(axis=1)],
            "distance": nearest,
            "familiar": is_within(nearest, self.memory.threshold),
        }
        return pd.DataFrame(answers, embeddings.index)


def last_brain(folder: Path, precision: str) -> TrainedBrain:
    file = folder / BRAIN
    if not file.exists() or not is_whole_archive(file):
        raise Damaged(
            f"{file}: this file is missing or damaged. To remake it, delete {RESULT} beside it "
            "and run the study again."
        )
    return TrainedBrain(file, read(file), precision)


def brain_at_checkpoint(root: Path, folder: Path, study: str) -> TrainedBrain:
    """A checkpoint has no settings, so they come from the study's scenario.yaml."""
    saved, (number, repeat) = read_checkpoint(folder / CHECKPOINT, study), place_of(folder)
    scenario = read_study(root / "scenario.yaml").variants_in(repeat)[number].scenario
    brain = for_looking(saved["life"]["brain"], scenario.brain.in_use(), scenario.faces.size)
    return TrainedBrain(folder / CHECKPOINT, brain, saved["machines"][-1]["precision"])


def pictures_in(images: Pictures) -> Iterator[tuple[str, Image.Image]]:
    """Each picture, with its file's name if it has one."""
    if isinstance(images, str | Path):
        yield from read_files(Path(images).expanduser())
    elif isinstance(images, Image.Image):
        yield "", as_rgb(images)
    elif isinstance(images, np.ndarray) and images.dtype.kind in "biuf" and images.ndim < 4:
        if images.dtype != np.uint8 or images.ndim < 2 or images.shape[2:] not in ((), (3,), (4,)):
            raise UserError(
                f"An image must be uint8 [height, width, RGB], not {images.dtype} {images.shape}."
            )
        yield "", as_rgb(Image.fromarray(images))
    else:
        for each in images:
            yield from pictures_in(each)


def read_files(path: Path) -> Iterator[tuple[str, Image.Image]]:
    for file in files_under(path):
        try:
            yield str(file), open_picture(file)
        except BrokenPicture as error:
            raise UserError(f"{file}: {error}.") from None
        except NotAPicture:
            if file == path:  # a folder may hold notes too
                raise UserError(f"{file}: this is not a picture.") from None
