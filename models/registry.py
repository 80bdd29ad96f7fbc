"""The one registry of parts that a scenario can name: ours, and any that a user has defined."""

from importlib import import_module
from typing import Any, Literal, get_args

Kind = Literal["probe", "event", "person", "backbone", "loss", "learning", "brain"]

REGISTRY: dict[Kind, dict[str, Any]] = {kind: {} for kind in get_args(Kind)}
# Where ours are defined. Each is imported on first use, so that reading a scenario needs no torch.
BUNDLED: dict[Kind, dict[str, str]] = {
    "backbone": dict.fromkeys(["compact", "resnet18", "vgg16"], "models.networks.layers"),
    "loss": {
        "arcface": "models.losses.classes",
        "softmax": "models.losses.classes",
        "time_contrastive": "models.losses.time_contrastive",
    },
    "learning": {
        "replay": "models.replay.generative",
        "naive": "models.learning",
        "batch": "models.replay.stored",
        "rehearsal": "models.replay.stored",
        "ewc": "models.replay.ewc",
    },
}


def register(kind: Kind, name: str, part: Any) -> None:
    if name in BUNDLED.get(kind, ()) and is_users(part):
        raise ValueError(f"'{name}' is a built-in {kind}. Give yours another name.")
    REGISTRY[kind][name] = part


def names(kind: Kind) -> list[str]:
    return list(BUNDLED.get(kind, {}) | REGISTRY[kind])


def find(kind: Kind, name: str) -> Any:
    if name not in REGISTRY[kind]:
        import_module(BUNDLED[kind][name])
    return REGISTRY[kind][name]


def is_users(part: object) -> bool:
    return part.__module__.partition(".")[0] not in ("sim", "models")


def users_own(kind: Kind, name: str | None) -> Any:
    """The part of that name if it is a user's, and otherwise None."""
    part = REGISTRY[kind].get(name or "")
    return part if part and is_users(part) else None


def users_parts() -> dict[Kind, dict[str, Any]]:
    """Those that a scenario names and does not carry, as it carries its probes and its events."""
    named = (kind for kind in REGISTRY if kind not in ("probe", "event"))
    return {k: {n: part for n, part in REGISTRY[k].items() if is_users(part)} for k in named}
