"""The brain of Abudarham and Yovel's model, composed of its parts. It learns in sleep."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from torch import Tensor

from models.arrays import Frames, Vectors
from models.experience import Night, Setup, Track
from models.interface import Brain, Generators
from models.learning import Learning, Naive
from models.networks.embedder import Embedder
from models.networks.sampler import Day
from models.registry import find
from models.replay.generative import Replay
from models.settings import BrainSettings

WORDS = {"compact": "compact convolutional", "muon": "Muon", "adamw": "AdamW", "sgd": "SGD"}


class ComposedBrain(Brain):
    """Who is who (`labels`), what is kept (`learning`), a `loss`, and a recognition memory."""

    def make_learning(self) -> Learning:
        return find("learning", self.brain_settings.learning)(self.brain_settings, self.setup)

    def build(self) -> None:
        self.embedder = Embedder(self.brain_settings, self.setup, self.learning)

    def train(self, tracks: list[Track], day: Day, night: Night, rng: Generators) -> None:
        """The learning rule. Memory has met the day's faces before it, and stores them after it."""
        learning, embedder, frozen = self.learning, self.embedder, night.frozen
        if "autoencoder" not in frozen:
            learning.learn(day.frames, night, rng.keeping)
        if "memory" not in frozen:
            learning.keep(day.frames, rng.keeping)
        if "embedder" not in frozen:
            embedder.plasticity, embedder.early_frozen = night.plasticity, "early_layers" in frozen
            sampler = self.identities.sampler(day, embedder, rng.sampling)
            if "memory" in frozen:
                sampler.include_unkept_day()
            sampler.replay = night.replay if sampler.is_kept.any() else None
            effort = embedder.effort(night, sampler.epoch)
            if effort.updates:
                with embedder.among(sampler.narrow(math.prod(effort))):
                    embedder.learn(sampler, effort, rng.varying, night.checkpoint)

    def embed(self, frames: Frames) -> Vectors:
        return self.embedder.embed(frames)

    def embed_tensor(self, frames: Tensor) -> Vectors:
        return self.embedder.embed(frames)

    def at_birth(self) -> Callable[[Frames], Vectors]:
        settings, setup = self.brain_settings, self.setup
        return Embedder(settings, setup, Naive(settings, setup)).embed

    def imagine(self, person: int, count: int, rng: np.random.Generator) -> Frames | None:
        past = self.identities.past
        if not isinstance(self.learning, Replay) or person not in past.knows():
            return None
        return past.recall(np.full(count, person), rng).cpu().numpy()

    @property
    def can_reconstruct(self) -> bool:
        return isinstance(self.learning, Replay)

    def reconstruct(self, frames: Frames) -> Frames:
        assert isinstance(self.learning, Replay)
        autoencoder = self.learning.autoencoder
        return (
            autoencoder.decode(autoencoder.encode(self.setup.hardware.tensor(frames))).cpu().numpy()
        )

    def describe(self) -> str:
        own = self.brain_settings.embedder
        network, optimiser = (WORDS.get(name, name) for name in (own.backbone, own.optimiser))
        if own.epochs:
            effort = f"In each sleep it had {own.epochs} epochs"
        elif own.updates is None:
            effort = f"In sleep it had {own.updates_per_hour:g} updates for each hour of face time,"
        else:
            effort = f"Each day's sleep gave it {own.updates} updates"
        averaged = (
            f" Faces were embedded by a running mean of its weights over {own.average} updates."
        )
        whitened = f" The {own.whiten} main directions of variation within a person were whitened."
        averaged, whitened = averaged * (own.average > 1), whitened * bool(own.whiten)
        return (
            f"A {network} network learnt from scratch with {self.embedder.loss.describe()}. "
            f"{effort} in batches of {own.batch} ({optimiser}, learning rate "
            f"{own.learning_rate:g}). "
            f"It learnt from the day's frames and {self.learning.describe()}.{averaged}{whitened}"
        )

    def facts(self) -> dict[str, Any]:
        replay = self.learning if isinstance(self.learning, Replay) else None
        return {
            "updates": self.embedder.updates,
            "classes_centred": getattr(self.embedder.loss, "centred", False),
            "autoencoder_updates": replay.autoencoder.updates if replay else 0,
        } | super().facts()


def make_brain(settings: BrainSettings, setup: Setup) -> Brain:
    with setup.hardware.seeded(setup.weights_seed):
        if settings.type:
            return find("brain", settings.type)(settings, setup)
        return ComposedBrain(settings.in_use(), setup)
