"""SMPL-style clips: AMASS-layout `.npz` files and the official AIST++ pickles.

Both hold axis-angle poses whose first 22 joints are our body's, and the root's path, Y up.
"""

from __future__ import annotations

import pickle
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from models.body import rotations
from models.body.motion import Motion
from models.body.skeleton import BODY

MAX_BYTES = 1 << 30
"""The most that a clip may unpack to. An hour of SMPL-X at 120 frames a second needs half of it."""

_AIST_FPS = 60


class _ArraysOnly(pickle.Unpickler):
    """Builds numpy arrays and plain containers, and refuses every other object, so a file cannot run code."""

    _ALLOWED = frozenset(
        [("numpy", "ndarray"), ("numpy", "dtype"), ("_codecs", "encode")]
        + [
            (f"numpy.{core}.{module}", name)
            for core in ("core", "_core")
            for module, name in [("multiarray", "_reconstruct"), ("multiarray", "scalar"), ("numeric", "_frombuffer")]
        ]
    )

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in self._ALLOWED:
            raise ValueError(f"it holds a {module}.{name} object, and only arrays are safe to load")
        return super().find_class(module.replace("numpy.core", "numpy._core"), name)


def is_ours(path: Path) -> bool:
    """Whether `write_clip` wrote this clip."""
    if path.suffix.lower() != ".npz":
        return False
    with np.load(path) as clip:
        return "eightcount_version" in clip


def read_clip(path: Path) -> Motion:
    """The clip as it was captured, without contacts. A file that is no such clip raises ValueError."""
    try:
        if path.suffix.lower() == ".pkl":
            _check_size(path.stat().st_size)
            with path.open("rb") as file:
                clip = _ArraysOnly(file, encoding="latin1").load()
            return _motion(clip["smpl_poses"], clip["smpl_trans"] / clip["smpl_scaling"], _AIST_FPS)
        with zipfile.ZipFile(path) as archive:
            _check_size(sum(entry.file_size for entry in archive.infolist()))
        with np.load(path) as clip:
            return _motion(clip["poses"], clip["trans"], _frame_rate(clip))
    except KeyError as error:
        raise ValueError(f"it is not an SMPL clip ({error.args[0]} is missing)") from error
    except (pickle.UnpicklingError, zipfile.BadZipFile, EOFError, TypeError, IndexError, MemoryError) as error:
        raise ValueError("it is damaged, or is not an SMPL clip") from error


def write_clip(motion: Motion, path: Path) -> None:
    """Write an AMASS-layout `.npz`."""
    poses = rotations.to_vectors(motion.xyzw).reshape(len(motion), -1).astype(np.float32)
    np.savez_compressed(path, poses=poses, trans=motion.root, mocap_frame_rate=motion.fps, eightcount_version=1)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"it unpacks to {size >> 20} MB, and the limit is {MAX_BYTES >> 20} MB")


def _frame_rate(clip: Mapping[str, np.ndarray]) -> float:
    # AMASS spells the key one way in its SMPL-H files and another in its SMPL-X files.
    return float(clip["mocap_framerate" if "mocap_framerate" in clip else "mocap_frame_rate"])


def _motion(poses: np.ndarray, root: np.ndarray, fps: float) -> Motion:
    frames, width = len(poses), 3 * len(BODY)
    if frames < 2 or poses[0].size < width or root.shape != (frames, 3):
        raise ValueError(f"it needs two or more frames, each with a root position and {len(BODY)} joints")
    poses = poses.reshape(frames, -1)[:, :width]
    if not (np.isfinite(poses).all() and np.isfinite(root).all()):
        raise ValueError("some of its values are not numbers")
    if not 1 <= fps <= 1000:
        raise ValueError(f"its frame rate is {fps:g}, outside 1 to 1000")
    return Motion(root, rotations.from_vectors(poses.reshape(frames, -1, 3)), np.zeros((frames, 2)), fps)
