"""Projects: a song, its takes and the cut made from them, in a folder that is saved at every change."""

from studio.project.project import Project
from studio.project.store import ConflictError

__all__ = ["ConflictError", "Project"]
