"""Make videos for the tests of `prepare`."""

from fractions import Fraction

import av
import numpy as np
from PIL import Image


def film(file, pictures, rate=5, codec="libx264", times=None, aspect=None, sound=0, **tags):
    """`times` are in seconds, and `sound` is how long a silent sound track lasts."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(file), "w") as video:
        video.metadata.update(tags)
        stream = video.add_stream(codec, rate, {"g": "8"}, bit_rate=4_000_000)
        stream.codec_context.width, stream.codec_context.height = pictures[0].size
        if times:
            stream.codec_context.time_base = Fraction(1, 1000)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        audio = sound and video.add_stream("aac", 8000, layout="mono")
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_image(picture)
            if times:
                frame.pts, frame.time_base = round(1000 * times[number]), Fraction(1, 1000)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
        if audio:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound), "f4"), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            video.mux([*audio.encode(silence), *audio.encode()])
    return file


def wall(size):
    return Image.new("RGB", size, "grey")
