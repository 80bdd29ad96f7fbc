"""How fast `prepare` takes 1080p video, in how much memory, and whether it survives a kill.

python benchmarks/video.py CLIP.mp4 --detector YUNET.onnx

CLIP shows a face. It is enlarged, tilted to and fro and given a camera's noise, and the face is in
view for two thirds of the time, which is several times as much as in an infant's recordings.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import av
import cv2
import numpy as np
from measure import SIMULATE, cost_of, show

from sim.files import checksum

RATE, SECONDS, BITS = 30, 15, 16_000_000  # the last is a second's, as head cameras record


def film(clip: Path, file: Path, **options: str) -> None:
    rng = np.random.default_rng(0)
    with av.open(str(clip)) as source, av.open(str(file), "w") as video:
        stream = video.add_stream("libx264", RATE, {"preset": "veryfast"} | options, bit_rate=BITS)
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.width, stream.codec_context.height = 1920, 1080
        for number, frame in zip(range(RATE * SECONDS), source.decode(video=0), strict=False):
            picture: np.ndarray = frame.to_ndarray(width=1920, height=1080, format="bgr24")
            tilt = cv2.getRotationMatrix2D((960, 540), 60 * np.sin(number / 40), 1)
            picture = cv2.warpAffine(picture, tilt, (1920, 1080), borderMode=cv2.BORDER_REFLECT)
            if number // RATE % 3 == 2:
                picture = np.tile(picture[:270, :480], (4, 4, 1))
            noisy = cv2.add(picture, rng.integers(8, size=picture.shape, dtype=np.uint8))
            video.mux(stream.encode(av.VideoFrame.from_ndarray(noisy.astype(np.uint8), "bgr24")))
        video.mux(stream.encode())


def repeated(short: Path, file: Path, times: int) -> Path:
    with av.open(str(file), "w") as video:
        for turn in range(times):
            with av.open(str(short)) as source:
                own = source.streams.video[0]
                if not turn:
                    stream = video.add_stream_from_template(own)
                for packet in source.demux(own):
                    if packet.pts is not None and packet.dts is not None:
                        shift = turn * (own.duration or 0)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = stream
                        video.mux(packet)
    return file


def main(clip: Path, detector: Path) -> None:
    def words(file: Path, out: str) -> list[str]:
        options = "--headcam", "--detector", detector
        return [*map(str, (sys.executable, SIMULATE, "prepare", file, place / out, *options))]

    def contents(out: str) -> dict[Path, str]:
        return {file.relative_to(place / out): checksum(file) for file in (place / out).rglob("*")}

    with tempfile.TemporaryDirectory() as scratch:
        film(clip, short := (place := Path(scratch)) / "short.mp4")
        for minutes in (2, 20):
            file = repeated(short, place / f"2026-03-01 {minutes}.mp4", 60 * minutes // SECONDS)
            cost = cost_of(*words(file, "whole" + str(minutes)))
            speed = 60 * minutes / cost.seconds
            show(f"{minutes} minutes of 1080p, against playing them", speed, "times", least=5)
            show("  peak memory", cost.gigabytes, "GB")
        with suppress(subprocess.TimeoutExpired):  # which kills it
            subprocess.run(words(file, "killed"), timeout=0.75 * cost.seconds)
        started = time.perf_counter()
        cost_of(*words(file, "killed"))
        rest = (time.perf_counter() - started) / cost.seconds
        show("  after a kill at 75%, the rest of the time", 100 * rest, "%", most=35)
        is_same = contents("killed") == contents(f"whole{minutes}")
        show("  the same files as without the kill", is_same, "", least=1)
        film(clip, short, bf="0")
        cost = cost_of(*words(repeated(short, file, 120 // SECONDS), "plain"))
        show(
            "2 minutes with no B-frames, so that all are decoded",
            120 / cost.seconds,
            "times",
            least=5,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--detector", type=Path, required=True)
    arguments = parser.parse_args()
    main(arguments.clip, arguments.detector)
