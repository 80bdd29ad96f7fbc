"""Elastic weight consolidation: weights that have mattered resist change."""

from pydantic import Field
lazy from torch import Tensor, nn

from models.experience import Setup
from models.learning import Learning
from models.settings import BrainSettings
from models.settings import Settings as Section


class Ewc(Learning):
    """The online form, with each night as a task. A weight's importance is a running mean of its
    batches' squared gradients, which stands in for the Fisher information."""

    name, adjusts_updates = "ewc", True

    class Settings(Section):
        strength: float = Field(20_000, ge=0)
        """The factor on the penalty for moving a weight from where last night left it."""
        span: int = Field(1000, ge=1)
        """The updates that a weight's importance is a mean over, roughly."""

    def __init__(self, brain: BrainSettings, setup: Setup) -> None:
        super().__init__(brain, setup)
        self.running: dict[str, Tensor] = {}  # each weight's importance, up to this update
        self.held: dict[str, tuple[Tensor, Tensor]] = {}  # that, and the weight, as of last night
        self.updates = 0

    def adjust(self, network: nn.Module) -> None:
        self.updates += 1
        for name, weight in network.named_parameters():
            if (gradient := weight.grad) is not None:
                squared = gradient.square()
                share = 1 / min(self.updates, self.settings.span)
                self.running[name] = self.running.get(name, squared).lerp(squared, share)
                if name in self.held:
                    importance, anchor = self.held[name]
                    gradient += self.settings.strength * importance * (weight.detach() - anchor)

    def end_night(self, network: nn.Module) -> None:
        weights = dict(network.named_parameters())
        self.held = {n: (own, weights[n].detach().clone()) for n, own in self.running.items()}

    @property
    def nbytes(self) -> int:
        return sum(importance.nbytes for importance in self.running.values())

    def describe(self) -> str:
        strength = f"strength {self.settings.strength:g}"
        return f"nothing from earlier days, with elastic weight consolidation ({strength})"
