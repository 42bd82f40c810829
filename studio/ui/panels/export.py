"""Exporting and downloading."""

from __future__ import annotations

import html
import time
from pathlib import Path

import streamlit as st

from studio.formats.timeline import TIMELINE_SUFFIXES
from studio.picture import Picture
from studio.ui import exports, widgets, wording
from studio.ui.desk import Desk

_FORMATS = {
    ".mp4": "Video (MP4)",
    ".bvh": "Motion (BVH)",
    ".xml": "Timeline (Final Cut 7 XML)",
    ".otio": "Timeline (OpenTimelineIO)",
    ".edl": "Timeline (EDL)",
}
_SIZES = {
    "720p": (1280, 720),
    "1080p": (1920, 1080),
    "4K": (3840, 2160),
    "Portrait": (1080, 1920),
    "Square": (1080, 1080),
    "Draft": (640, 360),
}
_RATES = (24, 25, 29.97, 30, 60)


def show(desk: Desk) -> None:
    project = desk.project
    if not project.state.cut:
        widgets.text("Make a take first. Then export it here as a video, as motion, or as a timeline.", "note")
        return
    take = next((take for take in project.takes if take.number == desk.watching), None)
    widgets.text(take.name if take else "The cut", "heading")
    widgets.text("You export what the player shows.", "note under")
    suffix = st.selectbox("Format", list(_FORMATS), format_func=_FORMATS.__getitem__, key="format")
    left, right = st.columns(2)
    size = left.selectbox("Size", list(_SIZES), key="size", disabled=suffix == ".bvh")
    fps = right.selectbox("Frames a second", _RATES, _RATES.index(30), key="fps", disabled=suffix == ".bvh")
    label = (
        f"Only {wording.bars(*desk.times, project.analysis).lower()}" if desk.selection else "Only the selected bars"
    )
    times = desk.times if st.toggle(label, key="only", disabled=not desk.selection) else ()
    export = project.plan_export(
        *times, take=take.number if take else None, picture=Picture(size=_SIZES[size], fps=fps)
    )
    path = exports.path_for(project, export, suffix)
    if path.exists():
        st.html(_link(desk, path, "Download", "download"))
        widgets.text(f"Saved in {path.parent}", "note")
    elif widgets.button("Export", "export", type="primary", disabled=desk.workspace.jobs.is_making(str(path))):
        exports.start(desk.workspace, export, path)
    if suffix in TIMELINE_SUFFIXES:
        widgets.text("Each camera in the cut gets a full-length clip, kept in the project's folder.", "note")
    if earlier := [other for other in exports.finished(project) if other != path]:
        with st.expander("Earlier exports", type="compact"):
            st.html("".join(_link(desk, other, _describe(other), "earlier") for other in earlier))


def _describe(path: Path) -> str:
    stat = path.stat()
    when = time.strftime("%d %b, %H:%M", time.localtime(stat.st_mtime))
    return f"{path.suffix[1:].upper()}, {max(stat.st_size / 1e6, 0.1):.1f} MB, {when}"


def _link(desk: Desk, path: Path, label: str, look: str) -> str:
    return f'<a class="{look}" href="{desk.api}/exports/{exports.address_of(path)}" download>{html.escape(label)}</a>'
