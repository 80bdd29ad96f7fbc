"""Who is who: told, or worked out from tracks."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from models.arrays import Vectors
from models.hardware import Hardware
from models.learning import Learning
from models.memory.recognition import Memory
from models.settings import BrainSettings


@dataclass
class Identities:
    """The parts of a brain that either way works with."""

    settings: BrainSettings
    embed: Callable[[Tensor], Vectors]
    memory: Memory
    learning: Learning
    hardware: Hardware

    def __post_init__(self) -> None:
        """Start out knowing nobody."""
