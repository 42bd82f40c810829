"""Hands that stay out of the head, the trunk and the floor, and wrists that are not rigid."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import ndimage

from models.body import floor, ik, rotations
from models.body.kinematics import World, forward
from models.body.motion import Motion
from models.body.skeleton import BODY

HANDS, _ELBOWS = BODY.pair("Hand"), BODY.pair("ForeArm")
_OUTWARDS = np.array([[1.0, 0, 0], [-1, 0, 0]])
_ELBOW_HINGES = np.array([[0, -1.0, 0], [0, 1, 0]])

# Ellipsoids that fill the body: the joint that each rides on, its centre and its radii.
_FLESH = (
    ("Head", (0, 0.06, 0.01), (0.08, 0.115, 0.1)),
    ("Spine2", (0, 0.04, 0.0), (0.15, 0.19, 0.115)),
    ("Spine", (0, 0.03, 0.03), (0.13, 0.2, 0.105)),
    ("Hips", (0, -0.05, -0.01), (0.16, 0.16, 0.115)),
)
# Balls that fill a hand: distance from the wrist, and radius.
_ALONG, _RADII = np.array([0, 0.08, 0.15]), np.array([0.03, 0.03, 0.015])


def intrusions(world: World) -> np.ndarray:
    """(frames, 2, 3) the move that takes each hand out of whatever it is deepest in."""
    balls = np.stack([world.point(HANDS, along * _OUTWARDS) for along in _ALONG], axis=2)
    pushes = [np.maximum(_RADII - balls[..., 1], 0)[..., None] * [0, 1, 0]]
    for name, centre, radii in _FLESH:
        (joint,), size = BODY.index(name), np.add(radii, _RADII[:, None])
        turns = world.turns[:, joint, None]
        inside = ((balls - world.places[:, joint, None, None]) @ turns - centre) / size
        depth = np.maximum(np.linalg.norm(inside, axis=-1, keepdims=True), 1e-6)
        pushes.append((inside * np.maximum(1 / depth - 1, 0) * size) @ turns.swapaxes(-1, -2))
    every = np.concatenate(pushes, axis=2)
    return np.take_along_axis(every, (every**2).sum(-1).argmax(-1)[..., None, None], axis=2)[:, :, 0]


def clear_hands(motion: Motion, freedom: np.ndarray) -> Motion:
    """Bend the arms to take the hands around the body instead of through it."""
    for _ in range(3):
        world = forward(motion)
        push = intrusions(world)
        depth = np.linalg.norm(push, axis=-1)
        # The direction is averaged over time, so that a hand near the middle does not switch sides.
        way = ndimage.gaussian_filter1d(push, 2.5, axis=0, mode="nearest")
        way /= ndimage.gaussian_filter1d(depth, 2.5, axis=0, mode="nearest")[..., None] + 1e-4
        push = way * (floor.envelope(depth, 3) * freedom[:, None])[..., None]
        touched = np.flatnonzero(np.abs(push).max(axis=(1, 2)) > 1e-4)
        if not len(touched):
            break
        near = World(world.places[touched], world.turns[touched])
        xyzw = motion.xyzw.copy()
        xyzw[touched] = _reached(motion[touched], near, push[touched]).xyzw
        motion = replace(motion, xyzw=xyzw)
    return motion


def _reached(motion: Motion, world: World, push: np.ndarray) -> Motion:
    offsets = np.array(BODY.offsets)
    forearms = (rotations.to_matrices(motion.xyzw[:, _ELBOWS]) @ offsets[HANDS][..., None])[..., 0]
    hinges = rotations.normalised(np.cross(offsets[_ELBOWS], forearms) + 0.015 * _ELBOW_HINGES)
    return ik.reach(motion, world, HANDS, world.places[:, HANDS] + push, hinges)


def with_loose_wrists(motion: Motion, *, lag: float = 0.045) -> Motion:
    """Let each hand trail its forearm by `lag` seconds. Capture fitted from video has no wrists of its own."""
    forearms = forward(motion).turns[:, _ELBOWS]
    earlier = np.concatenate([forearms[:1], forearms[:-1]])
    trail = rotations.to_vectors(rotations.from_matrices(forearms.swapaxes(-1, -2) @ earlier)) * lag * motion.fps
    trail = ndimage.gaussian_filter1d(trail, 0.04 * motion.fps, axis=0, mode="nearest")
    limits = np.array([0.3, 0.3, 0.7])  # radians of twist, of sideways bend and of flexion
    xyzw = motion.xyzw.copy()
    xyzw[:, HANDS] = rotations.compose(rotations.from_vectors(limits * np.tanh(trail / limits)), xyzw[:, HANDS])
    return replace(motion, xyzw=xyzw)
