"""The stage: a pool of light on a floor that fades into a glowing backdrop.

It is one number for each pixel, its tone, which runs through the colours of `look.BACKDROP`. Along a row of the picture
the floor is a straight line at even steps, so every loop here is plain arithmetic that the compiler vectorises.
"""

from __future__ import annotations

import numpy as np

from render import look
from render.camera import View
from render.jit import F, kernel
from render.shadows import CELL, Shadows

_RING_GAP, _RING_WIDTH = 0.8, F(0.009)  # metres

# For each of Y, Cb and Cr, the parabola in tone that passes through the three colours.
COLOURS = np.polynomial.polynomial.polyfit([0, 0.5, 1], look.BACKDROP @ look.TO_YCBCR.T, 2).T.astype(F, order="C")

DIMMEST_RED = F(0.3)
"""Below this tone Cr holds still. It would creep across the whole backdrop, and the encoder would leave it in rings."""


@kernel
def tones(view: View, size: tuple[int, int], radius: float, shadows: Shadows, row: int, out: np.ndarray) -> None:
    """Fill `out` with one row's tones, for a pool of light of `radius` metres around the origin."""
    width, height = size
    eye, axes = view.eye, view.axes
    glow_x = F(1.7 / max(width, height))
    glow_y = F(((row - 0.52 * height) * 1.35 / height) ** 2 + 1)
    middle = F(width / 2 - 0.5)
    for i in range(width):
        x = (F(np.int32(i)) - middle) * glow_x
        spread = x * x + glow_y
        out[i] = F(0.34) / (spread * spread)

    up = (height / 2 - row - 0.5) / view.focal
    fall = axes[2, 1] - up * axes[1, 1]
    if fall < 1e-3:
        return
    distance = eye[1] / fall
    dx, dz = F(axes[0, 0] * distance / view.focal), F(axes[0, 2] * distance / view.focal)
    x0 = F(eye[0] + (up * axes[1, 0] - axes[2, 0]) * distance - dx * middle)
    z0 = F(eye[2] + (up * axes[1, 2] - axes[2, 2]) * distance - dz * middle)
    stride = distance / fall / view.focal  # how far the floor recedes from this row to the next
    deep_x, deep_z = F(axes[2, 0] * stride), F(axes[2, 2] * stride)
    falloff = F(0.5 / radius**2)
    for i in range(width):
        x, z = x0 + dx * F(np.int32(i)), z0 + dz * F(np.int32(i))
        squared = x * x + z * z
        pool = F(1) / (F(1) + squared * falloff) ** 2
        # Faint rings hold the eye to the floor while the camera moves. Each spreads over its pixel, so none shimmers.
        out_from_centre = np.sqrt(squared + F(1e-6))
        turns = out_from_centre * F(1 / _RING_GAP)
        off_ring = abs(turns - np.floor(turns + F(0.5))) * F(_RING_GAP) + max(F(0.5) - turns, F(0))
        blur = _RING_WIDTH + abs(x * dx + z * dz) / out_from_centre + abs(x * deep_x + z * deep_z) / out_from_centre
        ring = max(blur - off_ring, F(0)) * _RING_WIDTH / (blur * blur)
        out[i] += pool * (F(0.66) + F(0.16) * pool * ring)

    # The stretch of the row that crosses the shadows' grid.
    cells = shadows.floor
    x0, z0, dx, dz = x0 / CELL - F(shadows.x + 0.5), z0 / CELL - F(shadows.z + 0.5), dx / CELL, dz / CELL
    first, last = 0.0, float(width)
    for start, step, length in ((x0, dx, cells.shape[1]), (z0, dz, cells.shape[0])):
        pace = step if abs(step) > 1e-9 else 1e-9
        enter, leave = float((0.5 - start) / pace), float((length - 1.5 - start) / pace)
        first, last = max(first, min(enter, leave) + 1), min(last, max(enter, leave))
    if first >= last:
        return
    for i in range(np.uint32(first), np.uint32(last)):
        x, z = x0 + dx * F(i), z0 + dz * F(i)
        column, line = np.uint32(x), np.uint32(z)
        fx, fz = x - F(column), z - F(line)
        far = cells[line, column] + fx * (cells[line, column + np.uint32(1)] - cells[line, column])
        line += np.uint32(1)
        near = cells[line, column] + fx * (cells[line, column + np.uint32(1)] - cells[line, column])
        out[i] *= F(1) - far - fz * (near - far)
