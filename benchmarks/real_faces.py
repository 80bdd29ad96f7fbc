"""How well and how fast `prepare` finds faces, and what an LFW evaluation costs.

python benchmarks/real_faces.py DATA --detector YUNET.onnx --video CLIP.mp4

DATA holds lfw-aligned/, lfw-original-sample/ (lfw/ and a landmarks.txt with a photo's path and
ten coordinates on each line) and pointing04/frames/.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from measure import SIMULATE, cost_of, show

import sim
from models.hardware import Hardware
from sim.prepare.detector import Detector
from sim.prepare.folders import PHOTO_SIDES, properties
from sim.prepare.following import choose
from sim.study.life.life import Life


def prepared(source: Path, detector: Path) -> tuple[int, float]:
    """The crops that the command writes, and the seconds that it takes."""
    with tempfile.TemporaryDirectory() as out:
        cost = cost_of(sys.executable, SIMULATE, "prepare", source, out, "--detector", detector)
        return len(list(Path(out).rglob("*.png"))), cost.seconds


def finding(data: Path, detector: Path, video: Path) -> None:
    for name, least in (("lfw-original-sample/lfw", 99), ("pointing04/frames", 95)):
        share = prepared(data / name, detector)[0] / len(list((data / name).rglob("*.jpg")))
        show(f"faces found in {name}", 100 * share, "%", least=least)
    finder, errors = Detector(detector), []
    for line in (data / "lfw-original-sample/landmarks.txt").read_text().splitlines():
        name, *numbers = line.split()
        photo = np.asarray(cv2.imread(str(data / "lfw-original-sample/lfw" / name)))
        if not isinstance(face := choose(finder.faces(photo, PHOTO_SIDES)), str):
            errors.append(abs(face.landmarks - np.array(numbers, float).view(complex)).mean())
    show("  median landmark error on LFW", float(np.median(errors)), "px", most=5)
    show("  largest", max(errors), "px")
    (crops, seconds), (rate, frames) = prepared(video, detector), properties(video)
    show("faces found in the video", 100 * crops / frames, "%")
    show("  speed against playing it", frames / rate / seconds, "times", least=1)


def lfw(data: Path) -> None:
    torch.set_num_threads(1)
    variant = sim.load("headcam", [f"probes.lfw.path={data / 'lfw-aligned'}"]).variants[0]
    probe = variant.scenario.probes["lfw"]
    probe.read_inputs(variant.scenario.faces.size)
    life = Life(variant, 0, Hardware.find("cpu"))
    for occasion in ("first of a life, with floors", "each later one"):
        started = time.perf_counter()
        list(probe.measure(life.lab))
        show(f"cached LFW, {occasion}", time.perf_counter() - started, "s", most=3)
        life.world.step()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--detector", type=Path, required=True)
    parser.add_argument("--video", type=Path, required=True)
    arguments = parser.parse_args()
    finding(arguments.data, arguments.detector, arguments.video)
    lfw(arguments.data)
