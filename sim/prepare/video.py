"""Decode a video into some of its frames, with their times and with square pixels."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer

from sim.faces.photos.images import BrokenPicture

LONGEST_SIDE = 1920  # larger frames are scaled down to this
THREADS = 16  # more than there are cores, so that decoding goes on while a frame is looked at
FINE = 0.15  # bits a pixel, above which a video has no blocks that are worth the time to smooth
MOST_MISSING = 2  # seconds by which an undamaged video may end before it says it does


class Sampling(NamedTuple):
    rate: float  # frames a second
    every: int | None = None  # or else one frame in so many

    def takes(self, at: Position, before: float) -> bool:
        """`before` is the time of the frame before."""
        if self.every:
            return at.number % self.every == 0
        last, this = (math.floor(time * self.rate + 1e-3) for time in (before, at.time))
        return this > last or not at.number


@dataclass
class Position:
    """How far a video has been read. It holds plain numbers, so that it can be saved."""

    number: int = -1  # of the last frame
    time: float = 0  # at which that began, in seconds from the first
    length: float = 0  # up to its end
    stamp: int | None = None  # the time that the file gives it
    packet: int = 0  # that of a key frame from which it can be decoded again
    damage: float | None = None  # the time at which the first was found


def open_video(path: Path) -> InputContainer:
    try:
        video = av.open(str(path.resolve()), "r")
    except av.FFmpegError:
        raise BrokenPicture("it cannot be read as a video") from None
    if not video.streams.video or not video.streams.video[0].codec_context:
        video.close()
        raise BrokenPicture("it has no pictures that can be decoded")
    return video


def creation_time(path: Path) -> str:
    with open_video(path) as video:
        facts = video.metadata
    return facts.get("com.apple.quicktime.creationdate") or facts.get("creation_time", "")


def sampled_frames(path: Path, sampling: Sampling, at: Position) -> Iterator[np.ndarray]:
    """BGR pictures after `at`, which is kept up to date."""
    with open_video(path) as video:
        stream = video.streams.best("video")
        assert isinstance(stream, av.VideoStream)
        tick, usual = float(stream.time_base or 0), 1 / float(stream.guessed_rate or 30)
        decoder, is_catching_up = stream.codec_context, at.number >= 0
        decoder.thread_type, decoder.thread_count = "AUTO", THREADS
        # Where most frames are not wanted, those that no other frame needs are not decoded.
        if is_sparse := not sampling.every and sampling.rate * usual <= 1 / 4:
            decoder.skip_frame = "NONREF"
        bits = usual * (decoder.bit_rate or video.bit_rate or 0)  # of a frame
        if bits > FINE * decoder.width * decoder.height:
            decoder.options = {"skip_loop_filter": "all"}
        for frame in decoded(video, stream, at):
            if is_catching_up:
                is_catching_up = frame.pts != at.stamp
                continue
            # Frames may come at any intervals. Where files were joined, the clock may go back.
            step = 0 if frame.pts is None or at.stamp is None else (frame.pts - at.stamp) * tick
            before, at.time = at.time, at.time + (step if step > 0 else usual) * (at.number >= 0)
            at.number = max(at.number + 1, round(at.time / usual) * is_sparse)
            at.stamp = frame.pts
            at.length = at.time + ((frame.duration or 0) * tick or usual)
            if sampling.takes(at, before):
                yield square_pixels(frame, float(stream.sample_aspect_ratio or 1))
        if at.number < 0 or is_catching_up:
            raise BrokenPicture("it cannot be read as a video")
        if at.damage is None and promised_length(stream) > at.length + MOST_MISSING:
            at.damage = at.length


def decoded(video: InputContainer, stream: av.VideoStream, at: Position) -> Iterator[av.VideoFrame]:
    """Every frame that can be decoded, from `at.packet` on."""
    packets, first = video.demux(stream), at.packet
    keys: list[tuple[int, int]] = []  # the number and the time of key frames that are yet to show
    for number in count():
        packet = None
        try:
            if (packet := next(packets, None)) is None:
                return
            if number < first:
                continue
            if packet.is_keyframe and packet.pts is not None:
                keys.append((number, packet.pts))
            frames = packet.decode()
        except av.FFmpegError:
            at.damage = at.length if at.damage is None else at.damage
            if packet is None:
                return
            continue
        for frame in frames:
            if keys and frame.pts is not None and frame.pts >= keys[0][1]:
                at.packet = keys.pop(0)[0]
            if isinstance(frame, av.VideoFrame):
                yield frame


def promised_length(stream: av.VideoStream) -> float:
    """That of the pictures alone, in seconds. The sound may go on for longer."""
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    with suppress(ValueError):  # Matroska has it as text
        hours, minutes, seconds = map(float, stream.metadata.get("DURATION", "").split(":"))
        start = float((stream.start_time or 0) * (stream.time_base or 0))
        return 3600 * hours + 60 * minutes + seconds - start
    return 0


def square_pixels(frame: av.VideoFrame, aspect: float) -> np.ndarray:
    width, height = frame.width * aspect, frame.height
    scale = min(1, LONGEST_SIDE / max(width, height))
    return frame.to_ndarray(
        width=max(1, round(scale * width)), height=max(1, round(scale * height)), format="bgr24"
    )
