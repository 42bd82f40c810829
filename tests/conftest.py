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
