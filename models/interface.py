"""All that the world, the probes and a study know of a brain, and how a user adds one."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from models.arrays import Frames, Vectors
from models.experience import Night, Setup, Track
from models.hardware import as_images
from models.identities.inferred import InferredIdentities
from models.identities.told import ToldIdentities
from models.learning import Learning, Naive
from models.memory.recent import RecentTracks
from models.memory.recognition import Index, Memory, is_within
from models.networks.sampler import Day
from models.parts import Part
from models.settings import BrainSettings

IDENTITIES: dict[str, type[ToldIdentities | InferredIdentities]] = {
    "identity": ToldIdentities,
    "encounter": InferredIdentities,
}


class Generators(NamedTuple):
    """A night's random numbers. Each use has its own, so that one never shifts another."""

    sampling: np.random.Generator
    varying: np.random.Generator
    keeping: np.random.Generator


class Brain(Part):
    """Give a subclass a `name` and `embed`, and `learn` if it learns. It then has the standard
    memory, so that every probe works on it, and its attributes are saved in checkpoints."""

    kind = "brain"

    def __init__(self, settings: BrainSettings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.memory, self.learning = Memory(settings.memory), self.make_learning()
        parts = self.embed_tensor, self.memory, self.learning, setup.hardware
        self.identities = IDENTITIES[settings.labels](settings, *parts)
        self._recent = RecentTracks(self.embed)
        self._minutes = 0.0  # of face time that no sleep has learnt from yet
        self._nights = 0
        self._index: Index | None = None  # of memory, until that changes
        self.not_state.update(vars(self))
        self.build()

    # What a subclass gives.

    def build(self) -> None:
        """Make its networks and optimisers. torch's random numbers are seeded meanwhile."""

    def embed(self, frames: Frames) -> Vectors:
        """A unit-length row for each frame. It must change nothing."""
        raise NotImplementedError

    def learn(self, tracks: list[Track], night: Night, rng: np.random.Generator) -> None:
        """Learn from the tracks since the last sleep, unless the embedder is frozen."""

    def describe(self) -> str:
        """Whole sentences, for a report's methods."""
        return f"The brain was {super().describe()}."

    # For a subclass to use.

    def images(self, frames: Frames) -> Tensor:
        """Frames as a network takes them: [n, 3, size, size] from 0 to 1, on the device."""
        return as_images(self.setup.hardware.tensor(frames))

    def embed_with(self, network: Callable[[Tensor], Tensor], frames: Frames) -> Vectors:
        """A network's flattened output for each frame, at unit length and without learning."""
        was_training = isinstance(network, nn.Module) and network.training
        if isinstance(network, nn.Module):
            network.eval()
        outputs = self.setup.hardware.run(network, self.setup.hardware.tensor(frames))
        if isinstance(network, nn.Module) and was_training:
            network.train()
        return functional.normalize(outputs.flatten(1)).cpu().numpy()

    # What the world and the probes call.

    def see(self, track: Track) -> None:
        """A track too brief for a frame still counts as face time."""
        self._minutes += track.minutes
        if len(track.frames):
            self._recent.tracks.append(track)
            self._index = None

    def sleep(self, night: Night) -> None:
        """Learn from the tracks since the last sleep, remember their people, and let go of them.

        Without a frame no brain learns, so that all make the same number of updates.
        """
        tracks, self._index = self._recent.release(), None
        self._nights += 1
        if tracks:
            night, self._minutes = night._replace(minutes=self._minutes), 0.0
            rng = np.random.default_rng([self.setup.seed, self._nights])
            sampling, varying, keeping, storing = rng.spawn(4)
            day, is_frozen = self.identities.register_people(tracks), "memory" in night.frozen
            with self.setup.hardware.seeded(int(keeping.integers(2**63))):
                self.identities.check_memory(day, storing, is_frozen)
                self.train(tracks, day, night, Generators(sampling, varying, keeping))
                self.identities.remember(day, night, self._nights, storing)

    @property
    def people(self) -> list[str]:
        """Those whom it has in mind: their names if it is told them, and else its own."""
        return self._recent.people(self.identities.people)

    @property
    def exposure(self) -> list[int]:
        """The frames seen of each."""
        return self._recent.exposure(self.identities.people, self.identities.exposure)

    def distances(self, embeddings: Vectors, in_sigmas: bool = True) -> Vectors:
        """[frames, people]. Somebody who came while memory was frozen is infinitely far."""
        if not self._index:
            memory = self._recent.beside(self.memory, self.identities.people)
            self._index = memory.index(range(len(self.people)))
        return self._index.distances(embeddings, in_sigmas)

    @property
    def threshold(self) -> float:
        """A face further than this from everyone is unfamiliar."""
        return self.memory.threshold

    def recognise(self, frames: Frames) -> list[str | None]:
        """Who each frame shows, or None where the face is unfamiliar."""
        if not (people := self.people):
            return [None] * len(frames)
        distances = self.distances(self.embed(frames))
        familiar = is_within(distances.min(axis=1), self.threshold)
        nearest = zip(distances.argmin(axis=1), familiar, strict=True)
        return [people[person] if known else None for person, known in nearest]

    def imagine(self, person: int, count: int, rng: np.random.Generator) -> Frames | None:
        """Frames of one of `people` that it makes up, if it can."""
        return None

    @property
    def can_reconstruct(self) -> bool:
        return False

    def reconstruct(self, frames: Frames) -> Frames:
        """Its autoencoder's copies of some frames."""
        raise NotImplementedError

    def at_birth(self) -> Callable[[Frames], Vectors]:
        """How it embedded before it had seen anything: the `untrained` floor."""
        with self.setup.hardware.seeded(self.setup.weights_seed):
            return type(self)(self.brain_settings, self.setup).embed

    def facts(self) -> dict[str, Any]:
        """Its columns in runs.csv."""
        return {"memory_bytes": self.memory.nbytes + self.learning.nbytes}

    def state_dict(self) -> dict[str, Any]:
        """Everything that lasts from one day to the next, as plain tensors and numbers."""
        parts = {"memory": self.memory.state_dict(), "past": self.learning.state_dict()}
        own = {"nights": self._nights, "minutes": self._minutes, "own": super().state_dict()}
        return self.identities.state_dict() | parts | own

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.identities.load_state_dict(state)
        self.memory.load_state_dict(state["memory"])
        self.learning.load_state_dict(state["past"])
        self._nights, self._minutes, self._index = state["nights"], state.get("minutes", 0.0), None
        super().load_state_dict(state["own"])

    # Where the built-in brain has more parts than a user's needs.

    def make_learning(self) -> Learning:
        return Naive(self.brain_settings, self.setup)

    def embed_tensor(self, frames: Tensor) -> Vectors:
        return self.embed(frames.cpu().numpy())

    def train(self, tracks: list[Track], day: Day, night: Night, rng: Generators) -> None:
        if "embedder" not in night.frozen:
            self.learn(tracks, night, rng.sampling)
