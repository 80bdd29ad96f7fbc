"""Find faces with YuNet, and cut them out on the ArcFace template."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
lazy from huggingface_hub import hf_hub_download

from sim.errors import UserError
from sim.faces.photos.align import to_template

HUB_MODEL = ("opencv/face_detection_yunet", "face_detection_yunet_2023mar.onnx")
CANDIDATE, CONFIDENCE = 0.45, 0.8  # the scores that a face needs as it lies, and once upright
SURE = 0.92  # no face that is upside down or on its side has been seen to reach this score
SMALLEST = 20  # pixels of face height, under which there is too little to learn from
ROUGH, FINE = 96, 160  # the sides of the cuts in which a face is turned, and then measured
LEVELLINGS = 3  # the most times that a tilted face is levelled and measured again
FRONTAL = 0.3  # how far the nose may lie to one side, in eye distances; about 35 degrees


class Face(NamedTuple):
    """Places are x + iy, in the pixels of the whole picture."""

    centre: complex
    height: float
    landmarks: np.ndarray
    prominence: float = 0  # larger for a face that is big and near the middle
    score: float = 0

    @property
    def is_frontal(self) -> bool:
        left, right, nose = self.landmarks[:3]
        return bool(abs(((nose - left) / (right - left + 1e-9)).real - 0.5) < FRONTAL)


def model_file(named: Path | None) -> Path:
    if named:
        return named
    try:
        return Path(hf_hub_download(*HUB_MODEL))
    except Exception as error:  # the hub's client has many kinds, and all have one remedy
        raise UserError(
            f"The face detector could not be fetched ({type(error).__name__}). Download "
            f"{HUB_MODEL[1]} from huggingface.co/{HUB_MODEL[0]} and name it with --detector."
        ) from None


class Detector:
    def __init__(self, model: Path) -> None:
        if not model.is_file():
            raise UserError(f"{model}: there is no such file.")
        self.model = model
        cv2.setNumThreads(1)  # its work is too small to share, and decoding needs the cores
        # OpenCV 4.12 and earlier have this function at the top.
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)
        try:
            self.network = cv2.FaceDetectorYN.create(str(model), "", (320, 320), CANDIDATE)
        except cv2.error:
            raise UserError(
                f"{model}: OpenCV {cv2.__version__} cannot read this as a YuNet model. "
                "One that takes pictures of any size needs OpenCV 5."
            ) from None

    def faces(self, picture: np.ndarray, sides: tuple[int, ...]) -> list[Face]:
        """The faces in a BGR picture, whichever way up they are, the most prominent first.

        YuNet knows faces of up to about 300 pixels, so the picture is shrunk to each of `sides`
        in turn until one shows a face. It notices a face that is upside down, but often not one
        that lies on its side, so it also looks at the picture turned by a quarter.
        """
        height, width = picture.shape[:2]
        found: list[Face] = []
        for scale in dict.fromkeys(min(1, side / max(height, width)) for side in sides):
            small = shrunk(picture, scale)
            rough = self.look(small, scale, 0)
            rough += self.look(cv2.rotate(small, 0), 1j * scale, small.shape[0])  # clockwise
            for face in sorted(rough, key=lambda face: -face.score):
                if face.height < SMALLEST or any(overlap(face, other) for other in found):
                    continue
                own = self.upright(picture, face)
                if own and own.score >= CONFIDENCE and not any(overlap(own, f) for f in found):
                    off = np.hypot(own.centre.real / width - 0.5, own.centre.imag / height - 0.5)
                    found.append(own._replace(prominence=own.height * np.exp(-((off / 0.4) ** 2))))
            if found:
                break
        return sorted(found, key=lambda face: -face.prominence)

    def look(self, view: np.ndarray, gain: complex, shift: complex) -> list[Face]:
        """The faces in a view that has each point of the picture at `gain * point + shift`."""
        self.network.setInputSize((view.shape[1], view.shape[0]))
        rows, found = self.network.detect(view)[1], []
        for row in () if rows is None else rows:
            corner, extent, *landmarks = row[:14].astype(float).view(complex)
            centre, *points = (np.array([corner + extent / 2, *landmarks]) - shift) / gain
            if np.isfinite(row).all() and np.ptp(np.real(points)) + np.ptp(np.imag(points)) > 0:
                height, score = float(extent.imag / abs(gain)), float(row[14])
                found.append(Face(complex(centre), height, np.array(points), 0, score))
        return found

    def upright(self, picture: np.ndarray, face: Face) -> Face | None:
        """YuNet puts the eyes on top of any face, but is surest of one that is the right way up."""

        def best(side: int, turns: list[complex]) -> Face | None:
            found = []
            for gain in (turn * side / (2 * face.height) for turn in turns):
                shift = side * (0.5 + 0.5j) - gain * face.centre
                own = cut(view, gain / scale, shift - gain * origin / scale, side)
                found += self.look(own, gain, shift)
            near = (own for own in found if overlap(own, face))
            return max(near, key=lambda own: own.score, default=None)

        # All the turned views are cut from this one, which is quicker than from a large picture.
        scale, wide = FINE / (2 * face.height), round(1.45 * FINE)
        origin = wide * (0.5 + 0.5j) - scale * face.centre
        view = cut(picture, scale, origin, wide)
        turned = best(FINE, [before := level(face)])
        if not turned or turned.score < SURE:
            turned, before = best(ROUGH, [1j ** (eighth / 2) for eighth in range(8)]), 0
        for _ in range(LEVELLINGS):
            if turned and abs(level(turned) - before) > 0.15:
                turned = best(FINE, [before := level(turned)]) or turned
        return turned


def level(face: Face) -> complex:
    """The turn that puts the eyes above the mouth, which holds in a profile too."""
    down = face.landmarks[3:].mean() - face.landmarks[:2].mean()
    return 1j * abs(down) / down if down else 1


def overlap(one: Face, other: Face) -> bool:
    return abs(one.centre - other.centre) < 0.4 * max(one.height, other.height)


def shrunk(picture: np.ndarray, scale: float) -> np.ndarray:
    size = [max(1, round(scale * side)) for side in picture.shape[1::-1]]
    while scale <= 1 / 2 and not any(side % 2 for side in picture.shape[:2]):
        # OpenCV halves a picture several times as fast as it shrinks one by any other factor.
        picture, scale = cv2.resize(picture, None, None, 0.5, 0.5, cv2.INTER_AREA), 2 * scale
    return picture if scale == 1 else cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def aligned(picture: np.ndarray, face: Face, size: int) -> np.ndarray:
    gain, shift = (complex(size * part) for part in to_template(face.landmarks))
    return cut(picture, gain, shift, size)


def cut(picture: np.ndarray, gain: complex, shift: complex, size: int) -> np.ndarray:
    """A square that has each point of the picture at `gain * point + shift`."""
    # Warping samples single points, so a large face is first averaged down to near its size.
    middle, reach = ((0.5 + 0.5j) * size - shift) / gain, 0.75 * size / abs(gain)
    height, width, step = *picture.shape[:2], 2 ** max(0, round(-np.log2(abs(gain))))
    step = min(step, height, width)
    left = int(np.clip(middle.real - reach, 0, width - step))
    top = int(np.clip(middle.imag - reach, 0, height - step))
    bottom, right = (max(int(end + reach), 0) for end in (middle.imag, middle.real))
    part = picture[top : max(bottom, top + step), left : max(right, left + step)]
    part = shrunk(part[: len(part) // step * step, : part.shape[1] // step * step], 1 / step)
    shift += gain * (complex(left, top) + (0.5 + 0.5j) * step) - (0.5 + 0.5j)
    gain *= step
    matrix = np.array([[gain.real, -gain.imag, shift.real], [gain.imag, gain.real, shift.imag]])
    return cv2.warpAffine(part, matrix, (size, size), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
