import shutil

import pytest

from samples import SONGS
from studio.project import Project


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("original") / "project", SONGS["Night Bus"])
    project.add_takes(3, dancers=2)
    return project


@pytest.fixture
def project(original, tmp_path):
    """A sample song with three takes of two dancers. The cut is take 1."""
    return Project(shutil.copytree(original.folder, tmp_path / "project"))


@pytest.fixture
def bar(original):
    """The time at which a bar starts."""
    return lambda number: float(original.analysis.downbeats[number - 1])
