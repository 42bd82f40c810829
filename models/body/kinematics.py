"""Forward kinematics: from local rotations to places in the world."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from models.body import rotations
from models.body.motion import Motion


class World(NamedTuple):
    places: np.ndarray  # (frames, joints, 3)
    turns: np.ndarray  # (frames, joints, 3, 3)

    def point(self, joints: list[int], offsets: np.ndarray) -> np.ndarray:
        """(frames, len(joints), 3) places of points that ride on `joints`, at `offsets` from them at rest."""
        return self.places[:, joints] + (self.turns[:, joints] @ np.asarray(offsets)[..., None])[..., 0]


def forward(motion: Motion) -> World:
    """Where every joint is, and how it is turned, in every frame."""
    turns = np.ascontiguousarray(rotations.to_matrices(motion.xyzw).swapaxes(0, 1))
    places = np.empty((len(motion.skeleton), len(motion), 3))
    places[0] = motion.root
    for joint, parent in enumerate(motion.skeleton.parents[1:], start=1):
        places[joint] = places[parent] + (turns[parent].reshape(-1, 3) @ motion.skeleton.offsets[joint]).reshape(-1, 3)
        turns[joint] = turns[parent] @ turns[joint]
    return World(places.swapaxes(0, 1), turns.swapaxes(0, 1))


def joint_speeds(motion: Motion) -> np.ndarray:
    """(frames - 1, joints) speeds in metres per second."""
    return np.linalg.norm(np.diff(forward(motion).places, axis=0), axis=-1) * motion.fps


def headings(motion: Motion) -> np.ndarray:
    """(frames,) the angle in radians by which the hips are turned from the audience, towards +X."""
    left = rotations.to_matrices(motion.xyzw[:, 0])[..., 0]
    return np.arctan2(-left[:, 2], left[:, 0])
