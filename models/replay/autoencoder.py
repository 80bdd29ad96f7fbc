"""The network that turns a frame into a short code, and a code back into a frame."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.arrays import Vectors
from models.experience import Night, whole_updates
from models.hardware import Hardware, as_frames, as_images, check_finite, load_optimiser, pick
from models.networks.augment import augment
from models.replay.codecs import autoencoder_networks
from models.settings import AutoencoderSettings


class Autoencoder:
    def __init__(self, settings: AutoencoderSettings, size: int, seed: int, hardware: Hardware):
        # The linear network is too small to gain by bfloat16, whose rounding would blur its codes.
        hardware = hardware if settings.code == "flat" else replace(hardware, bfloat16=False)
        self.settings, self.hardware = settings, hardware
        with hardware.seeded(seed):
            self.network = autoencoder_networks(settings, size)
        self.layout = hardware.hold(self.network, huge_kernels=settings.code == "flat")
        self.encoder, self.decoder = self.network
        self.optimiser = torch.optim.Adam(self.network.parameters(), betas=(0.9, 0.99), fused=True)
        self.updates, self.owed = 0, 0.0

    def centred(self, images: Tensor) -> Tensor:
        return (images - 0.5).contiguous(memory_format=self.layout)

    def encode(self, frames: Tensor) -> Vectors:
        codes = self.hardware.run(lambda images: self.encoder(self.centred(images)), frames)
        return codes.cpu().numpy()

    def decode(self, codes: Vectors) -> Tensor:
        with torch.no_grad(), self.hardware.autocast():
            parts = self.hardware.tensor(codes).split(128)
            return torch.cat([as_frames(self.decoder(part).float() + 0.5) for part in parts])

    def learn(self, frames: Tensor, night: Night, rng: np.random.Generator) -> None:
        """One night's updates, on real frames only: copies of its own copies would decay."""
        settings = self.settings
        # Stored codes lose their meaning if the decoder keeps moving, so it settles with use.
        plasticity = 1 / (1 + (self.updates / settings.settle) ** 2) if settings.settle else 1
        batch = min(settings.batch, len(frames)) if settings.epochs else settings.batch
        usual = settings.epochs * math.ceil(len(frames) / batch) or settings.updates

        due = usual * plasticity * (1 if settings.epochs else night.share)
        updates, self.owed = whole_updates(self.owed + night.effort * due)
        self.optimiser.param_groups[0]["lr"] = settings.learning_rate * plasticity
        total = torch.zeros((), device=self.hardware.device)
        self.network.train()
        for _ in range(updates):
            images = as_images(pick(frames, rng.integers(len(frames), size=batch)))
            if settings.augment:
                images = augment(images, rng, self.hardware)
            images = self.centred(images)
            with self.hardware.autocast():
                copies = self.network(images)
            loss = functional.mse_loss(copies.float(), images)
            loss.backward()
            self.optimiser.step()
            self.optimiser.zero_grad()
            self.updates += 1
            total += loss.detach()
        self.network.eval()
        check_finite(total, "autoencoder")

    def state_dict(self) -> dict[str, Any]:
        return {
            "network": self.network.state_dict(),
            "optimiser": self.optimiser.state_dict(),
            "updates": self.updates,
            "owed": self.owed,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        load_optimiser(self.optimiser, state["optimiser"])
        self.updates, self.owed = state["updates"], state["owed"]
