"""From a scene to frames, and to a video file. The renderer loads with the first frame, not with this module."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from studio.errors import StudioError, checked
from studio.files import writing
from studio.picture import Picture

if TYPE_CHECKING:
    import numpy as np

    from render.camera import View
    from render.mesh import Mesh
    from render.painter import Painter
    from studio.staging import Scene

__all__ = ["VIDEO_SUFFIXES", "Picture", "frames", "troupe", "write_video"]

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".mkv")
# Beside veryfast, this takes a quarter less time and keeps the backdrop's gradients smooth, in a larger file.
_PRESET = "superfast"
_POSED_TOGETHER = 120  # frames


def frames(
    scene: Scene, *, start: float, end: float, size: tuple[int, int] = (1280, 720), fps: float | Fraction = 30
) -> Generator[np.ndarray, None, None]:
    """Flat uint8 I420 frames for the song times `start + i / fps` up to `end`, and at least one."""
    import numpy as np

    from render.skinning import dual_quaternions
    from render.stream import in_order

    picture = checked(Picture, size=size, fps=float(fps))
    count = _count(start, end, picture)
    painter = _painter(len(scene.motions), picture.size, scene.radius)

    def jobs() -> Iterator[tuple[np.ndarray, View]]:
        for first in range(0, count, _POSED_TOGETHER):
            times = start + np.arange(first, min(first + _POSED_TOGETHER, count)) / float(picture.rate)
            poses = dual_quaternions(painter.mesh, scene.bones(times))
            yield from zip(poses, scene.views(times, picture.size), strict=True)

    return in_order(painter.draw, jobs())


def write_video(
    scene: Scene,
    path: Path,
    *,
    start: float,
    end: float,
    audio: Path | None = None,
    size: tuple[int, int] = (1280, 720),
    fps: float | Fraction = 30,
    overwrite: bool = False,
    progress: Callable[[float], None] | None = None,
) -> None:
    """Film the song times from `start` to `end`, with the same stretch of `audio`.

    `progress` hears the share done after each frame. An exception from it cancels, and leaves no file or process.
    """
    from render import ffmpeg

    path, picture = Path(path), checked(Picture, size=size, fps=float(fps))
    if path.suffix.lower() not in VIDEO_SUFFIXES:
        raise StudioError(f'"{path}" is not the name of a video. End it with one of {", ".join(VIDEO_SUFFIXES)}.')
    count = _count(start, end, picture)

    def reported(drawn: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
        for done, frame in enumerate(drawn, start=1):
            yield frame
            if progress:
                progress(done / count)

    with (
        writing(path, overwrite=overwrite) as scratch,
        closing(frames(scene, start=start, end=end, size=size, fps=fps)) as drawn,
    ):
        try:
            ffmpeg.encode(
                reported(drawn),
                scratch,
                size=picture.size,
                fps=picture.rate,
                audio=audio,
                audio_start=start,
                duration=float(count / picture.rate),
                preset=_PRESET,
            )
        except ffmpeg.FfmpegError as error:
            sound = f' with the sound of "{audio}"' if audio else ""
            raise StudioError(f'Cannot write "{path}"{sound}: {error.cause}. Put that right and try again.') from error


def _count(start: float, end: float, picture: Picture) -> int:
    if not 0 <= start <= end < math.inf:
        raise StudioError(
            f"A video cannot run from {start:g} s to {end:g} s. Choose a start before the end, from 0 on."
        )
    return max(round((end - start) * picture.rate), 1)


def troupe(dancers: int) -> Mesh:
    """So many mannequins as one mesh, each in its own colour."""
    from render.look import DANCERS
    from render.mesh import MANNEQUIN, Mesh, merge

    mannequin = Mesh.load(MANNEQUIN)
    return merge([mannequin.tinted(DANCERS[n % len(DANCERS)]) for n in range(dancers)])


@lru_cache(maxsize=8)
def _painter(dancers: int, size: tuple[int, int], radius: float) -> Painter:
    from render.painter import Painter

    return Painter(troupe(dancers), size=size, radius=radius)
