"""Tell identical frames or settings from different ones without keeping them."""

import hashlib
import json

import numpy as np


def fingerprints(frames: np.ndarray) -> list[int]:
    digests = (hashlib.sha256(frame.tobytes()).digest() for frame in frames)
    return [int.from_bytes(digest[:7]) for digest in digests]


def fingerprint(array: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]
