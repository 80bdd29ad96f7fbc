"""A loss with no names in it: frames that follow each other belong together, and others do not."""

from pydantic import Field
lazy import torch
lazy from torch import Tensor
lazy from torch.nn import functional

from models.losses.base import Batch, Loss
from models.settings import Settings as Section


class TimeContrastive(Loss):
    """InfoNCE: each frame must pick out its neighbour in time from the rest of the batch."""

    name, in_pairs, imprints = "time_contrastive", True, False

    class Settings(Section):
        temperature: float = Field(0.1, gt=0)
        """What cosines are divided by. A lower one gives the most alike rivals more weight."""

    def __call__(self, batch: Batch) -> Tensor:
        vectors, count = functional.normalize(batch.embeddings), len(batch.embeddings)
        logits = (vectors @ vectors.T / self.settings.temperature).fill_diagonal_(-torch.inf)
        partners = torch.arange(count, device=self.device).roll(count // 2)
        return functional.cross_entropy(logits, partners)

    def describe(self) -> str:
        temperature = self.settings.temperature
        return f"a contrastive loss between neighbouring frames (temperature {temperature:g})"
