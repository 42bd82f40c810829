"""The folder where the page keeps its projects."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from pathlib import Path

from studio.errors import StudioError
from studio.files import data_folder
from studio.project import Project
from studio.project.store import MANIFEST, Store
from studio.ui.uploads import uploaded
from studio.ui.wording import file_name


def folder_of(name: str) -> Path:
    """The folder of a project in the library, or of any other if `name` is its full path."""
    return data_folder() / "projects" / Path(name).expanduser()


def projects() -> Iterator[tuple[Path, str, float]]:
    """Each project's folder, title and time of change, latest first."""
    manifests = [(path.stat().st_mtime, path.parent) for path in folder_of("").glob(f"[!.]*/{MANIFEST}")]
    for changed, folder in sorted(manifests, reverse=True):
        try:
            title = Store(folder).read_manifest().title
        except StudioError:
            title = folder.name  # opening it says what is wrong
        yield folder, title, changed


def start(audio: Path, title: str) -> Path:
    name = file_name(title)
    folders = (folder_of(name if number == 1 else f"{name}-{number}") for number in itertools.count(1))
    return Project.create(next(folder for folder in folders if not folder.exists()), audio, title=title).folder


def start_from_upload(name: str, content: memoryview) -> Path:
    with uploaded(name, content) as audio:
        return start(audio, Path(name).stem)
