"""Names and spans in plain words."""

from __future__ import annotations

import re

import numpy as np

from studio.audio.analysis import Analysis


def style_name(style: str) -> str:
    """A style, or a blend such as "house:2,lock", for reading."""
    names = [part.partition(":")[0].strip().replace("-", " ", 1 if "hip" in part else -1) for part in style.split(",")]
    return "Auto style" if style == "auto" else " + ".join(names).capitalize().replace("La hip", "LA hip")


def bar_at(time: float, analysis: Analysis) -> int:
    """The number of the bar that a time lies in. Bar 1 includes any pick-up before it."""
    return max(int(np.searchsorted(analysis.downbeats, time + 0.02, side="right")), 1)


def bars(start: float, end: float, analysis: Analysis) -> str:
    first, last = bar_at(start, analysis), bar_at(end - 0.05, analysis)
    return f"Bar {first}" if first >= last else f"Bars {first} to {last}"


def file_name(title: str) -> str:
    """A title as a name that every file system takes."""
    return re.sub(r"[\W_]+", "-", title).strip("-")[:48] or "dance"
