"""What brain.pt keeps of a brain, and reading that back to look with."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from models.arrays import Frames, Vectors
from models.brain import make_brain
from models.experience import Setup
from models.hardware import Hardware
from models.interface import Brain
from models.memory.recognition import Memory
from models.networks.layers import BODY, embedder_network
from models.networks.whitening import whitened
from models.settings import BrainSettings, EmbedderSettings, MemorySettings, parse_with_parts

# The settings that shape the network. Others may name a user's loss, which looking does not need.
SHAPE = {"backbone", "width", "depth", "dimensions", "grey", "local_contrast", "crop", "whiten"}


class TrainedEmbedder:
    def __init__(
        self,
        settings: EmbedderSettings,
        size: int,
        weights: dict[str, Tensor],
        hardware: Hardware,
        body_only: bool = False,
    ) -> None:
        self.size, self.hardware = size, hardware
        with hardware.seeded(0):
            self.network = whitened(*embedder_network(settings, size), settings.whiten)
        part = self.network[BODY] if body_only else self.network
        # Further weights, such as those of a layer of classes, are not needed.
        if missing := part.load_state_dict(weights, strict=False).missing_keys:
            raise ValueError(f"it has no weights for {settings.backbone}'s {missing[0]}")
        hardware.hold(self.network)

    @classmethod
    def of_state_dict(
        cls, saved: dict[str, Any], backbone: str, size: int, hardware: Hardware
    ) -> TrainedEmbedder:
        """From a backbone's own state dict, also as DataParallel and training scripts save it."""
        weights = saved.get("state_dict", saved)
        weights = {name.replace("module.", ""): value for name, value in weights.items()}
        return cls(EmbedderSettings(backbone=backbone), size, weights, hardware, body_only=True)

    def embed(self, frames: Frames) -> Vectors:
        """Unit-length embeddings. Frames are resized to what the network was trained on."""

        def look(images: Tensor) -> Tensor:
            if images.shape[-1] != self.size:
                images = functional.interpolate(images, self.size, mode="bilinear", antialias=True)
            return self.network(images)

        outputs = self.hardware.run(look, self.hardware.tensor(frames), self.size)
        return functional.normalize(outputs).cpu().numpy()


class TrainedComposedBrain(TrainedEmbedder):
    """The built-in brain's embedder with its memory."""

    def __init__(self, saved: dict[str, Any], hardware: Hardware) -> None:
        settings = EmbedderSettings.model_validate({"whiten": 0} | saved["embedder_settings"])
        super().__init__(settings, saved["size"], saved["embedder"], hardware)
        memory = Memory(MemorySettings.model_validate(saved["memory_settings"]))
        memory.load_state_dict(saved["memory"])
        self.people: list[str] = saved["people"]
        self.distances = memory.index(range(len(self.people))).distances
        self.threshold, self.body = memory.threshold, self.network[BODY]


def open_brain(saved: dict[str, Any], hardware: Hardware) -> TrainedComposedBrain | Brain:
    """From what `for_looking` gave. Raises ValueError if it needs a plug-in that is not loaded."""
    if "embedder_settings" in saved:
        return TrainedComposedBrain(saved, hardware)
    if "brain_settings" not in saved:
        raise ValueError("it is not a run's brain.pt, so give its `backbone` and `size` too")
    settings = parse_with_parts(BrainSettings, ("brain",), saved["brain_settings"])
    brain = make_brain(settings, Setup(saved["size"], 0, saved["weights_seed"], hardware))
    brain.load_state_dict(saved["state"])
    return brain


def for_looking(state: dict[str, Any], settings: BrainSettings, setup: Setup) -> dict[str, Any]:
    """Enough of a brain's state to embed and to recognise, and no frame."""
    if settings.type:
        own = {
            key: value
            for key, value in state["own"].items()
            if value[0] == "stateful" or not holds_frames(value, setup.size)
        }
        used = settings.model_dump(include={"type", "labels", "memory", "grouping", settings.type})
        found = {"brain_settings": used, "state": state | {"own": own}}
        return found | {"size": setup.size, "weights_seed": setup.weights_seed}
    # Format 1 had the embedder at the top of a checkpoint, with one network and no whitening.
    embedder = state["own"]["embedder"][1] if "own" in state else state["embedder"]
    shape = settings.in_use().embedder.model_dump(include=SHAPE)
    return {
        "people": state["people"],
        "memory": state["memory"],
        "embedder": embedder["network"],
        "embedder_settings": shape if "learning" in embedder else shape | {"whiten": 0},
        "memory_settings": settings.memory.model_dump(),
        "size": setup.size,
    }


def holds_frames(state: Any, size: int) -> bool:
    """Whether any tensor in it has the shape of images, or holds their pixel values in rows."""
    if isinstance(state, Tensor):
        is_flat = state.numel() and state.shape[-1:] == (3 * size * size,)
        is_pixels = is_flat and ((255.0 * state + 0.01) % 1 < 0.02).all() and state.double().std()
        return bool(is_pixels) or state.shape[-3:] in ((size, size, 3), (3, size, size))
    parts = state.values() if isinstance(state, dict) else state
    return isinstance(state, dict | list | tuple) and any(holds_frames(own, size) for own in parts)


def read(file: Path) -> dict[str, Any]:
    try:
        return dict(torch.load(file, map_location="cpu", weights_only=True))
    except Exception:  # torch raises a different kind for each way in which a file can be wrong
        raise ValueError(
            "it is not a file of plain weights. Save them with torch.save(network.state_dict())"
        ) from None
