"""What a loss is given, and how a user adds one."""

from typing import Any, ClassVar, NamedTuple

lazy import torch

from models.parts import Part

type Tensor = torch.Tensor  # as an alias, the fields of Batch do not import torch


class Batch(NamedTuple):
    embeddings: Tensor  # [frames, numbers], in float32 and not normalised
    people: Tensor  # [frames]: each one's row of `centres`
    centres: Tensor  # [people, numbers]: a vector for each person, which is learnt if it is used


class Loss(Part):
    """Give a subclass a `name` and `__call__`. Its attributes are saved in checkpoints, and the
    torch networks and parameters among them are learnt with the embedder."""

    kind = "loss"
    # Whether each frame in the second half of a batch follows, in its track, one in the first half.
    in_pairs: ClassVar[bool] = False
    imprints: ClassVar[bool] = True  # whether a newcomer's centre may start where their frames fall

    def __call__(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def build(self, dimensions: int) -> None:
        """Make any networks of its own, for embeddings of so many numbers."""

    def new_centres(self, random: Tensor) -> Tensor:
        """Newcomers' centres, from standard normal numbers."""
        return torch.nn.functional.normalize(random)

    def mistakes(self, batch: Batch) -> Any:
        """How many frames the last call got wrong. One that cannot say is never perfect."""
        return batch.people.new_ones(())

    def end_night(self) -> None:
        """Called after each night's last update."""
