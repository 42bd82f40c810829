import numpy as np
import pytest

from models.body import rotations
from models.body.motion import FPS, Motion
from models.body.skeleton import BODY, STANDING_HEIGHT


@pytest.fixture(scope="session")
def standing():
    """One second of T-pose at the origin."""
    still = rotations.from_vectors(np.zeros((FPS, len(BODY), 3)))
    return Motion(np.tile([0, STANDING_HEIGHT, 0], (FPS, 1)), still, np.ones((FPS, 2)))


@pytest.fixture(scope="session")
def flailing():
    """Makes six seconds of leaping about, with every joint swinging."""

    def make(seed=0):
        random, t = np.random.default_rng(seed), np.arange(6 * FPS)[:, None] / FPS
        turns = 0.7 * np.sin(t[..., None] * random.uniform(1, 6, (len(BODY), 3)) + random.uniform(0, 6, (len(BODY), 3)))
        root = np.sin(t * random.uniform(1, 3, 3)) * [0.9, 0.3, 0.9] + [0, STANDING_HEIGHT + 0.3, 0]
        return Motion(root, rotations.from_vectors(turns), np.zeros((len(t), 2)))

    return make
