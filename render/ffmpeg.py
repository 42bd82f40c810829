"""Sound and video in and out, through ffmpeg. No other module runs it.

Time 0 of a file is the first sample that its first sound track decodes to, after any encoder priming, and later
times are counted in samples. `decode` and `encode` share that clock, which is what keeps a dance on its music.
"""

from __future__ import annotations

import re
import struct
import subprocess
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import IO, Any

import ffmpeg
import imageio_ffmpeg
import numpy as np

# Only containers that hold their own sound. Playlists and scripts (hls, dash, concat, avisynth) open other files.
_CONTAINERS = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dsf,dts,dtshd,dv,eac3,flac,flv,iff,loas,matroska,mlp,mov,mp3,mpc,mpc8,mpeg,"
    "mpegts,mxf,nistsphere,nut,ogg,oma,rm,shn,tak,truehd,tta,voc,w64,wav,wv,xwma"
)
_BT709 = {"colorspace": "bt709", "color_primaries": "bt709", "color_trc": "bt709"}
# The tools that are switched off save bits at low rates. At ours they only double the encoder's time.
_AAC = {"acodec": "aac", "audio_bitrate": "224k", "aac_coder": "fast", "aac_pns": 0, "aac_is": 0, "aac_tns": 0}
# Sun's AU is the simplest stream that states its own layout: magic, header size, data size, coding, rate, channels.
_AU = {"format": "au", "acodec": "pcm_f32be", "map_metadata": -1}
_AU_HEADER = struct.Struct(">4s5I")
_BLOCK_SAMPLES = 1 << 16
_CAUSES = {
    "No such file or directory": "there is no such file",
    "Permission denied": "permission is denied",
    "Is a directory": "it is a folder",
    "No space left on device": "the disk is full",
    "not on whitelist": "it is not a sound or video file",
    "matches no streams": "it has no sound track",
    "Invalid data found": "it is damaged, or not a sound or video file",
}


class FfmpegError(Exception):
    """ffmpeg failed. `cause` is a short plain reason, such as "it has no sound track"."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


@dataclass(frozen=True)
class Sound:
    duration: float | None  # seconds, where the file states it
    rate: int
    channels: int


def probe(path: Path) -> Sound:
    """Describe a file's first sound track without decoding it all."""
    with _running(_open(path)["a:0"].output("pipe:", t=0.01, **_AU), level="info") as run:
        header = run.output.read()
        run.finish()
        log = run.log()
    rate, channels, _ = _layout(header)
    stated = re.search(r"^  Duration: (\d+):(\d+):([\d.]+)", log, re.MULTILINE)
    if not stated or "Estimating duration from bitrate" in log:
        return Sound(None, rate, channels)
    return Sound(int(stated[1]) * 3600 + int(stated[2]) * 60 + float(stated[3]), rate, channels)


def decode(path: Path, *, rate: int) -> Generator[np.ndarray, None, None]:
    """Yield a file's sound as float32 blocks of (samples, channels). Closing the iterator stops ffmpeg."""
    with _running(_open(path)["a:0"].output("pipe:", ar=rate, **_AU)) as run:
        if header := run.output.read(_AU_HEADER.size):
            _, channels, header_size = _layout(header)
            run.output.read(header_size - len(header))
            while block := run.output.read(_BLOCK_SAMPLES * channels * 4):
                whole = len(block) // (channels * 4) * channels
                yield np.frombuffer(block, ">f4", whole).astype(np.float32).reshape(-1, channels)
        run.finish()


def encode(
    frames: Iterable[np.ndarray],
    path: Path,
    *,
    size: tuple[int, int],
    fps: Fraction,
    audio: Path | None = None,
    audio_start: float = 0.0,
    duration: float | None = None,
    preset: str = "veryfast",
    crf: int = 20,
) -> None:
    """Write H.264 video from planar I420 frames (BT.709, limited range, even size), replacing `path`.

    The sound of `audio` plays from `audio_start`, cut or padded with silence to `duration` seconds if that is given.
    """
    raw = ffmpeg.input("pipe:", format="rawvideo", pix_fmt="yuv420p", s=f"{size[0]}x{size[1]}", framerate=str(fps))
    # Tagging the frames themselves tells ffmpeg that there is nothing to convert.
    streams = [raw.filter("setparams", range="tv", **_BT709)]
    options: dict[str, Any] = {"vcodec": "libx264", "preset": preset, "crf": crf, "movflags": "+faststart"}
    if audio is not None:
        sound = probe(audio)
        streams.append(_sound_track(audio, sound, audio_start, duration))
        options |= _AAC | {"ar": 44100 if sound.rate == 44100 else 48000, "ac": min(sound.channels, 2)}
    _feed(ffmpeg.output(*streams, _url(path), map_metadata=-1, map_chapters=-1, **options), frames)


def write_audio(samples: np.ndarray, path: Path, *, rate: int) -> None:
    """Write (samples,) or (samples, channels) floats in the format of `path`'s extension, replacing it."""
    channels = 1 if samples.ndim == 1 else samples.shape[1]
    raw = ffmpeg.input("pipe:", format="f32le", ar=rate, ac=channels)
    options = {"acodec": "libvorbis", "q:a": 4} if path.suffix.lower() == ".ogg" else {}
    _feed(raw.output(_url(path), fflags="+bitexact", **options), [samples.astype("<f4")])


def write_animation(video: Path, path: Path, *, width: int, fps: float) -> None:
    """Turn a video into a looping .webp, replacing `path`."""
    small = _open(video)["v:0"].filter("fps", fps).filter("scale", width, -2, flags="lanczos")
    # libwebp_anim skips blocks that have barely changed, which leaves a patchwork in slow gradients.
    _feed(small.filter("format", "bgra").output(_url(path), vcodec="libwebp", quality=88, loop=0), [])


def _url(path: Path) -> str:
    """With its protocol spelt out, a name cannot be taken for an option or for another protocol."""
    return f"file:{Path(path).absolute()}"


def _open(path: Path) -> Any:
    return ffmpeg.input(_url(path), protocol_whitelist="file", format_whitelist=_CONTAINERS)


def _layout(header: bytes) -> tuple[int, int, int]:
    """The rate, the channels and the header's size of an AU stream."""
    if len(header) < _AU_HEADER.size:
        raise FfmpegError("its sound track is empty")
    _, header_size, _, _, rate, channels = _AU_HEADER.unpack_from(header)
    return rate, channels, header_size


def _sound_track(audio: Path, sound: Sound, start: float, duration: float | None) -> Any:
    # Seeking is only as exact as a file's index, so decode from the top and count samples.
    track = _open(audio)["a:0"].filter("atrim", start_sample=round(start * sound.rate)).filter("asetpts", "N/SR/TB")
    if sound.channels > 8:  # ffmpeg has no rule for mixing these down
        left, right = ("+".join(f"c{n}" for n in range(side, sound.channels, 2)) for side in (0, 1))
        track = track.filter("pan", f"stereo|c0<{left}|c1<{right}")
    if duration is not None:
        samples = max(round(duration * sound.rate), 1)
        track = track.filter("apad", whole_len=samples).filter("atrim", end_sample=samples)
    return track


def _feed(command: Any, buffers: Iterable[np.ndarray]) -> None:
    with _running(command) as run:
        for buffer in buffers:
            try:
                run.input.write(np.ascontiguousarray(buffer).data)
            except OSError:  # ffmpeg has gone, and its log says why
                break
        run.finish()


@dataclass(frozen=True)
class _Run:
    process: subprocess.Popen[bytes]
    input: IO[bytes]
    output: IO[bytes]
    log_file: IO[bytes]

    def log(self) -> str:
        self.log_file.seek(0)
        return self.log_file.read().decode(errors="replace")

    def finish(self) -> None:
        with suppress(OSError):
            self.input.close()
        if self.process.wait() != 0:
            log = self.log()
            known = (cause for sign, cause in _CAUSES.items() if sign in log)
            last_words = log.strip().rpartition("\n")[2] or f"exit code {self.process.returncode}"
            raise FfmpegError(next(known, f"ffmpeg stopped ({last_words})"))


@contextmanager
def _running(command: Any, *, level: str = "error") -> Iterator[_Run]:
    """Run ffmpeg for the length of the block. However the block ends, the process has ended too."""
    program = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-hide_banner", "-nostats", "-y", "-loglevel", level]
    # The log goes to a file: a pipe that nobody reads fills up and stalls a long run.
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command.compile(program), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        assert process.stdin and process.stdout
        try:
            yield _Run(process, process.stdin, process.stdout, log)
        finally:
            process.kill()
            process.wait()
            process.stdout.close()
            with suppress(OSError):
                process.stdin.close()
