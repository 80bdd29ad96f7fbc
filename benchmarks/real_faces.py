"""How well `prepare` finds and follows faces, and what an LFW evaluation costs.

python benchmarks/real_faces.py DATA --detector YUNET.onnx

DATA holds lfw-aligned/, lfw-original-sample/ (lfw/ and a landmarks.txt with a photo's path and
ten coordinates on each line), london/ and pointing04/frames/.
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
from PIL import Image

import sim
from models.hardware import Hardware
from sim.prepare.detector import Detector, level
from sim.prepare.folders import PHOTO_SIDES
from sim.prepare.following import choose
from sim.prepare.likeness import SAME, difference, head_of
from sim.study.life.life import Life


def prepared(source: Path, detector: Path, *options: str) -> list[str]:
    """The crops that the command writes."""
    with tempfile.TemporaryDirectory() as out:
        cost_of(sys.executable, SIMULATE, "prepare", source, out, "--detector", detector, *options)
        return [file.relative_to(out).as_posix() for file in Path(out).rglob("*.png")]


def finding(data: Path, detector: Path) -> None:
    for name, least in (("lfw-original-sample/lfw", 99), ("pointing04/frames", 95)):
        share = len(prepared(data / name, detector)) / len(list((data / name).rglob("*.jpg")))
        show(f"faces found in {name}", 100 * share, "%", least=least)
    crops = prepared(data / "london", detector, "--layout", "{clip}/{person}_*.jpg")
    for view, least in (("front", 98), ("3quarter", 98), ("profile", 0)):
        share = sum(view in crop for crop in crops) / len([*data.glob(f"london/*{view}/*.jpg")])
        show(f"faces found in london, {view}", 100 * share, "%", least=least)
    finder, errors = Detector(detector), []
    for line in (data / "lfw-original-sample/landmarks.txt").read_text().splitlines():
        name, *numbers = line.split()
        photo = np.asarray(cv2.imread(str(data / "lfw-original-sample/lfw" / name)))
        if not isinstance(face := choose(finder.faces(photo, PHOTO_SIDES)), str):
            errors.append(abs(face.landmarks - np.array(numbers, float).view(complex)).mean())
    show("  median landmark error on LFW", float(np.median(errors)), "px", most=5)
    show("  largest", max(errors), "px")


def following(data: Path, detector: Path) -> None:
    """Which pairs of frames a track would join. The threshold was set on people 1 to 8."""
    finder, heads, wrong = Detector(detector), {}, []
    for file in data.glob("pointing04/frames/*/*/*.jpg"):
        if (person := int(file.parts[-3][-2:])) > 8:
            photo, pan = np.asarray(cv2.imread(str(file))), int(file.stem.partition("pan")[2])
            face = finder.faces(photo, PHOTO_SIDES)[0]
            heads[person, file.parent.name, pan] = head_of(photo, face)
            for angle in range(30, 360, 30) if pan in (-30, 0, 45) else ():
                askew = np.asarray(Image.fromarray(photo).rotate(angle, expand=True))
                found = finder.faces(askew, PHOTO_SIDES)
                turn = found and level(found[0]) / level(face) / np.exp(1j * np.radians(angle))
                wrong.append(not turn or abs(np.angle(turn, deg=True)) > 20)
    show(f"of {len(wrong)} tilted faces, missed or left askew", 100 * float(np.mean(wrong)), "%")
    pairs = {
        "one person, 15° on": [(a, b) for a in heads if (b := (*a[:2], a[2] + 15)) in heads],
        "two people": [
            (a, b) for a in heads for b in heads if a[0] < b[0] and abs(a[2] - b[2]) < 20
        ],
    }
    for name, own in pairs.items():
        joined = np.mean([difference(heads[a], heads[b]) < SAME for a, b in own])
        show(f"of {len(own)} pairs of {name}, joined", 100 * float(joined), "%")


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
    arguments = parser.parse_args()
    finding(arguments.data, arguments.detector)
    following(arguments.data, arguments.detector)
    lfw(arguments.data)
