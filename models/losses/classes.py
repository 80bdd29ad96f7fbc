"""The two losses that classify each frame as a person."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from models.losses.base import Batch, Loss

# Where faces cannot be told apart, as behind a cataract, ArcFace's margin costs least if all
# classes shrink to one point and all frames to its opposite. Nothing is ever learnt from there.
COLLAPSING = -0.5  # the mean cosine between frames and their own classes


class Softmax(Loss):
    name, imprints = "softmax", False

    def build(self, dimensions: int) -> None:
        self.not_state.add("scores")

    def __call__(self, batch: Batch) -> Tensor:
        self.scores = batch.embeddings @ batch.centres.T
        return focal_loss(self.scores, batch.people, self.brain_settings.embedder.focus)

    def new_centres(self, random: Tensor) -> Tensor:
        return 0.01 * random  # as torchvision starts a linear layer

    def mistakes(self, batch: Batch) -> Tensor:
        return (self.scores.argmax(dim=1) != batch.people).sum()

    def describe(self) -> str:
        return "the softmax loss"


class ArcFace(Loss):
    name = "arcface"

    def build(self, dimensions: int) -> None:
        self.not_state.add("scores")
        self.own_cosine = torch.zeros(())  # in the last update
        self.centred = False  # whether classes are kept around 0, so that they cannot collapse

    def __call__(self, batch: Batch) -> Tensor:
        settings, (embeddings, people, centres) = self.brain_settings.embedder, batch
        self.scores = cosines(
            embeddings, centres - centres.mean(dim=0) if self.centred else centres
        )
        self.own_cosine = self.scores.detach().gather(1, people[:, None]).mean()
        logits = arcface_logits(self.scores, people, settings.scale, settings.margin)
        return focal_loss(logits, people, settings.focus)

    def mistakes(self, batch: Batch) -> Tensor:
        return (self.scores.argmax(dim=1) != batch.people).sum()

    def end_night(self) -> None:
        self.centred |= bool(self.own_cosine < COLLAPSING)

    def describe(self) -> str:
        settings = self.brain_settings.embedder
        return f"the ArcFace loss (scale {settings.scale:g}, margin {settings.margin:g})"


def cosines(embeddings: Tensor, centres: Tensor) -> Tensor:
    return functional.normalize(embeddings) @ functional.normalize(centres).T


def arcface_logits(cosine: Tensor, people: Tensor, scale: float, margin: float) -> Tensor:
    """Cosines [frames, people] with the angular margin of Deng et al. (2019), in radians."""
    # The angle's gradient is infinite where the cosine is 1 or -1.
    own = cosine.gather(1, people[:, None]).clamp(-1 + 1e-6, 1 - 1e-6)
    angle = own.acos() + margin
    # Past a half turn the cosine would rise again, and reward a worse embedding.
    handicapped = torch.where(angle <= math.pi, angle.cos(), own - margin * math.sin(margin))
    return scale * cosine.scatter(1, people[:, None], handicapped)


def focal_loss(logits: Tensor, people: Tensor, focus: float = 0) -> Tensor:
    """The mean cross-entropy. A `focus` above 0 gives easy frames less weight."""
    losses = functional.cross_entropy(logits, people, reduction="none")
    if focus:
        losses = losses * (1 - torch.exp(-losses)).clamp(min=1e-8) ** focus
    return losses.mean()
