"""The colours and lights of the picture."""

from __future__ import annotations

import numpy as np

TO_YCBCR = np.array(
    [[0.2126, 0.7152, 0.0722], [-0.2126 / 1.8556, -0.7152 / 1.8556, 0.5], [0.5, -0.7152 / 1.5748, -0.0722 / 1.5748]]
) * [[219], [224], [224]]
"""BT.709 in limited range: display RGB from 0 to 1, to luma above 16 and chroma around 128."""


def _display(*colours: str) -> np.ndarray:
    return np.array([list(bytes.fromhex(colour)) for colour in colours]) / 255


def _towards(x: float, y: float, z: float) -> np.ndarray:
    return (np.array([x, y, z]) / np.linalg.norm([x, y, z])).astype(np.float32)


DANCERS = _display("ff7355", "22c7bd", "ffb838", "ff6fae", "4da3ff", "9fd65c", "b488ff") ** 2.2
"""The dancers' colours in linear light. A larger group goes round the list again."""

BACKDROP = _display("12142b", "46457c", "b4a0bc")
"""The backdrop's display colours where it is unlit, half lit and fully lit."""

# Directions point at the light. The key stands on the stage, so that shadows stay put across a cut. The fill and the
# rims move with the camera (x right, y up, z at the viewer), so that every angle is lit.
KEY_FROM = _towards(-0.62, 0.7, 0.5)
FILL_FROM = _towards(0.6, 0.05, 0.8)
RIMS_FROM = np.stack([_towards(0.78, 0.3, -0.6), _towards(-0.8, 0.15, -0.65)])

# Linear light.
KEY = np.array([1.45, 1.3, 1.12], np.float32)
FILL = np.array([0.15, 0.125, 0.19], np.float32)
RIMS = np.array([[1.3, 2.1, 3.4], [2.4, 1.2, 1.3]], np.float32)
SKY = np.array([0.07, 0.075, 0.13], np.float32)
BOUNCE = np.array([0.12, 0.085, 0.11], np.float32)
PORCELAIN = np.array([0.72, 0.67, 0.66], np.float32)
