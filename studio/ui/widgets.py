"""Widgets that Streamlit lacks: a button whose click cannot be lost, and a form made from an engine's controls."""

from __future__ import annotations

import html
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import streamlit as st

from studio.engines import DEFAULT_ENGINE, ENGINES, STYLES
from studio.ui.wording import style_name


def pending_clicks() -> list[str]:
    return st.session_state.setdefault("clicks", [])


def button(label: str, key: str, **options: Any) -> bool:
    """`st.button`, but a click is kept until a run gets this far. A plain one is lost if its run is interrupted."""
    clicks = pending_clicks()
    options.setdefault("width", "stretch")
    st.button(label, key=key, on_click=clicks.append, args=(key,), **options)
    if key not in clicks:
        return False
    clicks.remove(key)
    return True


def setting(
    widget: Callable[..., Any], label: str, present: Any, change: Callable[[Any], None], **options: Any
) -> None:
    """A widget for a value that the project holds. `options` make it start at `present`; another calls `change`."""
    # Only a new key resets a widget. It must follow the project (an undo, another tab), and drop a refused change.
    changes: list[object] = st.session_state.setdefault(f"changes-{label}", [])
    key = f"{label}-{present}-{len(changes)}"
    with st.container(key=f"setting-{label}"):
        value = widget(label, key=key, **options)
    if value != present:
        changes.append(value)
        change(value)


def text(words: str, look: str) -> None:
    """Show words as they are, in a look from page.css. Most of Streamlit would read them as Markdown."""
    st.html(f'<p class="{look}">{html.escape(words)}</p>')


def engine_picker(key: str, present: str) -> str:
    names, present = list(ENGINES), present if present in ENGINES else DEFAULT_ENGINE  # a take may outlive its engine
    summaries = "\n\n".join(f"**{name}**: {engine.summary}" for name, engine in ENGINES.items())
    return st.selectbox("Engine", names, names.index(present), key=f"{key}-engine-{present}", help=summaries)


def style_picker(key: str, unset: str) -> dict[str, str]:
    """The style control, if any style is chosen."""
    chosen = st.multiselect(
        "Style",
        ["auto", *STYLES],
        format_func=style_name,
        placeholder=unset,
        key=f"{key}-style",
        help="Choose several to blend them. Auto style suits the music.",
    )
    return {"style": ",".join(style for style in chosen if style != "auto") or "auto"} if chosen else {}


def controls(
    engine: str, key: str, unset: str, *, only: Collection[str] = (), but: Collection[str] = ()
) -> dict[str, Any]:
    """A widget for each of an engine's controls. Returns those that the user has set."""
    fields = ENGINES[engine].controls.model_json_schema()["properties"]
    shown = (name for name in fields if (not only or name in only) and name not in but)
    values = {name: _control(name, fields[name], f"{key}-{name}", unset) for name in shown}
    return {name: value for name, value in values.items() if value is not None}


def _control(name: str, field: dict[str, Any], key: str, unset: str) -> object:
    field = field | field.get("anyOf", [{}])[0]  # an optional value's own type comes first
    label, about = name.replace("_", " ").capitalize(), field.get("description")
    low, high = field.get("minimum", field.get("exclusiveMinimum")), field.get("maximum")
    if choices := [True, False] if field.get("type") == "boolean" else field.get("enum"):
        return st.selectbox(label, choices, None, placeholder=unset, key=key, help=about)
    if field.get("type") == "number" and low is not None and high is not None:
        steps = np.linspace(low, high, 11).round(3).tolist()["exclusiveMinimum" in field :]
        value = st.select_slider(label, [unset, *steps], key=key, help=about)
        return None if value == unset else value
    if field.get("type") in ("number", "integer"):
        return st.number_input(label, low, high, None, placeholder=unset, key=key, help=about)
    return st.text_input(label, placeholder=unset, key=key, help=about) or None
