"""Cameras."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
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


@dataclass(frozen=True)
class Rig:
    """How a camera stands and what it keeps in the picture."""

    bearing: float = 0.0  # degrees round the stage from the audience, towards +X
    pitch: float = 9.0  # degrees of looking down
    lens: float = 27.0  # degrees that the picture's height takes in
    lap: float = math.inf  # seconds for once round the stage
    low: float = -0.28  # the heights in metres that stay in the picture even when nobody is there
    high: float = 2.0
    wide: float = 0.72  # likewise, metres to each side
    margin: float = 0.14  # metres kept clear around every point


def film(rig: Rig, points: np.ndarray, first: int, times: np.ndarray, size: tuple[int, int]) -> list[View]:
    """A view for each of `times` that follows the centroid of `points` and keeps them all in the picture.

    `points` is (ticks, points, 3), at the times `(first + tick) / RATE`. Each side of the picture is a plane, which
    gives way before a point comes to it and returns after. The four planes then fix the camera's place.
    """
    ticks = (first + np.arange(len(points))) / RATE
    nearness = 1 - np.minimum(np.abs(times[:, None] - ticks) / REACH, 1)
    ease = nearness * nearness * (3 - 2 * nearness)
    centroids = points.mean(axis=1) * [1, 0, 1]
    centres = ease @ centroids / ease.sum(axis=1, keepdims=True)

    # In the camera's frame, the outward normals of the top, bottom, right and left planes.
    rise = math.tan(math.radians(rig.lens / 2))
    run = rise * size[0] / size[1]
    planes = np.array([[0, 1, rise], [0, -1, rise], [1, 0, run], [-1, 0, run]])
    normals = planes @ _axes(rig, ticks)
    reached = (points @ normals.swapaxes(1, 2)).max(axis=1) + rig.margin * np.linalg.norm(planes, axis=1)
    needed = reached - np.einsum("kpc,tc->tkp", normals, centres)
    upwards = normals[0, :, 1]
    usual = np.array([rig.high, rig.low, 1, 1]) * upwards + [0, 0, rig.wide, rig.wide]
    # A high norm over the window is no less than its maximum, and has no corners.
    excess = np.maximum(needed - usual, 0)
    top, bottom, right, left = (usual + ((excess * ease[..., None]) ** 16).sum(axis=1) ** (1 / 16)).T

    tall, broad = (top + bottom) / (2 * rise), (right + left) / (2 * run)
    back = (tall + broad + np.hypot(tall - broad, 0.25)) / 2
    # Of any height to spare, less goes to the floor than to the air.
    places = np.column_stack([(right - left) / 2, (top - bottom) / 2 + 0.1 * (back - tall) * rise, back])
    axes = _axes(rig, times)
    eyes = centres + np.einsum("tc,tcw->tw", places, axes)
    return [
        View(*pair, size[1] / 2 / rise) for pair in zip(eyes.astype(np.float32), axes.astype(np.float32), strict=True)
    ]


def _axes(rig: Rig, times: np.ndarray) -> np.ndarray:
    angles = np.column_stack([np.full(len(times), -rig.pitch), rig.bearing + 360 * times / rig.lap])
    return np.ascontiguousarray(Rotation.from_euler("xy", angles, degrees=True).as_matrix().swapaxes(1, 2))
