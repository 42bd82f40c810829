"""An open project with its background work. All tabs that show a project share one, and it outlives them."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from models.body import poses
from models.body.motion import FPS
from studio.perform import Recipe, perform
from studio.project import Project
from studio.project.progress import Progress
from studio.project.reel import Reel
from studio.staging import stage
from studio.ui import previews
from studio.ui.jobs import Jobs
from studio.video import frames


@dataclass(frozen=True)
class Notice:
    id: int = 0
    text: str = ""


@dataclass(frozen=True)
class Cue:
    """Asks the player to play the cut, from `start` if that is given."""

    id: int = 0
    start: float | None = None


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.project = Project(folder)
        self.token = secrets.token_hex(16)  # in every address, so that no other web page can reach the project
        self.jobs = Jobs(self.complain)
        self.reels: dict[str, Reel] = {}  # by name, those that the browser has been told of
        self.notice, self.cue = Notice(), Cue()
        self.download: Path | None = None  # the latest export
        # Loading the engine and the renderer now spares the first regeneration the wait.
        self.jobs.submit("takes", "Warming up", self._warm_up, cancellable=False)

    def complain(self, text: str) -> None:
        self.notice = Notice(self.notice.id + 1, text)

    def edit(self, label: str, change: Callable[[], object]) -> None:
        """Make a quick change, after those asked for before it."""
        self.jobs.submit("edits", label, lambda _: change(), cancellable=False)

    def recut(self, label: str, change: Callable[[Progress], object], *, play_from: float | None) -> None:
        """Change the cut, and then play it."""

        def work(progress: Progress) -> None:
            change(progress)
            self.cue = Cue(self.cue.id + 1, play_from)

        self.jobs.submit("edits", label, work)

    def _warm_up(self, progress: Progress) -> None:
        standing = poses.held(poses.stance(), FPS)
        motion = perform(self.project.analysis, Recipe(), end=2.0, before=standing, after=standing)
        list(frames(stage([motion]), start=0, end=0, size=previews.SIZE))


_open: dict[Path, Workspace] = {}
_opening = threading.Lock()


def workspace_for(folder: Path) -> Workspace:
    with _opening:
        if (folder := folder.resolve()) not in _open:
            _open[folder] = Workspace(folder)
        return _open[folder]


def with_token(token: str) -> Workspace | None:
    return next((workspace for workspace in _open.copy().values() if workspace.token == token), None)


def close_all() -> None:
    while _open:
        _open.popitem()[1].jobs.close()
