"""How alike two sightings of a head are, by their colours and their detail.

This tells whether a face is still the same one a moment later. It does not recognise anybody.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from sim.prepare.detector import Face, cut, level

SIDE, REACH = 48, 1.32  # of a picture of a head, in pixels and in heights of its face
WEIGHTS = np.array([1, 3, 3])  # of lightness and of the two axes of colour
# Among Pointing'04's first eight people, in one room and pose, no two came under 0.85.
SAME = 0.65
SAME_LATER = SAME / 2  # after a break, when nothing else says that it is the same face


def head_of(picture: np.ndarray, face: Face) -> np.ndarray:
    gain = level(face) * SIDE / (REACH * face.height)
    return cut(picture, gain, SIDE * (0.5 + 0.5j) - gain * face.centre, SIDE)


def colours(head: np.ndarray) -> np.ndarray:
    """The spread of colours in eight bands from top to bottom, which a turn hardly changes."""
    bands = cv2.cvtColor(head, cv2.COLOR_BGR2LAB)[:, 10:-10].reshape(8, -1, 3)
    quantiles = (np.linspace(0.1, 0.9, 5) * bands.shape[1]).astype(int)
    return (np.sort(bands, axis=1, kind="stable")[:, quantiles] * WEIGHTS).ravel()


def difference(one: np.ndarray, other: np.ndarray) -> float:
    """That in colours, times that in the face's detail once optical flow has undone any turn."""
    first, second = (cv2.cvtColor(head, cv2.COLOR_BGR2GRAY) for head in (one, other))
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    finder.setFinestScale(0)
    flow = finder.calc(first, second, np.zeros((*first.shape, 2), np.float32))
    rows, columns = np.indices(first.shape, np.float32)
    places = columns + flow[..., 0], rows + flow[..., 1]
    moved = cv2.remap(second, *places, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    parts = (own[2:-2, 8:-8].astype(np.float32) for own in (first, moved))
    a, b = (own - cv2.GaussianBlur(own, (0, 0), 2) for own in parts)
    correlation = (a * b).sum() / max(1e-6, np.linalg.norm(a) * np.linalg.norm(b))
    return float(abs(colours(one) - colours(other)).mean() * (1 - correlation))


def alike_together(heads: Iterable[np.ndarray]) -> list[int]:
    """An order in which each head is followed by the most alike of those that are left."""
    features = np.array([colours(head) for head in heads], np.float32)
    lengths, order = np.square(features).sum(axis=-1), [0][: len(features)]
    while len(order) < len(features):
        lengths[order[-1]] = np.inf
        order.append(int(np.argmin(lengths - 2 * features @ features[order[-1]])))
    return order
