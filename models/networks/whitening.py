"""Shrink the directions in which one person's embeddings vary, such as those of pose and light."""

import torch
from torch import Tensor, nn
from torch.nn import functional

SPAN = 12  # samples; older ones fade, as the network that embedded them changes
SHRINKAGE = 0.3  # added to each variance, as a share of their mean
LEAST_FREEDOM = 16  # a sample with fewer repeats of a person than this says too little


class Whitening(nn.Module):
    """It keeps the leading axes of the covariance within people, and changes nothing at first."""

    axes: Tensor  # [numbers, directions]
    variances: Tensor  # along each axis, the largest last
    total: Tensor  # the variance in all directions
    samples: Tensor

    def __init__(self, numbers: int, directions: int) -> None:
        super().__init__()
        directions = min(directions, numbers)
        shapes = {
            "axes": (numbers, directions),
            "variances": (directions,),
            "total": (),
            "samples": (),
        }
        for name, shape in shapes.items():
            self.register_buffer(name, torch.zeros(shape))

    def forward(self, embeddings: Tensor) -> Tensor:
        with torch.autocast(embeddings.device.type, enabled=False):
            padded = self.variances + SHRINKAGE * self.total / len(self.axes) + 1e-12
            removed = 1 - (padded[0] / padded).sqrt()
            embeddings = embeddings.float()
            return embeddings - (embeddings @ self.axes * removed) @ self.axes.T

    def learn(self, embeddings: Tensor, groups: Tensor) -> None:
        """From samples [samples, frames, numbers] of embeddings that it has not whitened.

        Those of one group show one person. A GPU is waited for once, however many there are.
        """
        self.cpu()
        for own, people in zip(embeddings.cpu(), groups.cpu(), strict=True):
            self.add_sample(functional.normalize(own), people)
        self.to(embeddings.device)

    def add_sample(self, embeddings: Tensor, groups: Tensor) -> None:
        if (freedom := len(groups) - len(groups.unique())) < LEAST_FREEDOM:
            return
        together = functional.normalize((groups[:, None] == groups).float(), p=1)
        share = 1 / min(SPAN, float(self.samples.add_(1)))
        new = (embeddings - together @ embeddings) * (share / freedom) ** 0.5
        old = (self.axes * ((1 - share) * self.variances).sqrt()).T
        rows, kept = torch.cat([new, old]), len(self.variances)
        # The rows' small Gram matrix has the eigenvalues of their large covariance.
        variances, vectors = torch.linalg.eigh((rows @ rows.T).double())
        self.variances.copy_(variances[-kept:].clamp(min=0))
        self.axes.copy_(functional.normalize(rows.T @ vectors[:, -kept:].float(), dim=0))
        self.total.mul_(1 - share).add_(float(new.square().sum()))


def whitened(network: nn.Sequential, numbers: int, directions: int) -> nn.Sequential:
    """The same layers, followed by whitening if there are any directions."""
    return nn.Sequential(*network, Whitening(numbers, directions)) if directions else network
