"""The identity reference: a well-fed network that the probes of views and features compare with."""

from pathlib import Path

from sim.errors import UserError
from sim.files import checksum
from sim.results.runs import BRAIN, runs_with
from sim.scenario.expansion import Study
from sim.scenario.loading import load
from sim.scenario.schema import Reference, Scenario
lazy from models.hardware import Hardware
lazy from models.interface import Brain
lazy from models.trained import TrainedEmbedder, open_brain, read


def reference_of(scenario: Scenario) -> Reference | None:
    """A scenario's reference, to be trained in the precision that the scenario asks for."""
    if not (reference := scenario.reference) or not scenario.precision:
        return reference
    return reference.model_copy(update={"set": [f"precision={scenario.precision}", *reference.set]})


def study_of(reference: Reference) -> Study:
    study = load(str(reference.scenario), [*reference.set, "repeats=1"])
    if len(study.variants) > 1 or study.base.reference:
        raise UserError(
            f"{reference.scenario}: a reference is one run, with no arms, sweep or reference."
        )
    return study


def weights_in(path: Path) -> Path:
    """The file itself, or the brain.pt of a study's only run."""
    firsts = (folder / BRAIN for folder in runs_with(BRAIN, path) if folder.name == "repeat-0")
    found = list(firsts) if path.is_dir() else [path]
    if len(found) != 1:
        raise UserError(
            f"{path}: {len(found)} arms have finished here. Name one brain.pt in its runs folder."
        )
    return found[0]


def weights_fingerprint(reference: Reference, path: Path) -> str:
    open_reference(reference, path, Hardware.find("cpu"))
    return checksum(weights_in(path))


def open_reference(reference: Reference, path: Path, hardware: Hardware) -> TrainedEmbedder | Brain:
    file = weights_in(path)
    try:
        saved = read(file)
        if (backbone := reference.backbone) and (size := reference.size):
            return TrainedEmbedder.of_state_dict(saved, backbone, size, hardware)
        return open_brain(saved, hardware)
    except (ValueError, RuntimeError, AttributeError) as error:
        cause = " ".join(str(error).split())[:400].rstrip(".")
        raise UserError(f"{file}: this cannot be the reference: {cause}.") from None
