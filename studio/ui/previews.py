"""What the browser plays: short segments of picture and sound, made when first asked for.

A segment is a run of JPEG frames and not a video, so the page can show any frame at once, swap one segment while its
neighbours play, and keep to the audio clock.
"""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import soundfile

from models.body.motion import FPS
from studio.audio.decode import waveform
from studio.project import Project
from studio.project.reel import Reel
from studio.project.sound import RATE, write_wav
from studio.project.spans import Span
from studio.ui.cache import cached
from studio.video import frames

SIZE = (960, 540)
POSTER_SIZE = (256, 144)
SEGMENT_FRAMES = FPS
CHUNK_SECONDS = 4
_PEAKS_PER_SECOND = 100
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 88)
# From limited-range BT.709 Y, Cb and Cr, and a constant, to blue, green and red. OpenCV's own conversion is BT.601.
_TO_BGR = np.array([[1.1644, 2.1124, 0, -289.02], [1.1644, -0.2132, -0.5329, 76.88], [1.1644, 0, 1.7927, -248.10]])


def segment(reel: Reel, index: int) -> Path:
    """A file of JPEG frames, each after its length as a 32-bit big-endian number."""
    span = Span(start=index * SEGMENT_FRAMES, end=min((index + 1) * SEGMENT_FRAMES, reel.frames))

    def draw(path: Path) -> None:
        path.write_bytes(b"".join(struct.pack(">I", len(jpeg)) + jpeg for jpeg in _jpegs(reel, span, SIZE)))

    return cached(reel.fingerprint(span), ".frames", draw)


def poster(reel: Reel, frame: int) -> Path:
    span = Span(start=frame, end=frame + 1)
    return cached(reel.fingerprint(span), ".jpg", lambda path: path.write_bytes(*_jpegs(reel, span, POSTER_SIZE)))


def sound(project: Project, index: int) -> bytes:
    """One chunk of the song, as a WAV file."""
    duration = project.analysis.duration
    song = cached(_song_key(project), ".wav", lambda path: write_wav(project.audio, path, start=0, end=duration))
    samples, _ = soundfile.read(song, CHUNK_SECONDS * RATE, index * CHUNK_SECONDS * RATE, dtype="int16", fill_value=0)
    soundfile.write(chunk := io.BytesIO(), samples, RATE, format="WAV")
    return chunk.getvalue()


def peaks(project: Project) -> Path:
    """A file with a byte for the waveform's height at each of evenly spaced times."""

    def measure(path: Path) -> None:
        heights = waveform(project.audio, round(project.analysis.duration * _PEAKS_PER_SECOND))
        path.write_bytes((heights * (255 / max(heights.max(), 1e-9))).astype(np.uint8).tobytes())

    return cached(_song_key(project), ".peaks", measure)


def _song_key(project: Project) -> str:
    stat = project.audio.stat()
    return f"{project.audio} {stat.st_size} {stat.st_mtime_ns}"


def _jpegs(reel: Reel, span: Span, size: tuple[int, int]) -> Iterator[bytes]:
    width, height = size
    for frame in frames(reel.scene(span), start=span.start / FPS, end=span.end / FPS, size=size, fps=FPS):
        luma, chroma = np.split(frame.ravel(), [width * height])
        planes = [cv2.resize(plane, size) for plane in chroma.reshape(2, height // 2, width // 2)]
        picture = cv2.transform(cv2.merge([luma.reshape(height, width), *planes]), _TO_BGR)
        yield cv2.imencode(".jpg", picture, _JPEG)[1].tobytes()
