"""Check a brain against the interface, on made-up frames."""

import io
from typing import Any

import numpy as np
import torch

from models.arrays import Frames
from models.brain import make_brain
from models.experience import Night, Setup, Track
from models.hardware import Hardware
from models.interface import Brain
from models.settings import BrainSettings, parse_with_parts

PEOPLE, NIGHTS, FRAMES = ("ann", "bo", "cy"), 4, 6


def check_brain(brain: type[Brain], size: int = 48, **settings: Any) -> None:
    """Raises AssertionError, with the rule that is broken, unless every probe and resume can work.

    `settings` are the brain's own, where the defaults will not do.
    """
    require(bool(vars(brain).get("name")), "It needs a `name` of its own.")
    for labels in ("identity", "encounter"):
        given = {"type": brain.name, "labels": labels} | (
            {brain.name: settings} if settings else {}
        )
        check_settings(parse_with_parts(BrainSettings, ("brain",), given), size)


def check_one_night(settings: BrainSettings, size: int) -> None:
    """A quick part of the check, for any brain that settings describe."""
    short = settings.embedder.model_copy(update={"updates": 2, "epochs": 0})
    setup = Setup(size, 1, 2, Hardware.find("cpu", "float32"))
    brain, restored = (
        make_brain(settings.model_copy(update={"embedder": short}), setup) for _ in "12"
    )
    live(brain, 0, Night())
    check_embeddings(brain, made_up(99, "ann", size))
    restored.load_state_dict(through_a_file(brain.state_dict()))


def check_settings(settings: BrainSettings, size: int) -> None:
    setup = Setup(size, 1, 2, Hardware.find("cpu", "float32"))
    tests = made_up(99, "ann", size)
    whole, probed, resumed, frozen = (make_brain(settings, setup) for _ in range(4))
    check_embeddings(whole, tests)
    born = whole.embed(tests)
    seeded = "Two with one seed must start alike. Draw random numbers in `build`, from torch."
    require(np.array_equal(born, probed.embed(tests)), seeded)
    require(np.array_equal(born, whole.at_birth()(tests)), seeded)
    for night in range(NIGHTS):
        if night == NIGHTS // 2:
            resumed.load_state_dict(through_a_file(whole.state_dict()))
        for brain in (whole, probed, frozen, *[resumed] * (night >= NIGHTS // 2)):
            live(brain, night, Night(frozen=["embedder"] * (brain is frozen)))
        probed.embed(tests)
    check_embeddings(whole, tests)
    grown = whole.embed(tests)
    require(np.array_equal(born, frozen.embed(tests)), "It must not change while it is frozen.")
    require(
        np.array_equal(grown, probed.embed(tests)),
        "Two that see the same must learn the same, however often they are tested. `embed` must "
        "change nothing, and `learn` must draw from its `rng` or from torch.",
    )
    require(
        np.array_equal(whole.distances(grown), resumed.distances(resumed.embed(tests))),
        "One that is restored from a checkpoint must go on as if unbroken. Keep all that changes "
        "in its attributes.",
    )
    require(
        whole.distances(grown).shape == (FRAMES, len(whole.people)),
        "`distances` must be [frames, people].",
    )
    require(whole.describe().endswith("."), "`describe` must give a whole sentence.")


def check_embeddings(brain: Brain, frames: Frames) -> None:
    vectors = brain.embed(frames)
    is_table = isinstance(vectors, np.ndarray) and vectors.ndim == 2 and len(vectors) == len(frames)
    require(is_table, "`embed` must return a NumPy array with a row for each frame.")
    is_unit = np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3)
    require(is_unit, "`embed` must give rows of length 1. `embed_with` does that for a network.")
    is_alone = np.allclose(brain.embed(frames[:2]), vectors[:2], atol=0.02)
    require(is_alone, "A frame's embedding must not depend on the frames beside it, or on chance.")


def live(brain: Brain, night: int, how: Night) -> None:
    """A day on which one more person comes, and on the second nobody does."""
    is_told = brain.brain_settings.labels == "identity"
    for person in () if night == 1 else PEOPLE[: 2 + night]:
        brain.see(Track(made_up(night, person, brain.setup.size), 10, person if is_told else None))
    brain.sleep(how)


def made_up(day: int, person: str, size: int) -> Frames:
    number = PEOPLE.index(person)
    own = np.random.default_rng(number).integers(200, size=(size, size, 3))
    return (
        own + np.random.default_rng([number, day]).integers(55, size=(FRAMES, size, size, 3))
    ).astype(np.uint8)


def through_a_file(state: dict[str, Any]) -> dict[str, Any]:
    torch.save(state, file := io.BytesIO())
    return torch.load(io.BytesIO(file.getvalue()), weights_only=True)


def require(holds: bool, rule: str) -> None:
    if not holds:
        raise AssertionError(rule)
