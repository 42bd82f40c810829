"""A new project's folder, which appears whole or not at all."""

from __future__ import annotations

import re
import secrets
import shutil
from pathlib import Path

from models.body.motion import frame_at
from studio.audio.grid import Grid
from studio.audio.music import analyze
from studio.errors import StudioError
from studio.files import writing
from studio.project.state import CameraSpan, Manifest, State, Step
from studio.project.store import Store


def create(folder: Path, audio: Path, *, title: str, grid: Grid) -> None:
    folder = folder.resolve()
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise StudioError(f'"{folder}" already exists. Choose a new or empty folder for the project.')
    analysis = analyze(audio, grid)
    frames = frame_at(analysis.duration)
    suffix = audio.suffix.lower()
    name = f"song{suffix}" if re.fullmatch(r"\.[a-z0-9]{1,8}", suffix) else "song"
    # Filling a folder that exists keeps it in place for a shell that is standing in it.
    store = Store(folder if folder.exists() else folder.with_name(f".partial-{secrets.token_hex(6)}"))
    try:
        with writing(store.path(name), overwrite=False) as scratch:
            shutil.copyfile(audio, scratch)
        state = State(
            frames=frames,
            analysis=store.write_analysis(analysis),
            grid=grid.model_dump(mode="json", exclude_defaults=True),
            cameras=(CameraSpan(start=0, end=frames, camera="follow"),),
        )
        first = Step(label="Start the project", state=store.write_state(state))
        store.write_manifest(Manifest(title=title.encode(errors="replace").decode(), audio=name, history=(first,)))
        if store.folder != folder:
            store.folder.rename(folder)
    except OSError as error:
        raise StudioError(f'Cannot make "{folder}": {error.strerror}. Choose another folder.') from error
    finally:
        if store.folder != folder:
            shutil.rmtree(store.folder, ignore_errors=True)
