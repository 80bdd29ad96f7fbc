"""Muon (Jordan et al., 2024) for convolutions, with AdamW for all other weights.

torch's own takes no kernels, and computes in bfloat16, which many processors lack.
"""

from typing import Any

import torch
from torch import Tensor

KERNEL_RATE = 6  # a kernel's step size, as a multiple of AdamW's
MOMENTUM = 0.9
NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # Jordan's coefficients
ITERATIONS = 4


class Muon(torch.optim.AdamW):
    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for kernel in (w for w in group["params"] if w.ndim == 4 and w.grad is not None):
                if not (state := self.state[kernel]):  # AdamW loads no state without a `step`
                    state |= {"step": torch.zeros(()), "momentum": torch.zeros_like(kernel)}
                state["momentum"].lerp_(kernel.grad, 1 - MOMENTUM)
                change = orthogonalised(kernel.grad.lerp(state["momentum"], MOMENTUM).flatten(1))
                kernel.mul_(1 - group["lr"] * group["weight_decay"])
                kernel.sub_(change.view(kernel.shape), alpha=KERNEL_RATE * group["lr"])
                kernel.grad = None  # so that AdamW passes it by
        return super().step(closure)


def orthogonalised(matrix: Tensor) -> Tensor:
    """With each singular value brought near 1, so that rare directions are learnt as fast."""
    a, b, c = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
