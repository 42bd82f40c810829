"""Cameras, and where they must stand to keep the dancers in the picture."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.spatial.transform import Rotation


class View(NamedTuple):
    """A camera above the floor at one moment. It never rolls, so each row of its picture is level."""

    eye: np.ndarray  # (3,) float32
    axes: np.ndarray  # (3, 3) float32: the directions right, up and back
    focal: float  # the focal length in pixels


REACH = 0.9
"""A camera's view at one moment depends on the dancers within this many seconds of it."""

RATE = 30
"""How many times a second a camera looks where the dancers are."""

_MARGIN = 0.12  # metres kept clear around every point


@dataclass(frozen=True)
class Rig:
    """How a camera stands and what it keeps in the picture."""

    bearing: float = 0.0  # degrees round the stage from the audience, towards +X
    pitch: float = 9.0  # degrees of looking down
    lens: float = 27.0  # degrees that the picture's height takes in
    lap: float = math.inf  # seconds for once round the stage
    low: float = -0.3  # the heights in metres at each dancer's spot that stay in the picture even when empty
    high: float = 2.03
    wide: float = 0.95  # likewise, metres to each side
    deep: float = 0.0  # likewise, metres ahead and behind


def film(
    rig: Rig, spots: np.ndarray, points: np.ndarray, first: int, times: np.ndarray, size: tuple[int, int]
) -> list[View]:
    """A view for each of `times` that follows the centroid of `points` and keeps them all in the picture.

    `points` is (ticks, points, 3), at the times `(first + tick) / RATE`, and `spots` is where the dancers belong. Each
    side of the picture is a plane, which gives way before a point comes to it. The four planes fix the camera's place.
    """
    ticks = (first + np.arange(len(points))) / RATE
    apart = np.abs(times[:, None] - ticks)
    centres = _window(apart, REACH) @ (points.mean(axis=1) * [1, 0, 1])

    # In the camera's frame, the outward normals of the top, bottom, right and left planes.
    rise = math.tan(math.radians(rig.lens / 2))
    run = rise * size[0] / size[1]
    planes = np.array([[0, 1, rise], [0, -1, rise], [1, 0, run], [-1, 0, run]])
    normals = planes @ _axes(rig, ticks)
    usual = ((spots - spots.mean(axis=0)) @ normals.swapaxes(1, 2)).max(axis=1)
    usual += (
        normals[..., 1] * [rig.high, rig.low, 1, 1] + [0, 0, rig.wide, rig.wide] + rig.deep * np.abs(normals[..., 2])
    )
    reached = (points @ normals.swapaxes(1, 2)).max(axis=1) + _MARGIN * np.linalg.norm(planes, axis=1)
    needed = np.maximum(reached - np.einsum("kpc,tc->tkp", normals, centres), usual)
    # Holding each extreme for as long as the smoothing lasts keeps the smoothed plane outside it.
    held = maximum_filter1d(needed, 2 * int(REACH / 2 * RATE) + 1, axis=1, mode="nearest")
    top, bottom, right, left = np.einsum("tk,tkp->pt", _window(apart, REACH / 2), held)

    tall, broad = (top + bottom) / (2 * rise), (right + left) / (2 * run)
    back = (tall + broad + np.hypot(tall - broad, 0.4)) / 2
    # Of any height to spare, less goes to the floor than to the air. A camera that looks up must not sink as it backs.
    lift = (back - tall) * max(0.1 * rise, math.tan(math.radians(-rig.pitch)))
    places = np.column_stack([(right - left) / 2, (top - bottom) / 2 + lift, back])
    axes = _axes(rig, times)
    eyes = centres + np.einsum("tc,tcw->tw", places, axes)
    return [
        View(*pair, size[1] / 2 / rise) for pair in zip(eyes.astype(np.float32), axes.astype(np.float32), strict=True)
    ]


def _axes(rig: Rig, times: np.ndarray) -> np.ndarray:
    angles = np.column_stack([np.full(len(times), -rig.pitch), rig.bearing + 360 * times / rig.lap])
    return np.ascontiguousarray(Rotation.from_euler("xy", angles, degrees=True).as_matrix().swapaxes(1, 2))


def _window(apart: np.ndarray, reach: float) -> np.ndarray:
    weights = np.maximum(1 - (apart / reach) ** 2, 0) ** 2
    return weights / weights.sum(axis=1, keepdims=True)
