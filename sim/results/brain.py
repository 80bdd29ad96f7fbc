"""A run's saved brain, for a user's own images."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from PIL import Image
from pydantic import ValidationError
from scipy.spatial.distance import pdist, squareform
from torch import Tensor, nn
from torch.nn import functional

from models.experience import Setup
from models.hardware import Hardware
from models.memory.recognition import is_within
from models.networks.layers import named_layers
from models.trained import for_looking, open_brain, read
from sim.errors import UserError, suggest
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
from sim.results.runs import CHECKPOINT, RESULT, place_of
from sim.scenario.loading import read_study
from sim.settings.units import as_text
from sim.world.sight import CLEAR, Sight, sight_at

Picture = str | Path | Image.Image | np.ndarray
Pictures = Picture | Iterable[Picture]

AT_ONCE = 512


class TrainedBrain:
    """It takes a file, a folder, a Pillow image or a uint8 array, or a list of them.

    Faces should be aligned crops, as `prepare` makes them. With `vision="present"` they are seen
    with the sight of the brain's age, from `distance` metres, and otherwise with clear sight.
    """

    def __init__(self, file: Path, saved: dict[str, Any], precision: str) -> None:
        """It runs in the precision that it was trained in, where this processor has that."""
        hardware = Hardware.find("cpu", "float32" if precision == "float32" else None)
        try:
            self.brain = open_brain(saved, hardware)
        except ValidationError as error:
            raise UserError(
                f"{file}: {error.errors()[0]['msg'].removeprefix('Value error, ')}."
            ) from None
        except ValueError as error:
            raise UserError(f"{file}: {error}") from None
        self.size, self.people = saved["size"], self.brain.people
        self.sight = Sight(*saved["sight"]) if "sight" in saved else None
        networks = (own for own in vars(self.brain).values() if isinstance(own, nn.Module))
        network = getattr(self.brain, "body", next(networks, None))
        self.modules = {} if network is None else named_layers(network)

    @property
    def layers(self) -> list[str]:
        """The network's steps, from the image to the embedding."""
        return [*self.modules, "embedding"]

    def embed(
        self,
        images: Pictures,
        layer: str = "embedding",
        vision: str = "clear",
        distance: float = 0.5,
    ) -> pd.DataFrame:
        """A unit-length row for each image."""
        if layer not in self.layers:
            raise UserError(f"There is no layer '{layer}'. {suggest(layer, self.layers)}")
        sight, named = self.sight_for(vision), pictures_in(images)
        frames = ((name, np.asarray(central_square(picture, self.size))) for name, picture in named)
        names, parts = [], []
        while batch := list(islice(frames, AT_ONCE)):
            names += [name for name, _ in batch]
            parts.append(self.at_layer(layer, sight.see(np.array([f for _, f in batch]), distance)))
        if not names:
            raise UserError("There are no pictures in what was given.")
        index = [as_text(name) or number for number, name in enumerate(names)]
        return pd.DataFrame(np.vstack(parts), pd.Index(index, name="image"))

    def sight_for(self, vision: str) -> Sight:
        if vision not in ("clear", "present"):
            raise UserError(f"`vision` is 'clear' or 'present', and not {vision!r}.")
        if not (sight := CLEAR if vision == "clear" else self.sight):
            raise UserError("This brain was saved without the sight of its age.")
        return sight

    def at_layer(self, layer: str, frames: np.ndarray) -> np.ndarray:
        if layer == "embedding":
            return self.brain.embed(frames)
        outputs: list[Tensor] = []  # copies, as the next step may work in place
        hook = self.modules[layer].register_forward_hook(
            lambda *step: outputs.append(step[2].flatten(1).to(torch.float32, copy=True))
        )
        with hook:
            self.brain.embed(frames)
        if sum(map(len, outputs)) != len(frames):
            raise UserError(f"The network does not use '{layer}' just once for each image.")
        return functional.normalize(torch.cat(outputs)).numpy()

    def distances(self, images: Pictures, **how: Any) -> pd.DataFrame:
        """The Euclidean distance between each two images' rows of `embed`, from 0 to 2."""
        embeddings = self.embed(images, **how)
        names = embeddings.index
        return pd.DataFrame(squareform(pdist(embeddings)), names, names.rename(None))

    def recognise(
        self, images: Pictures, vision: str = "clear", distance: float = 0.5
    ) -> pd.DataFrame:
        """The nearest `person` in memory, their `distance`, and whether the face is `familiar`."""
        if not self.people:
            raise UserError("This infant knows nobody.")
        embeddings = self.embed(images, vision=vision, distance=distance)
        distances = self.brain.distances(embeddings.to_numpy())
        nearest = distances.min(axis=1)
        answers = {
            "person": np.array(self.people)[distances.argmin(axis=1)],
            "distance": nearest,
            "familiar": is_within(nearest, self.brain.threshold),
        }
        return pd.DataFrame(answers, embeddings.index)


def saved_brain(file: Path, precision: str) -> TrainedBrain:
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
    setup = Setup(scenario.faces.size, 0, scenario.stream(repeat, "weights").at("brain").seed, None)
    day = saved["life"].get("world", saved["life"])["day"]
    brain = for_looking(saved["life"]["brain"], scenario.brain, setup)
    brain["sight"] = sight_at(scenario, day, day - 1)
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
