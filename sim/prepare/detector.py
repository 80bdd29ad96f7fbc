"""Find faces with YuNet, and cut them out on the ArcFace template."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from sim.errors import UserError
from sim.faces.photos.align import to_template

HUB_MODEL = ("opencv/face_detection_yunet", "face_detection_yunet_2023mar.onnx")
CONFIDENCE = 0.7
SMALLEST = 20  # pixels of face height, under which there is too little to learn from


class Face(NamedTuple):
    """Places are x + iy, in the pixels of the whole picture."""

    centre: complex
    height: float
    landmarks: np.ndarray
    prominence: float  # larger for a face that is big and near the middle


def model_file(named: Path | None) -> Path:
    if named:
        return named
    from huggingface_hub import hf_hub_download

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
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        try:
            self.network = cv2.FaceDetectorYN.create(str(model), "", (320, 320), CONFIDENCE)
        except cv2.error:
            raise UserError(f"{model}: OpenCV cannot read this as a YuNet model.") from None

    def faces(self, picture: np.ndarray, sides: tuple[int, ...]) -> list[Face]:
        """The faces in a BGR picture, the most prominent first.

        YuNet knows faces of up to about 300 pixels, so the picture is shrunk to each of `sides`
        in turn until one shows a face.
        """
        height, width = picture.shape[:2]
        for scale in dict.fromkeys(min(1, side / max(height, width)) for side in sides):
            small = shrunk(picture, scale)
            self.network.setInputSize((small.shape[1], small.shape[0]))
            rows = self.network.detect(small)[1]
            found = [
                face_from(row / scale, width, height) for row in (() if rows is None else rows)
            ]
            if found := [face for face in found if face.height >= SMALLEST]:
                return sorted(found, key=lambda face: -face.prominence)
        return []


def shrunk(picture: np.ndarray, scale: float) -> np.ndarray:
    size = [max(1, round(scale * side)) for side in picture.shape[1::-1]]
    return picture if scale == 1 else cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def face_from(row: np.ndarray, width: int, height: int) -> Face:
    corner, extent, *landmarks = row[:14].astype(float).view(complex)
    centre = corner + extent / 2
    off_centre = np.hypot(centre.real / width - 0.5, centre.imag / height - 0.5)
    prominence = extent.imag * np.exp(-((off_centre / 0.4) ** 2))
    return Face(centre, extent.imag, np.array(landmarks), prominence)


def aligned(picture: np.ndarray, face: Face, size: int) -> np.ndarray:
    gain, shift = (size * part for part in to_template(face.landmarks))
    # Warping samples single points, so a large face is first averaged down to about its size.
    middle, reach = ((0.5 + 0.5j) * size - shift) / gain, 0.75 * size / abs(gain)
    left, top = (max(0, int(value - reach)) for value in (middle.real, middle.imag))
    part = picture[top : int(middle.imag + reach), left : int(middle.real + reach)]
    scale = min(1.0, float(abs(gain)))
    shift += gain * (complex(left, top) + (0.5 + 0.5j) / scale) - (0.5 + 0.5j)
    gain /= scale
    matrix = np.array([[gain.real, -gain.imag, shift.real], [gain.imag, gain.real, shift.imag]])
    edges = cv2.BORDER_REPLICATE
    return cv2.warpAffine(shrunk(part, scale), matrix, (size, size), None, cv2.INTER_CUBIC, edges)
