"""Uploaded files, for readers that need a path."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from studio.errors import StudioError
from studio.files import writing
from studio.ui.wording import file_name


@contextmanager
def uploaded(name: str, content: memoryview) -> Iterator[Path]:
    """Yield a temporary file with `content`. Errors about it call it by `name`, and mention no command-line option."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"upload.{file_name(Path(name).suffix)}")
        with writing(path, overwrite=True) as scratch:
            scratch.write_bytes(content)
        try:
            yield path
        except StudioError as error:
            advice = str(error).partition(", or pass --")[0].rstrip(".")
            raise StudioError(advice.replace(str(path), name) + ".") from error
