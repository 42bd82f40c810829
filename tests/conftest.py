import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keep the tests out of the user's own projects and caches."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EIGHTCOUNT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real songs and motion capture."""
    folder = os.environ.get("EIGHTCOUNT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs real songs and motion capture: set EIGHTCOUNT_DATA to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def wobble():
    """Makes smooth, random movement of every joint around a stance, from a seed."""
    import numpy as np
    from scipy.ndimage import gaussian_filter1d

    from models.body import floor, poses, rotations
    from models.body.motion import Motion

    def make(seed, frames=90, size=1.0):
        rng, stance = np.random.default_rng(seed), poses.stance()
        turns, path = (
            gaussian_filter1d(rng.normal(size=(frames, *s)), 6, axis=0, mode="wrap") for s in [(22, 3), (3,)]
        )
        xyzw = rotations.compose(rotations.from_vectors(0.4 * size * turns), stance.xyzw)
        return floor.with_contacts(Motion(stance.root + size * path * [0.3, 0.05, 0.3], xyzw, np.zeros((frames, 2))))

    return make


@pytest.fixture(scope="session")
def jolts():
    """Gives, for each inner frame, the largest change of any joint's velocity in m/s."""
    import numpy as np

    from models.body.kinematics import forward

    return lambda motion: np.linalg.norm(np.diff(forward(motion).places, 2, axis=0), axis=-1).max(axis=1) * motion.fps
