from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.audio.analysis import Analysis, Feel, Section
from studio.choreography.chance import Chance
from studio.choreography.clock import Clock
from studio.choreography.phrases import LONGEST, SHORTEST, plan
from studio.choreography.styles import suggest_style


def song(bpm, metre=4, bars=(8, 8, 8, 8), drift=0.0, first=0.3):
    count = sum(bars) * metre
    beats = first + np.cumsum([0, *(60 / bpm * np.linspace(1 - drift, 1 + drift, count - 1))])
    edges = [0, *beats[np.cumsum(bars)[:-1] * metre], beats[-1] + 0.2]
    sections = tuple(Section(*edges[i : i + 2], "AB"[i % 2], [0.2, 0.8][i % 2]) for i in range(len(bars)))
    energy = np.repeat([s.energy for s in sections], np.array(bars) * metre)
    grid = {"beats": beats, "downbeats": beats[::metre], "accents": np.ones(count), "energy": energy}
    return replace(Analysis.metronome(edges[-1], bpm), metre=metre, sections=sections, **grid)


songs = st.builds(
    song,
    st.floats(60, 200),
    st.sampled_from([2, 3, 4, 5, 7]),
    st.lists(st.integers(1, 12), min_size=1, max_size=6),
    st.floats(-0.15, 0.15),
    st.floats(0, 3),
)


@given(songs, st.floats(0, 1))
def test_the_count_always_moves_on_at_a_danceable_tempo_and_bars_start_on_it(analysis, accent):
    clock = Clock(analysis, accent=accent)
    counts = clock.count_at(np.arange(0, analysis.duration, 1 / 30))
    assert (np.diff(counts) > 0).all()
    assert 55 < (counts[-1] - counts[0]) / analysis.duration * 60 < 170
    assert set(clock.count_at(analysis.downbeats).round(6)) <= set(clock.bar_lines)


@pytest.mark.parametrize(("bpm", "metre", "counted"), [(60, 4, 120), (100, 4, 100), (200, 4, 100), (180, 3, 120)])
def test_slow_and_fast_songs_are_danced_in_double_and_half_time(bpm, metre, counted):
    assert Clock(song(bpm, metre)).bpm(50, 58) == pytest.approx(counted)


def test_half_time_that_the_user_chose_is_not_doubled_again():
    assert Clock(replace(song(62), pace="half")).bpm(50, 58) == pytest.approx(62)


def test_accents_slow_the_count_most_on_strong_beats():
    analysis = song(120)
    analysis = replace(analysis, accents=np.resize([1.0, 0.0], len(analysis.beats)))
    clock, beats = Clock(analysis, accent=0.5), analysis.beats[4:6]
    strong, weak = (clock.count_at(beats + 0.01) - clock.count_at(beats - 0.01)) / 0.04
    assert strong < weak < 1


@given(songs)
def test_phrases_cover_the_song_without_gaps(analysis):
    clock = Clock(analysis)
    phrases = plan(analysis, clock)
    assert [p.end for p in phrases[:-1]] == [p.start for p in phrases[1:]]
    assert all(SHORTEST <= p.end - p.start <= LONGEST for p in phrases)
    assert clock.times[phrases[0].start] < -2
    assert clock.times[phrases[-1].end] > analysis.duration + 2


@pytest.mark.parametrize(("bpm", "metre"), [(120, 4), (180, 4), (64, 4), (100, 3), (170, 3)])
def test_phrases_start_on_bar_lines_and_with_each_section(bpm, metre):
    analysis = song(bpm, metre, bars=(8, 6, 9, 8))
    clock = Clock(analysis)
    starts = [p.start for p in plan(analysis, clock)]
    assert set(starts) <= set(clock.bar_lines)
    assert {round(s.start, 6) for s in analysis.sections[1:]} <= set(clock.times[starts].round(6))


def test_the_chorus_comes_back_and_the_verse_does_not():
    analysis = song(120)
    clock = Clock(analysis)
    inside = [p for p in plan(analysis, clock) if 0 <= clock.times[p.start] < analysis.duration - 1]
    assert [p.reprise for p in inside] == [0, 0, 0, 0, 0, 0, 1, 1]
    assert [p.theme for p in inside[6:]] == [p.theme for p in inside[2:4]]


@pytest.mark.parametrize(
    ("bpm", "feel", "style"),
    [
        (126, (0.9, 0.8, 0.95, 1), "house"),
        (90, (0.03, 0, 0, 0.1), "ballet-jazz"),
        (93, (0.9, 0.7, 0, 1), "middle-hip-hop"),
    ],
)
def test_auto_suits_the_style_to_the_music(bpm, feel, style):
    assert suggest_style(replace(song(bpm), feel=Feel(*feel))) == style


def test_extra_dancers_stray_by_as_much_as_asked():
    lead = Chance(1).normal((5000,), 7)
    for stray, likeness in [(0, 1), (0.6, 0.8), (1, 0)]:
        other = Chance(1, dancer=2, stray=stray).normal((5000,), 7)
        assert np.corrcoef(lead, other)[0, 1] == pytest.approx(likeness, abs=0.04)


def test_a_song_that_never_changes_does_not_loop_one_theme():
    analysis = song(120, bars=[4] * 8)
    analysis = replace(analysis, sections=tuple(replace(s, label="A", energy=0.5) for s in analysis.sections))
    clock = Clock(analysis)
    inside = [p for p in plan(analysis, clock, energy=0.5) if 0 <= clock.times[p.start] < analysis.duration - 1]
    assert [p.reprise for p in inside] == [0, 1] * 4
