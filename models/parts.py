"""What a loss, a way of learning and a brain share: a name, settings, a sentence and a state."""

from itertools import chain, repeat
from typing import Any, ClassVar

import numpy as np
lazy import torch

from models.experience import Setup
from models.registry import Kind, is_users, register
from models.settings import BrainSettings
from models.settings import Settings as Section
lazy from models.hardware import load_optimiser

PLAIN = bool | int | float | str | bytes | None
CONTAINERS = {"list": list, "tuple": tuple, "set": set}


class Part:
    """A subclass with a `name` of its own is registered, and a scenario can then choose it."""

    kind: ClassVar[Kind]
    name: ClassVar[str] = ""

    class Settings(Section):
        """A subclass may have its own. A scenario gives them under the part's name."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if vars(cls).get("name"):
            register(cls.kind, cls.name, cls)

    def __init__(self, brain: BrainSettings, setup: Setup) -> None:
        self.brain_settings, self.setup, self.device = brain, setup, setup.hardware.device
        holder = brain.embedder if self.kind == "loss" else brain
        is_given = self.Settings.model_fields and hasattr(holder, self.name)
        self.settings: Any = getattr(holder, self.name) if is_given else self.Settings()
        self.not_state = {*vars(self), "not_state"}

    def __setattr__(self, name: str, value: Any) -> None:
        if is_users(self) and name[0] != "_" and name in vars(self).get("not_state", ()):
            raise AttributeError(f"every {self.kind} has its own `{name}`. Name yours otherwise")
        super().__setattr__(name, value)

    def describe(self) -> str:
        """Its words in a report's methods."""
        settings = ", ".join(f"{key} {value}" for key, value in self.settings)
        return f"the user's {self.kind} '{self.name}'" + f" ({settings})" * bool(settings)

    def state_dict(self) -> dict[str, Any]:
        """Every attribute that the subclass has set, as tensors and plain values."""
        own = {k: v for k, v in vars(self).items() if k not in self.not_state}
        return {key: saved(value, f"{self.name}.{key}") for key, value in own.items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for key, value in state.items():
            setattr(self, key, restored(value, getattr(self, key, None), self.device))


def saved(value: Any, where: str) -> tuple[str, Any]:
    """A value's kind, and what a checkpoint can hold of it. Opening one must run no code."""
    if hasattr(value, "state_dict"):
        return "stateful", value.state_dict()
    if isinstance(value, np.ndarray | np.generic):
        return "array", torch.from_numpy(np.array(value))
    if isinstance(value, np.random.Generator):
        return "generator", value.bit_generator.state
    if isinstance(value, torch.Tensor):
        return "tensor", value.detach()
    if type(value) is dict:
        return "dict", [[saved(k, where), saved(v, where)] for k, v in value.items()]
    if type(value) in (list, tuple, set):
        return type(value).__name__, [saved(item, where) for item in value]
    if isinstance(value, PLAIN):
        return "plain", value
    if callable(value):
        return "code", None  # which its constructor makes again
    raise TypeError(
        f"{where} is a {type(value).__name__}, which a checkpoint cannot hold. Use tensors, "
        "arrays, lists, dicts or anything with `state_dict` and `load_state_dict`."
    )


def restored(state: tuple[str, Any], now: Any, device: Any) -> Any:
    """What has its own state, and any parameter, is filled in place: an optimiser may hold it."""
    match state:
        case "stateful", own if isinstance(now, torch.optim.Optimizer):
            load_optimiser(now, own)
        case "stateful", own if now is None:
            raise TypeError("a network or an optimiser must be made in `__init__`, to be restored")
        case "stateful", own:
            now.load_state_dict(own)
        case "tensor", own if isinstance(now, torch.nn.Parameter):
            now.data = own.to(now.device)
        case "tensor", own:
            return own.to(now.device if isinstance(now, torch.Tensor) else device)
        case "array", own:
            return own.numpy()[()]
        case "generator", own:
            now = np.random.Generator(getattr(np.random, own["bit_generator"])())
            now.bit_generator.state = own
        case "dict", entries:
            pairs = ((restored(key, None, device), value) for key, value in entries)
            return {key: restored(value, (now or {}).get(key), device) for key, value in pairs}
        case (("list" | "tuple" | "set") as kind, items):
            olds = chain(now if isinstance(now, list | tuple) else (), repeat(None))
            return CONTAINERS[kind](
                restored(i, o, device) for i, o in zip(items, olds, strict=False)
            )
        case "plain", own:
            return own
    return now
