import numpy as np
import pytest
from pydantic import ValidationError

from studio.audio.grid import Grid
from studio.audio.music import analyze
from studio.errors import StudioError


@pytest.mark.parametrize("bpm", [124, 125])
def test_a_tempo_near_the_songs_stays_on_its_beats(song, heard, bpm):
    analysis = analyze(song, Grid(bpm=bpm))
    assert analysis.tempo == bpm
    assert analysis.beats[:73] == pytest.approx(heard.beats[:73], abs=0.015)


def test_another_tempo_is_kept_strictly(song):
    assert np.diff(analyze(song, Grid(bpm=100)).beats)[1:] == pytest.approx(0.6, abs=0.001)


def test_a_tempo_with_a_downbeat_fixes_every_beat(song):
    analysis = analyze(song, Grid(bpm=120, first_downbeat=2.75))
    assert analysis.beats[:3] == pytest.approx([0.25, 0.75, 1.25])
    assert analysis.downbeats[:3] == pytest.approx([0.75, 2.75, 4.75])


def test_a_downbeat_near_a_beat_moves_only_the_bar_lines(song, heard):
    analysis = analyze(song, Grid(first_downbeat=heard.beats[1] + 0.04, metre=3))
    assert np.array_equal(analysis.beats, heard.beats)
    assert np.array_equal(analysis.downbeats, heard.beats[1::3])
    assert {section.start for section in analysis.sections[1:]} <= set(analysis.downbeats)


def test_a_downbeat_between_beats_moves_them_all(song, heard):
    between = (heard.beats[:-1] + heard.beats[1:]) / 2
    analysis = analyze(song, Grid(first_downbeat=between[0]))
    assert analysis.downbeats[:18] == pytest.approx(between[:72:4], abs=0.001)


def test_half_and_double_time_keep_the_downbeats(song, heard):
    half, double = analyze(song, Grid(pace="half")), analyze(song, Grid(pace="double"))
    assert (2 * half.tempo, double.tempo / 2) == pytest.approx((heard.tempo, heard.tempo), abs=0.1)
    assert np.array_equal(half.beats, heard.beats[::2])
    assert np.array_equal(double.beats[::2], heard.beats)
    assert set(half.downbeats) <= set(heard.downbeats) <= set(double.downbeats)


def test_listed_beats_are_kept_and_carried_through_gaps_and_to_both_ends(song):
    listed = (5.0, 5.5, 6.02, 6.5, 7.0, 10.0, 10.5, 11.0)
    analysis = analyze(song, Grid(beats=listed))
    assert set(listed) <= set(analysis.beats)
    assert analysis.beats == pytest.approx(np.arange(0, analysis.duration, 0.5), abs=0.021)


@pytest.mark.parametrize("grid", [Grid(first_downbeat=60), Grid(beats=(100, 101))])
def test_times_past_the_end_are_refused(song, grid):
    with pytest.raises(StudioError, match=r"ends at 38\.0 s"):
        analyze(song, grid)


@pytest.mark.parametrize(
    "fields", [{"bpm": 0}, {"bpm": float("nan")}, {"metre": 1}, {"beats": [1]}, {"bpm": 120, "beats": [1, 2]}]
)
def test_nonsense_is_refused(fields):
    with pytest.raises(ValidationError):
        Grid(**fields)
