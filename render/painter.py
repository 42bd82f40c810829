"""Whole frames, written straight into the planes that the encoder takes.

A frame is drawn in bands of rows, so that its samples stay in the processor's cache at any picture size.
"""

from __future__ import annotations

import numpy as np

from render import backdrop, lighting, raster, shadows, skinning
from render.backdrop import COLOURS, DIMMEST_RED
from render.camera import View
from render.jit import F, kernel
from render.lanes import LANES
from render.mesh import Mesh
from render.raster import BLOCK, COVERED, EMPTY, LEFT, X, Y

_BAND = 16  # rows
_BATCH = 528  # fragments shaded together
_ROOM = _BATCH + _BAND * BLOCK * LANES
_GRAIN_ROWS = 4096  # how many different rows of dither there are


class Painter:
    """Draws one mesh on a stage of `radius` metres, in pictures of one even `size`. Threads may share it."""

    def __init__(self, mesh: Mesh, *, size: tuple[int, int], radius: float) -> None:
        if min(size) < 2 or size[0] % 2 or size[1] % 2:
            raise ValueError(f"A picture's sides must be even, not {size}")
        self.mesh, self.size, self.radius = mesh, size, float(radius)
        a, b, c = mesh.places[mesh.triangles.T]
        thirds = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 6
        self._areas = np.bincount(mesh.triangles.ravel(), thirds.repeat(3), len(mesh.places)).astype(F)
        self._grain = np.random.default_rng(0).random(size[0] + _GRAIN_ROWS, F)

    def draw(self, pose: np.ndarray, view: View) -> np.ndarray:
        """A flat uint8 I420 frame (BT.709, limited range) of one pose from `skinning.dual_quaternions`."""
        mesh, (width, height) = self.mesh, self.size
        posed = skinning.skin(mesh, pose)
        cast = shadows.cast(posed, mesh.triangles, self._areas)
        points, attributes, thickness = lighting.project(
            posed, mesh.colours, mesh.bare, cast.lit * mesh.openness, view, self.size
        )
        listed, starts = raster.into_bands(points, raster.facing(points, mesh.triangles), _BAND, -(-height // _BAND))
        frame = np.empty(width * height * 3 // 2, np.uint8)
        samples = np.full((_BAND, -(-width // BLOCK) * BLOCK, LANES), EMPTY)
        _draw(
            points,
            attributes,
            thickness,
            listed,
            starts,
            view,
            self.size,
            self.radius,
            cast,
            self._grain,
            samples,
            frame,
        )
        return frame


@kernel
def _draw(
    points: np.ndarray,
    attributes: np.ndarray,
    thickness: int,
    listed: np.ndarray,
    starts: np.ndarray,
    view: View,
    size: tuple[int, int],
    radius: float,
    cast: shadows.Shadows,
    grain: np.ndarray,
    samples: np.ndarray,
    frame: np.ndarray,
) -> None:
    width, height = size
    touched = np.zeros(samples.shape[1] // BLOCK, np.bool_)
    slopes = np.empty((len(listed), 6), np.float32)
    mixed, colours = np.empty((_ROOM, LANES), np.float32), np.empty((3, _ROOM), np.float32)
    fragments = np.empty((LEFT + 1, _ROOM), np.int32)
    tones = np.zeros((_BAND, samples.shape[1]), np.float32)
    luma = np.zeros((_BAND, samples.shape[1]), np.float32)
    chroma = np.zeros((_BAND // 2, 3, samples.shape[1] // 2), np.float32)
    for band, top in enumerate(range(0, height, _BAND)):
        rows = min(_BAND, height - top)
        for row in range(rows):
            backdrop.tones(view, size, radius, cast, top + row, tones[row])
            for i in range(width):
                luma[row, i] = COLOURS[0, 0] + tones[row, i] * (COLOURS[0, 1] + tones[row, i] * COLOURS[0, 2])
        triangles = listed[starts[band] : starts[band + 1]]
        numbers = raster.rasterise(points, triangles, top, samples, touched, slopes)
        found = np.int64(0)
        for block in range(len(touched)):
            if touched[block]:
                touched[block] = False
                found = raster.resolve(samples, block, thickness, fragments, found)
            if found >= _BATCH or block == len(touched) - 1:
                raster.interpolate(attributes, triangles, slopes, numbers, fragments, found, mixed)
                lighting.shade(fragments, mixed, found, top, view, size, colours)
                _composite(fragments, colours, found, luma, chroma)
                found = np.int64(0)
        _quantise(tones, luma, chroma, grain, top, rows, size, frame)


@kernel
def _composite(fragments: np.ndarray, colours: np.ndarray, found: int, luma: np.ndarray, chroma: np.ndarray) -> None:
    """Lay fragments over `luma`, and sum their Cb, Cr and coverage for each square of four pixels in `chroma`."""
    for i in range(found - 1, -1, -1):
        x, y, alpha = (
            np.uint32(fragments[X, i]),
            np.uint32(fragments[Y, i]),
            F(fragments[COVERED, i]) / F(fragments[LEFT, i]),
        )
        # Squared luma is close to linear light. Mixing luma itself would make bright outlines look like rope.
        luma[y, x] = np.sqrt(alpha * colours[0, i] * colours[0, i] + (F(1) - alpha) * luma[y, x] * luma[y, x])
        x, y, share = x >> np.uint32(1), y >> np.uint32(1), F(fragments[COVERED, i]) / F(4 * LANES)
        chroma[y, 0, x] += share * colours[1, i]
        chroma[y, 1, x] += share * colours[2, i]
        chroma[y, 2, x] += share


@kernel
def _quantise(
    tones: np.ndarray,
    luma: np.ndarray,
    chroma: np.ndarray,
    grain: np.ndarray,
    top: int,
    rows: int,
    size: tuple[int, int],
    frame: np.ndarray,
) -> None:
    """Dither a band into the frame and clear its `chroma`. The dither stands still, so the encoder pays for it once."""
    width, height = size
    for row in range(rows):
        line = top + row
        noise, out = grain[line * (line * 29 + 1543) % _GRAIN_ROWS :], frame[line * width :]
        for i in range(width):
            out[i] = np.int32(luma[row, i] + F(16) + noise[i])
        # Even rows write a row of Cb, and odd ones the same row of Cr.
        plane, pair = row % 2, row // 2
        out = frame[width * height + plane * (width * height // 4) + line // 2 * (width // 2) :]
        flat, linear, square = COLOURS[plane + 1, 0], COLOURS[plane + 1, 1], COLOURS[plane + 1, 2]
        dimmest = DIMMEST_RED if plane else F(0)
        behind, figure, covered = tones[row], chroma[pair, plane], chroma[pair, 2]
        for i in range(width // 2):
            tone = max(behind[2 * i], dimmest)
            mixed = (flat + tone * (linear + tone * square)) * (F(1) - covered[i]) + figure[i]
            out[i] = np.int32(mixed + F(128) + noise[i])
    chroma[:] = 0
