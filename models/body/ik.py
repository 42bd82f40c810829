"""Inverse kinematics for arms and legs."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from models.body import rotations
from models.body.kinematics import World
from models.body.motion import Motion


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a * b).sum(-1, keepdims=True)


def _turned(xyzw: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (rotations.to_matrices(xyzw) @ vectors[..., None])[..., 0]


def reach(motion: Motion, world: World, ends: list[int], targets: np.ndarray, hinges: np.ndarray) -> Motion:
    """Bend the two bones above each joint of `ends` until it is at its target, or as near as the limb allows.

    `hinges` are the axes about which the middle joints fold, in the top bones' frames.
    A limb folds about that axis and then swings
    from its top, so it needs no pole vector and cannot flip when it passes through straight.
    """
    parents, offsets = np.array(motion.skeleton.parents), np.array(motion.skeleton.offsets)
    middles = parents[ends]
    tops = parents[middles]
    wanted = ((targets - world.places[:, tops])[..., None, :] @ world.turns[:, tops])[..., 0, :]
    upper, lower = offsets[middles], _turned(motion.xyzw[:, middles], offsets[ends])

    # Folding by an angle a gives upper . lower = level + cosine cos(a) + sine sin(a).
    level = _dot(upper, hinges) * _dot(lower, hinges)
    cosine, sine = _dot(upper, lower) - level, _dot(upper, np.cross(hinges, lower))
    needed = (_dot(wanted, wanted) - _dot(upper, upper) - _dot(lower, lower)) / 2 - level
    straight = np.arctan2(sine, cosine)
    bend = np.arccos(np.clip(needed / np.maximum(np.hypot(cosine, sine), 1e-9), -0.97, 1))
    fold = rotations.from_vectors(hinges * (straight + bend))

    xyzw = motion.xyzw.copy()
    xyzw[:, middles] = rotations.compose(fold, xyzw[:, middles])
    xyzw[:, tops] = rotations.compose(xyzw[:, tops], rotations.swing(upper + _turned(fold, lower), wanted))
    return replace(motion, xyzw=xyzw)
