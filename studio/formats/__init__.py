"""Motion files, by extension. Timelines for video editors are in `timeline`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from studio.errors import StudioError
from studio.files import writing

if TYPE_CHECKING:
    from models.body.motion import Motion

MOTION_SUFFIXES = (".bvh", ".npz")
READABLE_SUFFIXES = (*MOTION_SUFFIXES, ".pkl")
LONGEST_CLIP = 3 * 3600
"""Seconds."""


def read_motion(path: str | Path) -> Motion:
    """A clip on our body, with contacts. Capture is repaired and stood on the floor; our own files stay as they are."""
    from models.body import feet, floor, repair, smpl
    from studio.formats import bvh

    path = Path(path)
    if path.suffix.lower() not in READABLE_SUFFIXES:
        raise StudioError(f'"{path}" is not a motion file that can be read. Use {", ".join(READABLE_SUFFIXES)}.')
    try:
        motion, ours = bvh.read(path) if path.suffix.lower() == ".bvh" else (smpl.read_clip(path), smpl.is_ours(path))
    except OSError as error:
        raise StudioError(f'Cannot open "{path}": {error.strerror}. Check the name.') from error
    except ValueError as error:
        raise StudioError(f'Cannot read "{path}": {error}. Export it again, or choose another clip.') from error
    if motion.duration > LONGEST_CLIP:
        raise StudioError(f'"{path}" is longer than {LONGEST_CLIP // 3600} hours. Cut it into parts.')
    return floor.with_contacts(motion) if ours else feet.roll_feet(repair.repaired(motion))


def dancer_paths(path: Path, dancers: int) -> list[Path]:
    """A motion file holds one dancer, so the second goes to `name-2.bvh`, and so on."""
    return [path, *(path.with_stem(f"{path.stem}-{number}") for number in range(2, dancers + 1))]


def write_motion(motions: Sequence[Motion], path: str | Path, *, overwrite: bool = False) -> list[Path]:
    """Write each dancer, at their place in the formation, and return the files' paths."""
    from models.body import smpl
    from studio.formats import bvh
    from studio.staging import formation

    path = Path(path)
    if path.suffix.lower() not in MOTION_SUFFIXES:
        raise StudioError(f'"{path}" is not the name of a motion file. End it with {" or ".join(MOTION_SUFFIXES)}.')
    write = bvh.write if path.suffix.lower() == ".bvh" else smpl.write_clip
    paths = dancer_paths(path, len(motions))
    with ExitStack() as files:
        for motion, spot, target in zip(motions, formation(len(motions)), paths, strict=True):
            write(motion.moved(spot), files.enter_context(writing(target, overwrite=overwrite)))
    return paths
