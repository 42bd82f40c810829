"""The page's parts that need no browser."""

import os
import threading
from pathlib import Path

import cv2
import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from studio.engines import ENGINES
from studio.errors import StudioError
from studio.picture import Picture
from studio.ui import cache, previews, wording
from studio.ui.jobs import UNEXPECTED, Jobs

ROOT = Path(__file__).parents[3]


def test_both_ways_of_starting_have_the_same_private_settings():
    settings = (ROOT / "studio" / "ui" / "config.toml").read_text()
    assert settings == (ROOT / ".streamlit" / "config.toml").read_text()
    assert 'address = "localhost"' in settings and "gatherUsageStats = false" in settings


def test_an_edit_redraws_only_the_segments_near_it_and_undo_redraws_none(project, monkeypatch):
    drawn = []
    monkeypatch.setattr(previews, "_jpegs", lambda reel, span, size: drawn.append(span.start // 30) or [])

    def redrawn():
        drawn.clear()
        for index in range(30):
            previews.segment(project.reel(), index)
        return set(drawn)

    redrawn()
    project.regenerate(12, 16)
    assert {12, 13, 14, 15} <= redrawn() <= set(range(10, 18))
    project.undo()
    assert not redrawn()


def test_a_preview_shows_what_the_export_does(project, tmp_path):
    project.export(tmp_path / "frame.mp4", 10, 10.1, picture=Picture(size=previews.POSTER_SIZE))
    _, exported = cv2.VideoCapture(str(tmp_path / "frame.mp4")).read()
    preview = cv2.imread(str(previews.poster(project.reel(), 300)))
    assert np.abs(preview.astype(int) - exported).mean() < 4


def test_the_cache_drops_what_was_used_longest_ago():
    old, kept, new = (cache.cached(key, ".test", lambda path: path.write_bytes(bytes(100))) for key in "abc")
    for age, path in enumerate((new, old, kept)):
        os.utime(path, (age, age))
    cache.cached("b", ".test", pytest.fail)
    cache.prune(old.parent, 100)
    assert [path.exists() for path in (old, kept, new)] == [False, True, False]


def test_jobs_run_in_order_and_a_failure_or_a_cancellation_stops_only_its_own():
    said, did, gate = [], [], threading.Event()
    jobs = Jobs(said.append)

    def refuse(progress):
        raise StudioError("No.")

    steps = [
        lambda _: gate.wait(),
        lambda _: did.append("cancelled"),
        refuse,
        lambda _: 1 / 0,
        lambda _: did.append("last"),
    ]
    for step in steps:
        jobs.submit("edits", "Working", step, cancellable=False)
    jobs.cancel(jobs.active[1].id)
    gate.set()
    jobs.close()
    assert (did, said, jobs.active) == (["last"], ["No.", UNEXPECTED], [])


@pytest.mark.parametrize("engine", ENGINES)
def test_every_control_of_every_engine_gets_a_widget_with_valid_extremes(engine):
    def form(engine):
        import streamlit as st

        from studio.ui import widgets

        st.session_state["chosen"] = widgets.controls(engine, "test", "Auto", but=["style"])

    app = AppTest.from_function(form, args=[engine], default_timeout=60).run()
    assert app.session_state["chosen"] == {}
    for end in (1, -1):
        for slider in app.select_slider:
            slider.set_value(float(slider.options[end]))
        ENGINES[engine].controls(**app.run().session_state["chosen"])
    widgets = [*app.select_slider, *app.selectbox, *app.number_input, *app.text_input]
    assert len(widgets) == len(ENGINES[engine].controls.model_fields) - 1


def test_names_are_made_readable_and_safe():
    styles = [wording.style_name(style) for style in ("auto", "la-hip-hop", "street-jazz", "house:2,lock")]
    assert styles == ["Auto style", "LA hip-hop", "Street jazz", "House + lock"]
    assert [wording.file_name(title) for title in ("../a: b?", "...", "踊り")] == ["a-b", "dance", "踊り"]
