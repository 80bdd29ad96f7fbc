"""The identity reference: a well-fed network that the probes of views and features compare with."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from sim.errors import UserError
from sim.scenario.expansion import Study
from sim.scenario.loading import load
from sim.scenario.schema import Reference

if TYPE_CHECKING:
    from models.hardware import Hardware
    from models.trained import TrainedEmbedder


def study_of(reference: Reference) -> Study:
    study = load(str(reference.scenario), [*reference.set, "repeats=1"])
    if len(study.variants) > 1 or study.base.reference:
        raise UserError(
            f"{reference.scenario}: a reference is one run, with no arms, sweep or reference."
        )
    return study


def weights_in(path: Path) -> Path:
    """The file itself, or the brain.pt of a study's only run."""
    found = sorted(path.glob("runs/*/repeat-0/brain.pt")) if path.is_dir() else [path]
    if len(found) != 1:
        raise UserError(
            f"{path}: {len(found)} arms have finished here. Name one brain.pt in its runs folder."
        )
    return found[0]


def weights_fingerprint(reference: Reference, path: Path) -> str:
    from models.hardware import Hardware

    open_reference(reference, path, Hardware.find("cpu"))
    with weights_in(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def open_reference(reference: Reference, path: Path, hardware: "Hardware") -> "TrainedEmbedder":
    from models.trained import TrainedEmbedder, read

    file = weights_in(path)
    try:
        saved = read(file)
        if (backbone := reference.backbone) and (size := reference.size):
            return TrainedEmbedder.of_state_dict(saved, backbone, size, hardware)
        return TrainedEmbedder.of_run(saved, hardware)
    except (ValueError, RuntimeError, AttributeError) as error:
        cause = " ".join(str(error).split())[:400].rstrip(".")
        raise UserError(f"{file}: this cannot be the reference: {cause}.") from None
