"""The infant's brain, as its world knows it."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from models.arrays import Frames, Vectors
from models.experience import Night, Track
from sim.world.gaze import familiarity


class HistoryDiffers(Exception):
    """A restored world did not live the days that the saved one had."""


class LentBrain:
    """It notes each answer that the brain gives to the world, a user's agents included.

    While a world is being restored there is no brain, and the `earlier` answers are given again.
    """

    def __init__(self, brain: Any, answers: list[Any], earlier: Iterable[Any] = ()) -> None:
        self._brain, self._answers, self._earlier = brain, answers, iter(earlier)

    @property
    def is_present(self) -> bool:
        return self._brain is not None

    def see(self, track: Track) -> None:
        self._brain.see(track)

    def sleep(self, night: Night) -> None:
        self._brain.sleep(night)

    def embed(self, frames: Frames) -> Vectors:
        return self._array(lambda: self._brain.embed(frames))

    def distances(self, embeddings: Vectors) -> Vectors:
        return self._array(lambda: self._brain.distances(embeddings))

    def familiarity(self, frames: Callable[[], Frames]) -> Vectors:
        """That of each frame. They are made only if there is a brain to see them."""

        def ask() -> Vectors:
            distances = self._brain.distances(self._brain.embed(frames()), False)
            return familiarity(distances, self._brain.exposure)

        return self._array(ask)

    def recognise(self, frames: Frames) -> list[str | None]:
        return list(self._answer(lambda: self._brain.recognise(frames)))

    @property
    def people(self) -> list[str]:
        return list(self._answer(lambda: self._brain.people))

    @property
    def threshold(self) -> float:
        return self._answer(lambda: self._brain.threshold)

    def _array(self, ask: Callable[[], Vectors]) -> Vectors:
        """By way of bytes, which a checkpoint can hold."""
        shape, numbers = self._answer(lambda: ((own := ask()).shape, own.astype("<f4").tobytes()))
        return np.frombuffer(numbers, "<f4").reshape(shape).copy()

    def _answer(self, ask: Callable[[], Any]) -> Any:
        answer = ask() if self.is_present else next(self._earlier, None)
        if answer is None:
            raise HistoryDiffers
        self._answers.append(answer)
        return answer
