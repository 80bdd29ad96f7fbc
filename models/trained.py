"""A trained embedder, read from a file, which only looks."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from models.arrays import Frames, Vectors
from models.hardware import Hardware
from models.networks import BODY, embedder_network
from models.settings import BrainSettings, EmbedderSettings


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
            self.network, _ = embedder_network(settings, size)
        part = self.network[BODY] if body_only else self.network
        # Further weights, such as those of a layer of classes, are not needed.
        if missing := part.load_state_dict(weights, strict=False).missing_keys:
            raise ValueError(f"it has no weights for {settings.backbone}'s {missing[0]}")
        hardware.hold(self.network)

    @classmethod
    def of_run(cls, saved: dict[str, Any], hardware: Hardware) -> "TrainedEmbedder":
        """From the brain.pt that a run leaves."""
        if "embedder_settings" not in saved:
            raise ValueError("it is not a run's brain.pt, so give its `backbone` and `size` too")
        settings = EmbedderSettings.model_validate(saved["embedder_settings"])
        return cls(settings, saved["size"], saved["embedder"], hardware)

    @classmethod
    def of_state_dict(
        cls, saved: dict[str, Any], backbone: str, size: int, hardware: Hardware
    ) -> "TrainedEmbedder":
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


def for_looking(state: dict[str, Any], settings: BrainSettings, size: int) -> dict[str, Any]:
    """What brain.pt keeps of a brain's state: enough to embed and to recognise, and no frame."""
    return {
        "people": state["people"],
        "memory": state["memory"],
        "embedder": state["embedder"]["network"],
        "embedder_settings": settings.embedder.model_dump(),
        "memory_settings": settings.memory.model_dump(),
        "size": size,
    }


def read(file: Path) -> dict[str, Any]:
    try:
        return dict(torch.load(file, map_location="cpu", weights_only=True))
    except Exception:  # torch raises a different kind for each way in which a file can be wrong
        raise ValueError(
            "it is not a file of plain weights. Save them with torch.save(network.state_dict())"
        ) from None
