"""Choose a device. `auto` takes only what is known to work."""

import re

import torch

# Before this, MPS gives BatchNorm wrong gradients in the channels-last layout (pytorch #175189).
LEAST_TORCH_FOR_MPS = "2.14"


def choose_device(name: str) -> torch.device:
    """Raises ValueError if the named one is not here, or would give wrong results or none."""
    cards = range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    if name == "auto":
        # AMD's cards pass for CUDA too. Like MPS they have never been run, so must be asked for.
        usable = [] if torch.version.hip else list(filter(has_kernels, cards))
        return torch.device("cuda", usable[0]) if usable else torch.device("cpu")
    names = ["cpu", *["cuda"] * bool(cards), *(f"cuda:{card}" for card in cards)]
    names += ["mps"] * torch.mps.is_available()
    if name not in names:
        raise ValueError(f"There is no device {name!r} here. Use auto, {', '.join(names)}.")
    device = torch.device(name)
    if device.type == "cuda" and not torch.version.hip and not has_kernels(device.index or 0):
        raise ValueError(
            f"torch {torch.__version__} has no kernels for this card, a "
            f"{torch.cuda.get_device_name(device)}. Install a build that has, or use --device cpu."
        )
    if device.type == "mps" and torch.__version__ < LEAST_TORCH_FOR_MPS:
        raise ValueError(
            f"On MPS, torch before {LEAST_TORCH_FOR_MPS} gives wrong gradients, and this is "
            f"{torch.__version__}. Upgrade torch, or use --device cpu."
        )
    return device


def has_kernels(card: int) -> bool:
    """Binary kernels also run on later cards of their generation, and PTX on all later ones."""
    capability = torch.cuda.get_device_capability(card)
    builds = re.findall(r"(sm|compute)_(\d+)(\d)([af]?)", " ".join(torch.cuda.get_arch_list()))
    for form, major, minor, suffix in builds:
        built = int(major), int(minor)
        is_portable = form == "compute" and not suffix
        is_in_reach = built == capability if suffix == "a" else built <= capability
        if is_in_reach and (is_portable or built[0] == capability[0]):
            return True
    return False
