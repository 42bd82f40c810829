"""From vertices to points on the screen, and from fragments to colours.

A vertex carries eight attributes: its normal in the camera's frame, its colour, its share of the key light, and its
distance in pixels outside the nearest hem.
"""

from __future__ import annotations

import numpy as np

from render.camera import View
from render.jit import F, kernel
from render.lanes import LANES
from render.look import BOUNCE, FILL, FILL_FROM, KEY, KEY_FROM, PORCELAIN, RIMS, RIMS_FROM, SKY, TO_YCBCR
from render.raster import DEPTHS, X, Y

_NEAR = F(0.1)  # metres: a triangle with a corner nearer than this is left out
_TO_YCBCR = TO_YCBCR.astype(F)


@kernel
def project(
    posed: np.ndarray, colours: np.ndarray, bare: np.ndarray, lit: np.ndarray, view: View, size: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray, int]:
    """The rasteriser's points and attributes, and how far in its depth one surface may run within a pixel."""
    points, attributes = np.empty((len(bare), 3), np.float32), np.empty((len(bare), LANES), np.float32)
    axes, focal = view.axes, F(view.focal)
    nearest, farthest = F(0), F(1) / _NEAR
    for v in range(len(bare)):
        x, y, z = posed[0, v] - view.eye[0], posed[1, v] - view.eye[1], posed[2, v] - view.eye[2]
        closeness = F(1) / max(-(axes[2, 0] * x + axes[2, 1] * y + axes[2, 2] * z), _NEAR / F(2))
        nearest, farthest = max(nearest, closeness), min(farthest, closeness)
        points[v, 0] = F(size[0] / 2) + (axes[0, 0] * x + axes[0, 1] * y + axes[0, 2] * z) * focal * closeness
        points[v, 1] = F(size[1] / 2) - (axes[1, 0] * x + axes[1, 1] * y + axes[1, 2] * z) * focal * closeness
        points[v, 2] = closeness
        for i in range(3):
            attributes[v, i] = axes[i, 0] * posed[3, v] + axes[i, 1] * posed[4, v] + axes[i, 2] * posed[5, v]
            attributes[v, 3 + i] = colours[v, i]
        attributes[v, 6], attributes[v, 7] = lit[v], bare[v] * focal * closeness
    nearest = min(nearest * F(1.01), F(1) / _NEAR)
    scale = F(1) / max(nearest - farthest, F(1e-6))
    for v in range(len(bare)):
        points[v, 2] = (nearest - points[v, 2]) * scale
    return points, attributes, int(min(max(float(3 * farthest / focal * scale), 1e-6), 0.5) * DEPTHS)


@kernel
def _dot(x: F, y: F, z: F, direction: tuple[F, F, F]) -> F:
    return x * direction[0] + y * direction[1] + z * direction[2]


@kernel
def _display(light: F) -> F:
    """Linear light to a display value: highlights roll off, then two square roots fit the power 1 / 2.2."""
    light = max(light, F(0))
    root = np.sqrt(light / np.sqrt(F(0.85) + light * light))
    return root * (F(0.82) - F(0.012) * root) + F(0.192) * np.sqrt(root) * min(root * F(8), F(1))


@kernel
def shade(
    fragments: np.ndarray,
    attributes: np.ndarray,
    found: int,
    top: int,
    view: View,
    size: tuple[int, int],
    out: np.ndarray,
) -> None:
    """Light the first `found` fragments, and write their Y, Cb and Cr into the rows of `out`."""
    axes, mixed = view.axes, attributes.reshape(-1)
    key_from = (
        _dot(axes[0, 0], axes[0, 1], axes[0, 2], (KEY_FROM[0], KEY_FROM[1], KEY_FROM[2])),
        _dot(axes[1, 0], axes[1, 1], axes[1, 2], (KEY_FROM[0], KEY_FROM[1], KEY_FROM[2])),
        _dot(axes[2, 0], axes[2, 1], axes[2, 2], (KEY_FROM[0], KEY_FROM[1], KEY_FROM[2])),
    )
    zenith = axes[0, 1], axes[1, 1], axes[2, 1]
    pixel, middle_x, middle_y = F(1 / view.focal), F(size[0] / 2), F(size[1] / 2 - top)
    # Seen from behind, the dancer turns away from the key light, and the fill makes up for it.
    fill_gain = F(1) + F(3.5) * max(F(0.35) - key_from[2], F(0))
    for i in range(found):
        nx, ny, nz = mixed[LANES * i], mixed[LANES * i + 1], mixed[LANES * i + 2]
        scale = F(1) / np.sqrt(nx * nx + ny * ny + nz * nz + F(1e-9))
        nx, ny, nz = nx * scale, ny * scale, nz * scale
        vx, vy = (middle_x - F(fragments[X, i])) * pixel, (F(fragments[Y, i]) - middle_y) * pixel
        vz = F(1) / np.sqrt(vx * vx + vy * vy + F(1))
        vx, vy = vx * vz, vy * vz
        lit = min(max(mixed[LANES * i + 6], F(0)), F(1))
        bare = min(max(mixed[LANES * i + 7] * F(0.8) + F(0.5), F(0)), F(1))

        towards_key, towards_eye = _dot(nx, ny, nz, key_from), _dot(nx, ny, nz, (vx, vy, vz))
        wrapped = max(towards_key + F(0.2), F(0)) * F(1 / 1.2)
        key = wrapped * min(wrapped * F(2.5), F(1)) * (F(0.12) + F(0.88) * lit)
        fill = max(_dot(nx, ny, nz, (FILL_FROM[0], FILL_FROM[1], FILL_FROM[2])), F(0)) * fill_gain
        sky = F(0.5) + F(0.5) * _dot(nx, ny, nz, zenith)
        # A normal that points away belongs to a fold of skin, which no rim light reaches.
        grazing = max(F(1) - max(towards_eye, F(-3) * towards_eye), F(0)) ** 2
        rim = max(_dot(nx, ny, nz, (RIMS_FROM[0, 0], RIMS_FROM[0, 1], RIMS_FROM[0, 2])) + F(0.15), F(0)) * grazing
        kick = max(_dot(nx, ny, nz, (RIMS_FROM[1, 0], RIMS_FROM[1, 1], RIMS_FROM[1, 2])) + F(0.15), F(0)) * grazing
        # A highlight with a long tail, as on satin lacquer: the shape of the GGX distribution.
        off_mirror = F(1) - (F(2) * towards_key * towards_eye - _dot(vx, vy, vz, key_from))
        tail = F(1) + max(off_mirror, F(0)) * F(14)
        gloss = (F(0.14) + F(0.5) * bare) * lit * min(wrapped * F(3), F(1)) / (tail * tail)

        luma = blue = red = F(0)
        for c in range(3):
            colour = mixed[LANES * i + 3 + c]
            colour += bare * (PORCELAIN[c] - colour)
            diffuse = KEY[c] * key + FILL[c] * fill + BOUNCE[c] + (SKY[c] - BOUNCE[c]) * sky
            edges = (RIMS[0, c] * rim + RIMS[1, c] * kick) * (F(0.16) + F(0.84) * colour)
            value = _display(colour * diffuse + edges + KEY[c] * gloss)
            luma, blue, red = (
                luma + _TO_YCBCR[0, c] * value,
                blue + _TO_YCBCR[1, c] * value,
                red + _TO_YCBCR[2, c] * value,
            )
        out[0, i], out[1, i], out[2, i] = luma, blue, red
