"""A project's folder: immutable objects, and a manifest that is replaced by one rename.

Objects are written before the manifest that names them, so whenever a save stops, the last good state is whole.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import filelock
import safetensors
import safetensors.numpy

from models.body.motion import Motion, concatenate
from studio.audio.analysis import Analysis
from studio.errors import StudioError
from studio.files import writing
from studio.project.spans import Span, inside
from studio.project.state import VERSION, Manifest, Piece, State

MANIFEST = "project.json"
_MAX_JSON_BYTES = 64 << 20  # the analysis of two hours of music takes a tenth of this
_LOCK_WAIT = 60.0


class ConflictError(StudioError):
    """The project was changed by someone else since this handle last read it. Nothing was saved."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def path(self, *parts: str) -> Path:
        """A path in the folder. A link could lead out of it, so none is followed."""
        path = self.folder.joinpath(*parts)
        if path.resolve() != path:
            raise StudioError(f'"{path}" is a link, and a project holds its own files. Put the file itself there.')
        return path

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other processes from saving. The system releases the lock if this one is killed."""
        lock = filelock.FileLock(self.path(".lock"), timeout=_LOCK_WAIT)
        try:
            lock.acquire()
        except filelock.Timeout as error:
            raise ConflictError(f'"{self.folder}" is being changed elsewhere. Try again when that is done.') from error
        except OSError as error:
            raise StudioError(f'Cannot change "{self.folder}": {error.strerror}. Work on a copy of it.') from error
        try:
            yield
        finally:
            lock.release()

    def read_manifest(self) -> Manifest:
        if not (self.folder / MANIFEST).is_file():
            raise StudioError(f'"{self.folder}" is not a project. Start one with "eightcount project new".')
        with self._reading(MANIFEST) as path:
            content = _json(path)
            if content["version"] > VERSION:
                raise StudioError(
                    f'"{self.folder}" was saved by a newer Eight Count (format {content["version"]}; this one reads '
                    f"up to {VERSION}). Upgrade to open it."
                )
            return Manifest.model_validate(content)

    def write_manifest(self, manifest: Manifest) -> None:
        with writing(self.path(MANIFEST), overwrite=True) as scratch:
            scratch.write_text(manifest.model_dump_json(indent=1), encoding="utf-8")

    def read_state(self, name: str) -> State:
        with self._reading("objects", f"{name}.json") as path:
            return State.model_validate(_json(path))

    def write_state(self, state: State) -> str:
        return self._write(state.model_dump_json().encode(), ".json")

    def read_analysis(self, name: str) -> Analysis:
        with self._reading("objects", f"{name}.json") as path:
            return Analysis.from_json(_json(path))

    def write_analysis(self, analysis: Analysis) -> str:
        return self._write(json.dumps(analysis.to_json()).encode(), ".json")

    def read_motion(self, track: Sequence[Piece], span: Span) -> Motion:
        """The frames of `track` that lie in `span`. No others are read from disk."""
        return concatenate([self._read_piece(piece) for piece in inside(track, span)])

    def write_motion(self, motion: Motion) -> str:
        return self._write(safetensors.numpy.save(motion.to_arrays()), ".safetensors")

    def keep_only(self, names: set[str]) -> None:
        """Delete every other object, and whatever an interrupted save left among them."""
        for path in self.path("objects").iterdir():
            if path.stem not in names:
                path.unlink()

    def _read_piece(self, piece: Piece) -> Motion:
        frames = slice(piece.start - piece.origin, piece.end - piece.origin)
        with (
            self._reading("objects", f"{piece.motion}.safetensors") as path,
            safetensors.safe_open(path, "numpy") as tensors,
        ):
            motion = Motion.from_arrays({name: tensors.get_slice(name)[frames] for name in tensors.keys()})  # noqa: SIM118
            if len(motion) != piece.frames:
                raise ValueError("frames are missing")
            return motion

    def _write(self, content: bytes, suffix: str) -> str:
        name = digest(content)
        path = self.path("objects", name + suffix)
        if not path.exists():
            with writing(path, overwrite=True) as scratch:
                scratch.write_bytes(content)
        return name

    @contextmanager
    def _reading(self, *parts: str) -> Iterator[Path]:
        path = self.path(*parts)
        try:
            yield path
        except (OSError, ValueError, LookupError, TypeError, OverflowError, safetensors.SafetensorError) as error:
            raise StudioError(f'"{path}" is missing or damaged. Restore the project from a copy.') from error


def _json(path: Path) -> dict:
    if path.stat().st_size > _MAX_JSON_BYTES:
        raise ValueError("too large")
    return json.loads(path.read_bytes())
