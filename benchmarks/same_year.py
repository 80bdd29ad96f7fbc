"""The time that we and Avalanche's Replay each need to learn headcam's year equally well.

python benchmarks/same_year.py    # docs/speed.md says how to install Avalanche

Each side doubles its effort until its mean over the lives reaches the accuracy. Only learning is
timed, on one thread. Avalanche keeps real frames, and is scored by the better of its own classes
and the nearest mean of those frames.
"""

import warnings
from functools import partial
from typing import Any

import numpy as np
import torch
from joblib import Parallel, delayed
from measure import show, timed
from peers import Plain
from torch import Tensor
from torch.nn import functional

import sim
from models.brain import ComposedBrain
from models.experience import Night, Setup, Track
from models.hardware import Hardware, as_images
from sim.faces.rendered.source import RenderedFaces
from sim.probes.lab.showing import PICTURE_DISTANCE

ACCURACY, LIVES, DOUBLINGS = 0.95, 4, 3
BUFFER = 3200  # frames, the most codes that our replay can have
Days = list[list[Track]]
Tests = dict[str, np.ndarray]


def year(repeat: int) -> tuple[Days, Tests]:
    scenario = sim.load("headcam", ["arms=null"]).scenario()
    (world := sim.World(scenario, repeat)).run_model()
    cast = {name: person.appearance for name, person in world.people.items()}
    infant, days = world.infant, [list[Track]() for _ in range(scenario.days)]
    infant.faces = faces = RenderedFaces(scenario.faces, cast, world.face_stream)
    for met in filter(lambda met: met.frames, world.encounters):
        days[met.day].append(Track(infant.frames_of(met), met.face_minutes, met.person))
    tests = {name: infant.sight.see(faces.test(name, 100), PICTURE_DISTANCE) for name in cast}
    return list(filter(None, days)), tests


def ours(days: Days, tests: Tests, seed: int, effort: int) -> tuple[float, float]:
    torch.set_num_threads(1)
    settings = sim.load("headcam", ["arms=null"]).scenario().brain
    brain = ComposedBrain(settings, Setup(48, seed, seed, Hardware.find("cpu")))

    def live() -> None:
        for tracks in days:
            for track in tracks:
                brain.see(track)
            brain.sleep(Night(effort=effort / 4))

    seconds, people = timed(live), np.array(brain.people)
    named = {p: people[brain.distances(brain.embed(own)).argmin(1)] for p, own in tests.items()}
    return seconds, float(np.mean([names == person for person, names in named.items()]))


def avalanche(days: Days, tests: Tests, seed: int, effort: int) -> tuple[float, float]:
    """Each day is an experience, and `effort` is its number of epochs."""
    warnings.filterwarnings("ignore")
    from avalanche.benchmarks import benchmark_from_datasets
    from avalanche.benchmarks.utils import _make_taskaware_classification_dataset
    from avalanche.training import Replay
    from avalanche.training.plugins import EvaluationPlugin, ReplayPlugin
    from avalanche.training.storage_policy import ClassBalancedBuffer

    def dataset(tracks: list[Track]) -> Any:
        people = [[*tests].index(str(track.person)) for track in tracks for _ in track.frames]
        frames = torch.from_numpy(np.vstack([track.frames for track in tracks]))
        data = torch.utils.data.TensorDataset(frames, torch.tensor(people))
        # Its buffer gives each item a task, and the day's items must match.
        return _make_taskaware_classification_dataset(data, targets=people, task_labels=0)

    torch.set_num_threads(1)
    torch.manual_seed(seed)
    model = Plain(sim.load("headcam").scenario())
    strategy = Replay(
        model=model,
        optimizer=torch.optim.AdamW(model.parameters()),
        criterion=model.loss,
        mem_size=BUFFER,
        train_mb_size=model.settings.batch // 2,  # it adds as many from memory
        train_epochs=effort,
        evaluator=EvaluationPlugin(loggers=[]),
    )
    # Its default shares the buffer among days, where a rare visitor would have next to nothing.
    (plugin,) = (own for own in strategy.plugins if isinstance(own, ReplayPlugin))
    plugin.storage_policy = ClassBalancedBuffer(BUFFER)
    stream = benchmark_from_datasets(train=list(map(dataset, days))).train_stream
    seconds = timed(lambda: [strategy.train(day) for day in stream])

    @torch.no_grad()
    def embed(frames: Tensor) -> Tensor:
        return functional.normalize(model.eval().network(as_images(frames)))

    frames, people, *_ = next(
        iter(torch.utils.data.DataLoader(plugin.storage_policy.buffer, BUFFER))
    )
    means = functional.one_hot(people, len(tests)).float().T @ embed(frames)
    shown = torch.stack([embed(torch.tensor(own)) for own in tests.values()])
    truth = torch.arange(len(tests))[:, None]
    named = ((shown @ functional.normalize(own).T).argmax(2) for own in (means, model.centres))
    return seconds, max(float((own == truth).float().mean()) for own in named)


def main() -> None:
    with Parallel(2, max_nbytes=None) as together:
        lives = together(map(delayed(year), range(LIVES)))
        for learner in (ours, avalanche):
            for effort in (2**doublings for doublings in range(DOUBLINGS)):
                learn = delayed(partial(learner, effort=effort))
                found = together(learn(*life, seed) for seed, life in enumerate(lives))
                seconds, accuracy = np.mean(found, axis=0)
                show(
                    f"{learner.__name__}, effort {effort}: recognition {accuracy:.3f}", seconds, "s"
                )
                if accuracy >= ACCURACY:
                    break


if __name__ == "__main__":
    main()
