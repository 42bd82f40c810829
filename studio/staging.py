"""From motions to a scene: who stands where, and which camera looks at them when."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.body.kinematics import World, forward
from models.body.motion import Motion
from models.body.skeleton import BODY
from render import camera
from render.camera import Rig, View
from studio.errors import StudioError
from studio.picture import CAMERAS, MOST_DANCERS

__all__ = ["CAMERAS", "CAMERA_REACH", "MOST_DANCERS", "Scene", "Shot", "formation", "stage"]

CAMERA_REACH = 1.0
"""A frame depends only on motion within this many seconds: the camera's own reach, and the spline's between frames."""

_RIGS = {
    "follow": Rig(),
    "fixed": Rig(pitch=8, low=-0.05, high=2.2, wide=1.6, deep=1.1),
    "orbit": Rig(pitch=12, lap=40),
    "close": Rig(bearing=-16, pitch=4, lens=22, low=0.72, high=1.95, wide=0.7),
    "side": Rig(bearing=-62, pitch=10),
    "low": Rig(bearing=6, pitch=-7, lens=42, low=-0.15),
    "high": Rig(bearing=14, pitch=38, lens=30),
}
_FARTHEST = 10_000.0  # metres from the stage's centre
_ROW = 7  # dancers
_APART = 1.8  # metres between neighbours

# The body's farthest points, as offsets from the joints that they ride on.
_TIPS = {
    "Head": (0, 0.16, 0),
    "LeftHand": (0.17, -0.03, 0),
    "RightHand": (-0.17, -0.03, 0),
    "LeftToeBase": (0, 0, 0.06),
    "RightToeBase": (0, 0, 0.06),
}
_LEGS = [joint for part in ("Leg", "Foot", "ToeBase") for joint in BODY.pair(part)] + [len(BODY) + 3, len(BODY) + 4]


@dataclass(frozen=True)
class Shot:
    """A camera that plays from `start` seconds into the song until the next shot."""

    start: float
    camera: str


@dataclass(frozen=True, eq=False)
class Scene:
    """Dancers in formation, and the shots of them. Every time is the song's, in seconds."""

    motions: tuple[Motion, ...]
    shots: tuple[Shot, ...]  # in order. The first also plays before its start
    start: float  # the time of the motions' first frame

    @property
    def radius(self) -> float:
        """Metres from the stage's centre that are well lit."""
        return 2.3 + 0.9 * float(np.linalg.norm(formation(len(self.motions)), axis=1).max())

    def bones(self, times: np.ndarray) -> np.ndarray:
        """(times, dancers * joints, 4, 4) matrices from each bone to the stage."""
        worlds = self._worlds(times)
        matrices = np.tile(np.eye(4), (len(times), len(worlds) * len(BODY), 1, 1))
        matrices[..., :3, :3] = np.concatenate([world.turns for world in worlds], axis=1)
        matrices[..., :3, 3] = np.concatenate([world.places for world in worlds], axis=1)
        return matrices

    def views(self, times: np.ndarray, size: tuple[int, int]) -> list[View]:
        """The camera at each of `times`, which rise and span no more than some seconds."""
        # A cut that falls on a frame must not slip to the next through rounding.
        playing = np.maximum(np.searchsorted([shot.start for shot in self.shots], times + 1e-6, "right") - 1, 0)
        return [
            view
            for shot in np.unique(playing)
            for view in self._film(self.shots[shot].camera, times[playing == shot], size)
        ]

    def _film(self, name: str, times: np.ndarray, size: tuple[int, int]) -> list[View]:
        rig, spots = _RIGS[name], formation(len(self.motions))
        if name == "fixed":  # it follows the empty spots, which never move
            return camera.film(rig, spots, spots[None], 0, np.zeros(1), size) * len(times)
        first = math.floor((times[0] - camera.REACH) * camera.RATE)
        ticks = np.arange(first, (times[-1] + camera.REACH) * camera.RATE + 1) / camera.RATE
        joints, tips = BODY.index(*_TIPS), np.array(list(_TIPS.values()))
        bodies = [np.concatenate([world.places, world.point(joints, tips)], axis=1) for world in self._worlds(ticks)]
        if name == "close":
            return camera.film(rig, spots[:1], np.delete(bodies[0], _LEGS, axis=1), first, times, size)
        return camera.film(rig, spots, np.concatenate(bodies, axis=1), first, times, size)

    def _worlds(self, times: np.ndarray) -> list[World]:
        worlds = []
        for motion, spot in zip(self.motions, formation(len(self.motions)), strict=True):
            # Binary fractions of a frame are exact, so a slice of a motion gives the same bits as the whole.
            frames = np.round((times - self.start) * motion.fps * 4096) / 4096
            worlds.append(forward(replace(motion, fps=1).at(frames).moved(spot)))
        return worlds


def formation(dancers: int) -> np.ndarray:
    """(dancers, 3) places on the stage: rows shaped like a V, filled from the front and the middle outwards."""
    if not 1 <= dancers <= MOST_DANCERS:
        raise StudioError(f"The stage cannot show {dancers} dancers. Choose 1 to {MOST_DANCERS}.")
    rows = math.ceil(dancers / _ROW)
    counts = [(dancers + row) // rows for row in range(rows)]
    spots = []
    for row, count in enumerate(counts):
        # A row stands in the gaps of the one before it.
        aside = 0.5 * ((count - counts[0] + row) % 2)
        across = sorted(np.arange(count) - (count - 1) / 2 + aside, key=abs)
        spots += [(0.72 * x + 0.14 * np.sign(x) * (x % 1 > 0), 0, -0.7 * abs(x) - 1.3 * row) for x in across]
    places = np.array(spots) * _APART
    return places - (places.min(axis=0) + places.max(axis=0)) / 2


def stage(motions: Sequence[Motion], *, shots: Sequence[Shot] | str = "follow", start: float = 0.0) -> Scene:
    """Put `motions`, each danced around its own origin from the song time `start`, in formation before `shots`."""
    formation(len(motions))
    ordered = [Shot(start, shots)] if isinstance(shots, str) else sorted(shots, key=lambda shot: shot.start)
    for shot in ordered:
        if shot.camera not in CAMERAS:
            raise StudioError(f'There is no camera called "{shot.camera}". Choose one of {", ".join(CAMERAS)}.')
    for motion in motions:
        if motion.skeleton != BODY:
            raise StudioError("The mannequin cannot dance a motion made for another skeleton. Convert it first.")
        if not (len(motion) and np.abs(motion.root).max() < _FARTHEST and np.isfinite(motion.xyzw).all()):
            raise StudioError("A dancer's motion is empty or damaged. Generate it again.")
    return Scene(tuple(motions), tuple(ordered or [Shot(start, "follow")]), start)
