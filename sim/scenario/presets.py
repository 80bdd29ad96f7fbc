"""What `brain.preset` stands for."""

from typing import Any

# The sizes and rules of Abudarham and Yovel's code, with their paper's stopping rule and epochs.
PAPER: dict[str, Any] = {
    "faces.size": 128,
    "brain.embedder.backbone": "resnet18",
    "brain.embedder.grey": True,
    "brain.embedder.dimensions": 512,
    "brain.embedder.scale": 30,
    "brain.embedder.margin": 0.5,
    "brain.embedder.focus": 2,
    "brain.embedder.optimiser": "sgd",
    "brain.embedder.learning_rate": 0.1,
    "brain.embedder.warm_up": 0,
    "brain.embedder.average": 1,
    "brain.embedder.whiten": 0,
    "brain.embedder.weight_decay": 5e-4,
    "brain.embedder.batch": 96,
    "brain.embedder.epochs": 100,
    "brain.embedder.until_perfect": True,
    "brain.embedder.slow_every": 10,
    "brain.embedder.augment": False,
    "brain.autoencoder.code": "flat",
    "brain.autoencoder.learning_rate": 5e-4,
    "brain.autoencoder.batch": 512,
    "brain.autoencoder.epochs": 20,
    "brain.autoencoder.settle": 0,
    "brain.autoencoder.augment": False,
    "brain.memory.prototype": "medoid",
    "brain.memory.merge_within": 0.1,
    "brain.memory.frames": 1000,
    "brain.memory.span": 1,
    "brain.memory.refresh": 0,
    "brain.replay.merge_within": 0.2,
    "brain.replay.share": 0.1,
    "brain.replay.prototypes": 100,
    "brain.replay.noise": 0.1,
    "brain.replay.present": 0,
    "brain.replay.span": 1,
}

# The network of Rosemblaum et al. (2025), with the schedule in their lab's code.
VGG16: dict[str, Any] = {
    "faces.size": 256,
    "brain.embedder.backbone": "vgg16",
    "brain.embedder.crop": 224 / 256,
    "brain.embedder.loss": "softmax",
    "brain.embedder.optimiser": "sgd",
    "brain.embedder.momentum": 0.9,
    "brain.embedder.learning_rate": 0.01,
    "brain.embedder.warm_up": 0,
    "brain.embedder.average": 1,
    "brain.embedder.whiten": 0,
    "brain.embedder.weight_decay": 1e-4,
    "brain.embedder.clip": 5,  # ours: a diet of a few images is one noisy batch, and can diverge
    "brain.embedder.batch": 128,
    "brain.embedder.epochs": 120,
    "brain.embedder.slow_every": 80,
    "brain.embedder.anneal": False,
    "brain.embedder.augment": False,
}

# A preset first takes back whatever another one has set.
DEFAULT = dict.fromkeys(PAPER | VGG16)
PRESETS = {"paper": DEFAULT | PAPER, "vgg16": DEFAULT | VGG16, "default": DEFAULT}
