"""The page's exports. Each lies in the project's folder under a hash of what it shows, so none is made twice."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from studio.project import Project
from studio.project.export import Export
from studio.project.progress import Progress
from studio.project.store import digest
from studio.ui.wording import file_name
from studio.ui.workspace import Workspace

FOLDER = "exports"


def path_for(project: Project, export: Export, suffix: str) -> Path:
    content = repr([export.reel.name, export.span, export.picture, project.state.analysis, project.folder, suffix])
    return project.history.store.path(FOLDER, digest(content.encode())[:12], file_name(project.title) + suffix)


def address_of(path: Path) -> str:
    return quote(f"{path.parent.name}/{path.name}")


def finished(project: Project) -> list[Path]:
    """The exports so far, latest first."""
    paths = (path for path in project.history.store.path(FOLDER).glob("*/[!.]*") if path.is_file())
    return sorted(paths, key=lambda path: -path.stat().st_mtime)


def start(workspace: Workspace, export: Export, path: Path) -> None:
    def work(progress: Progress) -> None:
        try:
            if not path.exists():
                export.write(path, overwrite=True, progress=progress)
            workspace.download = path
        finally:
            with suppress(OSError):
                path.parent.rmdir()  # succeeds only if the export was cancelled

    if not workspace.jobs.is_making(str(path)):
        workspace.download = None
        workspace.jobs.submit("exports", "Exporting", work, key=str(path))
