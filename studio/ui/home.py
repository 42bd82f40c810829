"""The first screen: start from a song, or open a project."""

from __future__ import annotations

import html
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import quote

import streamlit as st

from samples import SONGS
from studio.errors import StudioError
from studio.ui import library
from studio.ui.widgets import button, text

_HEADING = """
<p class="brand"><span>8</span>Eight Count</p>
<h1 class="headline">Turn a song into a dance.</h1>
<p class="note">Audition takes, cut between them, and redo any bars. It all runs on this computer.</p>
"""


def show(problem: str | None = None) -> None:
    # A list, because filling it cannot be interrupted by a rerun as a write to the session's state can.
    started: list[Path] = st.session_state.setdefault("started", [])
    with st.container(key="home"):
        st.html(_HEADING)
        start = _choice_of_song()
        with st.container(key="outcome"):
            if start and not started:
                try:
                    with st.spinner("Listening for the beat"):
                        started.append(start())
                except StudioError as error:
                    problem = str(error)
            if problem:
                text(problem, "problem")
        if started:
            st.query_params["project"] = started[0].name
            started.clear()
            st.rerun()
        _projects()


def _choice_of_song() -> Callable[[], Path] | None:
    start = None
    if upload := st.file_uploader("Song", key="song", label_visibility="collapsed"):
        start = partial(library.start_from_upload, upload.name, upload.getbuffer())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Or try a sample", width="content")
        for title, path in SONGS.items():
            if button(title, f"sample-{path.stem}", icon=":material/music_note:", width="content"):
                start = partial(library.start, path, title)
    return start


def _projects() -> None:
    if rows := [_row(*project) for project in library.projects()]:
        text("Your projects", "heading")
        st.html(f'<div class="projects">{"".join(rows)}</div>')
    with st.expander("Open a project from another folder", type="compact"):
        st.text_input("Folder", key="folder", placeholder="The full path of a project's folder", on_change=_open_folder)


def _open_folder() -> None:
    st.query_params["project"] = st.session_state["folder"].strip()


def _row(folder: Path, title: str, changed: float) -> str:
    when = time.strftime("%d %b %Y, %H:%M", time.localtime(changed))
    return f'<a href="?project={quote(folder.name)}"><b>{html.escape(title)}</b><span>{when}</span></a>'
