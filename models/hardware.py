"""Where the networks run, and in what precision."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from models.arrays import Frames
from models.devices import choose_device

PIXELS_AT_ONCE = 128 * 48 * 48  # keeps a forward pass within the processor's cache


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    bfloat16: bool

    @classmethod
    def find(cls, name: str = "auto", precision: str | None = None) -> Hardware:
        """A device, in the given precision or its fastest. Raises ValueError if that cannot be."""
        device = choose_device(name)
        if device.type == "cuda":
            with torch.cuda.device(device):
                native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            cpu = torch.cpu.get_capabilities()
            native = device.type == "cpu" and bool(cpu.get("avx512_bf16") or cpu.get("amx_bf16"))
        if precision == "bfloat16" and not native:
            raise ValueError(f"The device '{device}' has no bfloat16. Use `precision: float32`.")
        return cls(device, native and precision != "float32")

    @property
    def precision(self) -> str:
        return "bfloat16" if self.bfloat16 else "float32"

    @property
    def memory(self) -> float:
        """The bytes that a GPU has of its own. Other devices share the machine's."""
        if self.device.type != "cuda":
            return math.inf
        return torch.cuda.get_device_properties(self.device).total_memory

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def hold(self, network: nn.Module, huge_kernels: bool = False) -> torch.memory_format:
        """Move a network here, at rest. Returns the layout in which it is fastest, and now has."""
        # In float32, a processor spends more on reordering huge kernels than channels-last saves.
        is_plain = huge_kernels and self.device.type == "cpu" and not self.bfloat16
        layout = torch.contiguous_format if is_plain else torch.channels_last
        network.eval().to(self.device, memory_format=layout)  # type: ignore[call-overload]
        return layout

    def tensor(self, array: np.ndarray) -> Tensor:
        return upload(array, self.device)

    def view(self, frames: Frames) -> Tensor:
        """Frames that will only be read. A processor shares them, so a mapped pool stays so."""
        return torch.from_numpy(np.require(frames, requirements=["C", "W"])).to(self.device)

    def run(self, network: Callable[[Tensor], Tensor], frames: Tensor, size: int = 0) -> Tensor:
        """Apply a network to any number of uint8 frames, which it may enlarge to `size`."""
        step = max(1, PIXELS_AT_ONCE // max(size, frames.shape[1]) ** 2)
        with torch.no_grad(), self.autocast():
            return torch.cat([network(as_images(part)).float() for part in frames.split(step)])

    def seed(self, seed: int) -> None:
        """Seed torch's generators for the processor and for this device."""
        torch.default_generator.manual_seed(seed)
        if self.device.type != "cpu":
            torch.manual_seed(seed)

    @contextmanager
    def seeded(self, seed: int) -> Iterator[None]:
        """Seed torch's global generators, and leave them as they were afterwards."""
        devices = [] if self.device.type == "cpu" else [self.device]
        with torch.random.fork_rng(devices, device_type=self.device.type):
            self.seed(seed)
            yield


def load_optimiser(optimiser: torch.optim.Optimizer, state: dict[str, Any]) -> None:
    """Give each moment the memory layout of its weight, which a fused optimiser takes on trust."""
    optimiser.load_state_dict(state)
    for weight, moments in optimiser.state.items():
        for name, moment in moments.items():
            if isinstance(moment, Tensor) and moment.shape == weight.shape:
                moments[name] = torch.empty_like(weight).copy_(moment)


def upload(array: np.ndarray, device: torch.device) -> Tensor:
    """A copy on the device. From pinned memory it joins a GPU's queue, and nothing waits for it."""
    copy = torch.from_numpy(np.array(array, np.float32 if array.dtype.kind == "f" else None))
    queued = device.type == "cuda"
    return (copy.pin_memory() if queued else copy).to(device, non_blocking=queued)


def pick(frames: Tensor, rows: np.ndarray) -> Tensor:
    """Indexing with a list or an array would wait for a GPU."""
    return frames[upload(rows, frames.device)]


def as_images(frames: Tensor) -> Tensor:
    """uint8 [n, H, W, 3] to [n, 3, H, W] from 0 to 1, still channels-last in memory."""
    return frames.permute(0, 3, 1, 2).float().div_(255)


def as_frames(images: Tensor) -> Tensor:
    return (images.float() * 255).round_().clamp_(0, 255).byte().permute(0, 2, 3, 1)


def check_finite(loss: Tensor, network: str) -> None:
    if not torch.isfinite(loss):
        raise FloatingPointError(f"the {network}'s loss is not a number; lower its learning_rate")
