"""Follow-through for hands. Capture fitted from video has rigid wrists, and so has what is learned from it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import ndimage

from models.body import rotations
from models.body.kinematics import forward
from models.body.motion import Motion
from models.body.skeleton import BODY

_HANDS, _ELBOWS = BODY.pair("Hand"), BODY.pair("ForeArm")


def with_loose_wrists(motion: Motion, *, lag: float = 0.045) -> Motion:
    """Let each hand trail its forearm by `lag` seconds."""
    forearms = forward(motion).turns[:, _ELBOWS]
    earlier = np.concatenate([forearms[:1], forearms[:-1]])
    trail = rotations.to_vectors(rotations.from_matrices(forearms.swapaxes(-1, -2) @ earlier)) * lag * motion.fps
    trail = ndimage.gaussian_filter1d(trail, 0.04 * motion.fps, axis=0, mode="nearest")
    limits = np.array([0.3, 0.3, 0.7])  # radians of twist, of sideways bend and of flexion
    xyzw = motion.xyzw.copy()
    xyzw[:, _HANDS] = rotations.compose(rotations.from_vectors(limits * np.tanh(trail / limits)), xyzw[:, _HANDS])
    return replace(motion, xyzw=xyzw)
