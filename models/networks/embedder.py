"""The neocortex: a network that slowly learns to place each person's frames together."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.arrays import Frames, Vectors
from models.experience import Night, Setup, SleepCheckpoint, whole_updates
from models.hardware import as_images, check_finite, load_optimiser
from models.learning import Learning
from models.losses.base import Batch, Loss
from models.networks.augment import augment, blur_some
from models.networks.foils import with_foils
from models.networks.layers import early_layers, embedder_network
from models.networks.muon import Muon
from models.networks.roughen import roughen
from models.networks.sampler import BatchSampler
from models.networks.whitening import SPAN, Whitening, whitened
from models.registry import find
from models.settings import BrainSettings

FIRST_FRAMES = 16_384  # the most that place the classes of all of a night's newcomers
# An untrained network puts everyone in one place. If more classes start there, it collapses.
FEW = 3
WARM_UP = 0.05  # the share of a night, with `anneal`
BATCH_NORMS = nn.BatchNorm1d, nn.BatchNorm2d
WHITEN_EVERY, WHITENING_FRAMES = 12, 128  # updates between samples, and frames in each
CHECK_EVERY = 100  # updates; looking at the loss makes a GPU wait


class Effort(NamedTuple):
    batch: int
    updates: int  # in each epoch
    epochs: int


class Embedder:
    def __init__(self, brain: BrainSettings, setup: Setup, learning: Learning) -> None:
        self.settings = settings = brain.embedder
        self.hardware = hardware = setup.hardware
        with hardware.seeded(setup.weights_seed):
            self.network, dimensions = embedder_network(settings, setup.size)
            self.loss: Loss = find("loss", settings.loss)(brain, setup)
            self.loss.build(dimensions)
        self.learning = learning
        heads = nn.ParameterList(learnable(vars(self.loss))).to(hardware.device)
        weights = [*self.network.parameters(), *heads.parameters()]
        hardware.hold(self.network)
        # `network` learns. `lasting` embeds: a running mean of it, with any whitening after that.
        self.averaged = deepcopy(self.network) if settings.average > 1 else self.network
        self.lasting = whitened(self.averaged, dimensions, settings.whiten)
        hardware.hold(self.lasting)
        self.centres = nn.Parameter(torch.empty(0, dimensions, device=hardware.device))
        sgd = partial(torch.optim.SGD, momentum=settings.momentum)
        kind: Any = {"muon": Muon, "adamw": torch.optim.AdamW, "sgd": sgd}[settings.optimiser]
        self.optimiser = kind(
            [{"params": weights}, {"params": [self.centres]}],
            lr=settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        norms = (layer for layer in self.network.modules() if isinstance(layer, BATCH_NORMS))
        self.momenta = {layer: layer.momentum for layer in norms if layer.momentum}
        self.updates = 0
        self.owed = 0.0  # the fraction of an update that carries over to the next sleep
        self.plasticity = 1.0  # the share of the learning rate that is left
        self.early_frozen = False

    def embed(self, frames: Frames | Tensor) -> Vectors:
        """Unit-length embeddings."""
        frames = frames if isinstance(frames, Tensor) else self.hardware.tensor(frames)
        return functional.normalize(self.hardware.run(self.lasting, frames)).cpu().numpy()

    def add_people(self, firsts: list[Tensor | None]) -> None:
        """Give each new person a class, from their first frames where those are at hand."""
        with self.hardware.seeded(torch.initial_seed()):  # leaves the night's other draws alone
            new = torch.randn(len(firsts), self.centres.shape[1]).to(self.centres)
        new = self.loss.new_centres(new)
        may_imprint = self.loss.imprints and (self.updates or len(firsts) <= FEW)
        for row, frames in enumerate(firsts if self.settings.imprint and may_imprint else ()):
            if frames is not None:
                embeddings = self.embed(frames[: max(4, FIRST_FRAMES // len(firsts))])
                new[row] = functional.normalize(self.hardware.tensor(embeddings).mean(0)[None])
        self.set_centres(torch.cat([self.centres.detach(), new]))

    def set_centres(self, centres: Tensor) -> None:
        self.optimiser.state.pop(self.centres, None)
        self.centres = nn.Parameter(centres.to(self.hardware.device, copy=True))
        self.optimiser.param_groups[1]["params"] = [self.centres]

    @contextmanager
    def among(self, people: np.ndarray) -> Iterator[None]:
        """Learn with these people's classes alone, numbered by their place in `people`."""
        everyone, chosen = self.centres.detach(), self.hardware.tensor(people)
        if len(people) == len(everyone):
            yield
            return
        self.set_centres(everyone[chosen])
        yield
        self.set_centres(everyone.index_copy_(0, chosen, self.centres.detach()))

    def effort(self, night: Night, epoch_frames: int) -> Effort:
        settings = self.settings
        if settings.epochs:
            batch = min(settings.batch, max(2, epoch_frames))
            return Effort(batch, math.ceil(night.effort * epoch_frames / batch), settings.epochs)
        if settings.updates is None:
            due = settings.updates_per_hour * night.minutes / 60
        else:
            due = settings.updates * night.share
        updates, self.owed = whole_updates(self.owed + night.effort * due)
        return Effort(settings.batch, updates, 1)

    def learn(
        self,
        sampler: BatchSampler,
        effort: Effort,
        rng: np.random.Generator,
        checkpoint: SleepCheckpoint | None,
    ) -> None:
        """One night's updates. `sampler` has its own generator, which a checkpoint keeps too."""
        settings, steps, seed = self.settings, effort.updates * effort.epochs, torch.initial_seed()
        learning = self.learning
        generators = [rng.bit_generator, sampler.rng.bit_generator]
        step, total = 0, torch.zeros(2, device=self.hardware.device)  # the epoch's loss, mistakes

        def place() -> dict[str, Any]:
            states = [generator.state for generator in generators]
            found = {"step": step, "total": total, "random": states, "embedder": self.state_dict()}
            return found | {"learning": learning.state_dict() if learning.adjusts_updates else {}}

        if checkpoint and (saved := checkpoint.find()):
            step, total = saved["step"], saved["total"].to(total)
            self.load_state_dict(saved["embedder"])
            if learning.adjusts_updates:
                learning.load_state_dict(saved["learning"])
            for generator, state in zip(generators, saved["random"], strict=True):
                generator.state = state
        self.network.train()
        held = list(early_layers(self.network, settings.early_layers * self.early_frozen))
        for layer, own in zip(held, early_layers(self.averaged, len(held)), strict=False):
            layer.load_state_dict(own.state_dict())  # so that the mean stays as it is, too
        # Without a gradient, a weight gets no decay and no momentum either.
        resting = [w for layer in held for w in layer.eval().parameters() if w.requires_grad]
        for weight in resting:
            weight.requires_grad = False
        while step < steps:
            for group in self.optimiser.param_groups:
                group["lr"] = self.rate(step // effort.updates, (step + 0.5) / steps)
            self.hardware.seed(seed + step)  # for dropout and crops, wherever a night resumes
            total += self.update(*sampler(effort.batch, self.loss.in_pairs), rng)
            step += 1
            ends_epoch = step % effort.updates == 0
            if ends_epoch or step % CHECK_EVERY == 0:
                check_finite(total[0], "embedder")
            if ends_epoch:
                if settings.until_perfect and total[1] == 0:
                    break
                total.zero_()
            if checkpoint and step < steps:
                checkpoint.offer(step / steps, place)
        for weight in resting:
            weight.requires_grad = True
        self.network.eval()
        due = self.updates // WHITEN_EVERY - (self.updates - step) // WHITEN_EVERY
        if settings.whiten and due:
            self.learn_whitening(sampler, min(due, SPAN))
        self.loss.end_night()
        self.learning.end_night(self.network)

    def learn_whitening(self, sampler: BatchSampler, samples: int) -> None:
        """A loss that learns from pairs is given no names, so nor is its whitening."""
        drawn = [sampler(WHITENING_FRAMES, self.loss.in_pairs) for _ in range(samples)]
        embeddings = torch.stack([self.hardware.run(self.averaged, frames) for frames, _ in drawn])
        groups = torch.stack([people for _, people in drawn])
        if self.loss.in_pairs:
            groups = torch.arange(WHITENING_FRAMES // 2).repeat(samples, 2)
        cast(Whitening, self.lasting[-1]).learn(embeddings, groups)

    def average(self) -> None:
        """Early in life the mean is over the last quarter of the updates, or it would lag."""
        share = max(1 / self.settings.average, 4 / (self.updates + 3))
        with torch.no_grad():
            torch._foreach_lerp_(numbers_of(self.averaged), numbers_of(self.network), share)

    def rate(self, epoch: int, done: float) -> float:
        settings = self.settings
        slowed = epoch // settings.slow_every if settings.slow_every else 0
        annealed = min(done / WARM_UP, (1 - done) / (1 - WARM_UP)) if settings.anneal else 1
        warmed = min(1, (self.updates + 1) / (settings.warm_up or 1))
        return settings.learning_rate * 0.1**slowed * annealed * warmed * self.plasticity

    def update(self, frames: Tensor, people: Tensor, rng: np.random.Generator) -> Tensor:
        """One step. Returns the loss and the number of mistakes, still on the device."""
        settings, images, centres = self.settings, as_images(frames), self.centres[:]
        if len(centres) == 1 and not self.loss.in_pairs:
            # One class gives no gradient, so the only person known is told from made-up others.
            images, people = with_foils(images, rng, self.hardware)
            centres = torch.cat([centres, -centres])
        if settings.augment:
            blur_some(images, settings.blur, rng, self.hardware)
            images = augment(images, rng, self.hardware, settings.recolour)
        if settings.roughen:
            images = roughen(images, rng, self.hardware, settings.recolour)
        # Their statistics start as a plain mean, or made-up starting values would last for days.
        for layer, momentum in self.momenta.items():
            layer.momentum = max(momentum, 1 / (self.updates + 1))
        with self.hardware.autocast():
            embeddings = self.network(images)
        batch = Batch(embeddings.float(), people, centres)
        loss = self.loss(batch)
        loss.backward()
        if self.learning.adjusts_updates:
            self.learning.adjust(self.network)
        if settings.clip:
            nn.utils.clip_grad_norm_([*self.network.parameters(), self.centres], settings.clip)
        self.optimiser.step()
        self.optimiser.zero_grad()
        self.updates += 1
        if self.averaged is not self.network:
            self.average()
        return torch.stack([loss.detach(), self.loss.mistakes(batch)])

    def state_dict(self) -> dict[str, Any]:
        return {
            "network": self.lasting.state_dict(),
            "learning": self.network.state_dict(),
            "centres": self.centres.detach(),
            "optimiser": self.optimiser.state_dict(),
            "updates": self.updates,
            "owed": self.owed,
            "loss": self.loss.state_dict(),
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.lasting.load_state_dict(state["network"])
        self.network.load_state_dict(state["learning"])
        self.set_centres(state["centres"])
        load_optimiser(self.optimiser, state["optimiser"])
        self.loss.load_state_dict(state["loss"])
        self.updates, self.owed = state["updates"], state["owed"]


def numbers_of(network: nn.Module) -> list[Tensor]:
    return [own for own in (*network.parameters(), *network.buffers()) if own.is_floating_point()]


def learnable(held: Any) -> list[nn.Module | nn.Parameter]:
    """The networks and parameters in it, also within lists and dicts."""
    if isinstance(held, nn.Module | nn.Parameter):
        return [held]
    parts = held.values() if isinstance(held, dict) else held
    is_container = isinstance(held, dict | list | tuple)
    return [own for part in parts for own in learnable(part)] if is_container else []
