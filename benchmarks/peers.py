"""Our training speed beside that of other code, in one process and on one thread.

It needs Avalanche, which docs/speed.md says how to install.

python benchmarks/peers.py
"""

import warnings
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch
from measure import show, timed
from torch import Tensor, nn
from torch.nn import functional

import sim
from models.brain import ComposedBrain
from models.experience import Night, Setup, Track
from models.hardware import Hardware, as_images
from models.losses.classes import arcface_logits, cosines, focal_loss
from models.networks.augment import augment
from models.networks.layers import embedder_network
from models.replay.codecs import autoencoder_networks
from sim.scenario.schema import Scenario

PEOPLE, FRAMES, ROUNDS, UPDATES = 8, 240, 3, 80
FP32 = Hardware(torch.device("cpu"), bfloat16=False)


def noise(count: int, size: int) -> Tensor:
    return torch.randint(256, (count, size, size, 3), dtype=torch.uint8)


def ours(learning: str) -> Callable[[], float]:
    """Images a second in a night on which half of the people are recalled from before."""
    settings = [f"brain.learning={learning}", "arms=null", f"brain.embedder.updates={UPDATES}"]
    scenario = sim.load("headcam", settings).scenario()
    brain = ComposedBrain(scenario.brain, Setup(48, 0, 0, Hardware.find("cpu")))

    def night(people: range, *frozen: str) -> None:
        for person in people:
            brain.see(Track(noise(FRAMES, 48).numpy(), person=str(person)))
        brain.sleep(Night(frozen=frozen))

    night(range(PEOPLE // 2))
    later = range(PEOPLE // 2, PEOPLE)
    night(later)
    images = UPDATES * scenario.brain.embedder.batch
    return lambda: images / timed(lambda: night(later, "memory", "autoencoder"))


class Plain(nn.Module):
    """Our network, as a module in float32 that gives cosines to the classes.

    It has the augmentation of 0.1.0, which is ours without the cost of its heavy blur.
    """

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.settings, self.images, self.rng = scenario.brain.embedder, 0, np.random.default_rng(0)
        self.network, dimensions = embedder_network(self.settings, scenario.faces.size)
        self.centres = nn.Parameter(torch.randn(PEOPLE, dimensions))

    def forward(self, frames: Tensor) -> Tensor:
        self.images += len(frames)
        images = as_images(frames)
        if self.settings.augment and self.training:
            images = augment(images, self.rng, FP32)
        return cosines(self.network(images.contiguous()), self.centres)

    def loss(self, scores: Tensor, people: Tensor) -> Tensor:
        logits = arcface_logits(scores, people, self.settings.scale, self.settings.margin)
        return focal_loss(logits, people, self.settings.focus)


def avalanche() -> Callable[[], float]:
    """The same, by its Replay. It is given our batch-wise augmentation, which is to its gain."""
    warnings.filterwarnings("ignore", module="avalanche|qpsolvers")
    from avalanche.benchmarks import nc_benchmark
    from avalanche.training import Replay
    from avalanche.training.plugins import EvaluationPlugin

    model = Plain(sim.load("headcam").scenario())
    people = torch.arange(PEOPLE).repeat_interleave(FRAMES)
    data: Any = torch.utils.data.TensorDataset(noise(len(people), 48), people)
    data.targets = people.tolist()
    first, second = nc_benchmark(data, data, 2, task_labels=False, shuffle=False).train_stream
    strategy = Replay(
        model=model,
        optimizer=torch.optim.AdamW(model.parameters()),
        criterion=model.loss,
        mem_size=FRAMES * PEOPLE // 2,
        train_mb_size=model.settings.batch // 2,  # it adds as many from memory
        train_epochs=2,
        evaluator=EvaluationPlugin(loggers=[]),
    )
    strategy.train(first)

    def rate() -> float:
        model.images = 0
        seconds = timed(lambda: strategy.train(second))
        return model.images / seconds

    return rate


def against_avalanche() -> None:
    runners = {"rehearsal": ours("rehearsal"), "replay": ours("replay"), "Avalanche": avalanche()}
    rates = np.median([[run() for run in runners.values()] for _ in range(ROUNDS)], axis=0)
    for name, rate in zip(runners, rates, strict=True):
        show(f"embedder, {name}", rate, "images/s")
    show("  rehearsal against Avalanche's Replay", rates[0] / rates[2], "times", least=2)
    show("  replay, which also decodes, against it", rates[1] / rates[2], "times", least=2)


def paper_preset(hardware: Hardware, coded: int) -> None:
    """One update of each network, with so many frames in the autoencoder's batch on both sides."""
    one_update = f"brain.autoencoder={{epochs: 0, updates: 1, batch: {coded}}}"
    scenario = sim.load("protocol1", ["brain.preset=paper", "arms=null", one_update]).scenario()
    settings, size, rng = scenario.brain, scenario.faces.size, np.random.default_rng(0)
    batch, device = settings.embedder.batch, hardware.device
    frames, people = noise(max(batch, coded), size).to(device), torch.arange(batch).to(device)
    people, brain = people % PEOPLE, ComposedBrain(settings, Setup(size, 0, 0, hardware))
    brain.embedder.add_people([None] * PEOPLE)
    brain.embedder.network.train()
    embedder = Plain(scenario).train().to(device)
    autoencoder = autoencoder_networks(settings.autoencoder, size).to(device)
    sgd = torch.optim.SGD(embedder.parameters(), 0.1, weight_decay=settings.embedder.weight_decay)
    adam = torch.optim.Adam(autoencoder.parameters())

    def tuned() -> None:
        brain.embedder.update(frames[:batch], people, rng)
        brain.learning.learn({0: frames}, Night(), rng)  # it ends by reading its loss

    def plain() -> None:
        embedder.loss(embedder(frames[:batch]), people).backward()
        images = as_images(frames[:coded]).contiguous() - 0.5
        (loss := functional.mse_loss(autoencoder(images), images)).backward()
        for optimiser in (sgd, adam):
            optimiser.step()
            optimiser.zero_grad()
        loss.item()

    rounds = 2 if device.type == "cpu" else 20
    seconds = np.min([[timed(tuned), timed(plain)] for _ in range(rounds)], axis=0)
    show(f"paper preset, an update of each network, {hardware.precision}", 1000 * seconds[0], "ms")
    show("  against a plain float32 loop", seconds[1] / seconds[0], "times", least=2)


def main() -> None:
    torch.set_num_threads(1)
    if find_spec("avalanche"):
        against_avalanche()
    else:
        print("Avalanche is not installed, so it is left out.")
    paper_preset(Hardware.find("cpu"), 64)  # the preset's 512 would take minutes


if __name__ == "__main__":
    main()
