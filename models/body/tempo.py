"""The beat that a movement keeps, for carrying on without music."""

from __future__ import annotations

import numpy as np

from models.body.kinematics import joint_speeds
from models.body.motion import Motion

_TEMPI = np.arange(75, 140.1, 0.5)
_USUAL = 110.0


def movement_beat(motion: Motion) -> tuple[float, float]:
    """The tempo at which the last 15 seconds slow down most regularly, and the time of one such beat."""
    start = max(motion.duration - 15, 0)
    recent = motion.between(start, motion.duration)
    if recent.duration < 2:
        return _USUAL, motion.duration
    pace = joint_speeds(recent).mean(axis=1)
    times = start + (np.arange(len(pace)) + 0.5) / motion.fps
    slowing = (pace.mean() - pace) * np.hanning(len(pace)) ** 0.5
    beat, half_beat = (np.exp(2j * np.pi * harmonic * _TEMPI[:, None] / 60 * times) @ slowing for harmonic in (1, 2))
    best = (np.abs(beat) + 0.7 * np.abs(half_beat)).argmax()
    return float(_TEMPI[best]), float(np.angle(beat[best]) / (2 * np.pi) * 60 / _TEMPI[best])
