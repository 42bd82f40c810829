"""The mannequin's left half in the T-pose: +X is its left, Y is up from the soles and +Z is ahead, in metres.

It is drawn for a body 1.78 m tall. The head, the hand and the foot are drawn around their joints.
"""

from __future__ import annotations

import numpy as np

from render.sculpture.clay import carve, egg, join, loft, rod


def trunk(p: np.ndarray) -> np.ndarray:
    core = loft(
        p,
        1,
        # height, half-width on both sides, back, front
        (0.900, -0.110, 0.110, -0.085, 0.050),
        (0.970, -0.142, 0.142, -0.105, 0.076),
        (1.040, -0.132, 0.132, -0.088, 0.083),
        (1.120, -0.115, 0.115, -0.072, 0.084),
        (1.200, -0.127, 0.127, -0.084, 0.096),
        (1.290, -0.147, 0.147, -0.112, 0.103),
        (1.370, -0.152, 0.152, -0.125, 0.083),
        (1.430, -0.140, 0.140, -0.116, 0.044),
        squareness=2.25,
        cap=0.062,
    )
    chest = egg(p, (0.070, 1.352, 0.052), (0.082, 0.062, 0.051), (-18, 16, 10))
    blade = egg(p, (0.078, 1.365, -0.088), (0.062, 0.095, 0.040), (0, -16, -12))
    spinal = rod(p, (0.028, 1.02, -0.064, 0.028), (0.030, 1.13, -0.048, 0.028), (0.036, 1.27, -0.080, 0.028))
    belly = egg(p, (0.022, 1.140, 0.058), (0.044, 0.140, 0.031), (2, 0, 0))
    seat = egg(p, (0.066, 0.930, -0.058), (0.076, 0.092, 0.076))
    collar = rod(p, (0.024, 1.452, 0.018, 0.009), (0.085, 1.464, 0.008, 0.009), (0.165, 1.480, -0.030, 0.010))
    slope = rod(p, (0.012, 1.515, -0.050, 0.030), (0.075, 1.470, -0.058, 0.036), (0.165, 1.455, -0.048, 0.036))
    neck = rod(p, (0, 1.470, -0.036, 0.053), (0, 1.545, -0.018, 0.045), (0, 1.620, -0.004, 0.046))
    tendon = rod(p, (0.016, 1.462, 0.012, 0.008), (0.040, 1.610, -0.012, 0.012))
    body = join(0.014, join(0.02, core, blade, seat), chest, spinal, belly)
    return join(0.014, join(0.025, body, slope, neck), collar, tendon)


def head(p: np.ndarray) -> np.ndarray:
    skull = egg(p, (0, 0.098, 0.002), (0.074, 0.082, 0.094), (-10, 0, 0))
    face = egg(p, (0, 0.045, 0.042), (0.059, 0.086, 0.056), (-12, 0, 0))
    jaw = rod(p, (0.040, 0.022, 0.014, 0.014), (0.010, -0.028, 0.078, 0.016))
    nose = rod(p, (0, 0.076, 0.090, 0.006), (0, 0.038, 0.106, 0.008))
    return join(0.012, join(0.022, skull, face, jaw), nose)


def visor(p: np.ndarray) -> np.ndarray:
    """How far inside the dark band across the eyes each point of the head is."""
    back = np.clip((0.1 - p[:, 2]) / 0.1, 0, None)
    return 0.019 * (1 - back**2) - np.abs(p[:, 1] - 0.078 - 0.012 * back)


def arm(p: np.ndarray) -> np.ndarray:
    core = loft(
        p,
        0,
        # reach, underside, top, back, front
        (0.200, 1.406, 1.492, -0.090, 0.002),
        (0.290, 1.404, 1.488, -0.098, -0.006),
        (0.360, 1.404, 1.480, -0.106, -0.010),
        (0.445, 1.405, 1.470, -0.103, -0.036),
        (0.515, 1.403, 1.478, -0.112, -0.030),
        (0.600, 1.415, 1.470, -0.106, -0.041),
        (0.695, 1.429, 1.464, -0.101, -0.052),
        (0.725, 1.430, 1.464, -0.102, -0.052),
        cap=0.02,
    )
    shoulder = egg(p, (0.228, 1.460, -0.045), (0.088, 0.049, 0.056), (0, 4, -2))
    elbow = egg(p, (0.455, 1.437, -0.088), (0.028, 0.020, 0.019))
    return join(0.012, core, shoulder, elbow)


def hand(p: np.ndarray) -> np.ndarray:
    palm = loft(
        p,
        0,
        (0.005, -0.016, 0.016, -0.025, 0.025),
        (0.040, -0.016, 0.015, -0.036, 0.034),
        (0.080, -0.013, 0.010, -0.041, 0.040),
        squareness=2.8,
        cap=0.018,
    )
    fingers = []
    # From the index to the little finger, each curls a little more, as in a dancer's resting hand.
    for x, z, length, spread, curl in (
        (0.087, 0.030, 0.082, 0.13, 0.17),
        (0.090, 0.009, 0.090, 0.00, 0.27),
        (0.087, -0.012, 0.084, -0.11, 0.31),
        (0.080, -0.031, 0.068, -0.28, 0.29),
    ):
        beads = [np.array([x, -0.001, z, 0.0102])]
        for bend, share in zip(curl * np.array([0.7, 2.0, 2.9]), (0.45, 0.31, 0.22), strict=True):
            beads.append(
                beads[-1] + np.append(length * share * np.array([np.cos(bend), -np.sin(bend), spread]), -0.001)
            )
        fingers.append(rod(p, *beads))
    thumb = rod(
        p,
        (0.020, -0.006, 0.016, 0.017),
        (0.050, -0.018, 0.044, 0.0125),
        (0.078, -0.027, 0.057, 0.010),
        (0.101, -0.031, 0.066, 0.008),
    )
    return join(0.008, palm, np.min(fingers, axis=0), thumb)


def leg(p: np.ndarray) -> np.ndarray:
    core = loft(
        p,
        1,
        # height, inside, outside, back, front
        (0.910, 0.012, 0.160, -0.088, 0.066),
        (0.810, 0.008, 0.168, -0.092, 0.079),
        (0.690, 0.023, 0.165, -0.079, 0.074),
        (0.570, 0.046, 0.151, -0.062, 0.047),
        (0.500, 0.054, 0.147, -0.062, 0.033),
        (0.440, 0.055, 0.148, -0.074, 0.020),
        (0.360, 0.050, 0.153, -0.094, 0.012),
        (0.250, 0.059, 0.131, -0.085, -0.004),
        (0.140, 0.063, 0.111, -0.079, -0.019),
        (0.085, 0.059, 0.113, -0.082, -0.016),
        cap=0.05,
    )
    hip = egg(p, (0.092, 0.930, -0.012), (0.062, 0.115, 0.070), (0, 0, 6))
    quadriceps = egg(p, (0.080, 0.605, 0.016), (0.034, 0.075, 0.038))
    kneecap = egg(p, (0.101, 0.512, 0.022), (0.025, 0.032, 0.019))
    calf = egg(p, (0.090, 0.365, -0.058), (0.043, 0.085, 0.043))
    return join(0.012, core, hip, quadriceps, kneecap, calf)


def foot(p: np.ndarray) -> np.ndarray:
    """Around the ankle, whose sole is 0.081 m below it."""
    last = loft(
        p,
        2,
        # along the foot, inside, outside, underside, top
        (-0.024, -0.030, 0.026, -0.087, -0.020),
        (0.020, -0.027, 0.037, -0.088, 0.002),
        (0.070, -0.019, 0.056, -0.090, -0.020),
        (0.125, -0.011, 0.079, -0.089, -0.046),
        (0.165, 0.000, 0.074, -0.085, -0.055),
        squareness=2.3,
        cap=0.033,
    )
    arch = egg(p, (-0.026, -0.088, 0.050), (0.030, 0.022, 0.050))
    return carve(0.006, carve(0.012, last, arch), p[:, 1] + 0.081)
