import json

import numpy as np
import pytest
import soundfile

from samples import SONGS
from studio.audio.analysis import LOUDNESS_RATE, Analysis
from studio.audio.grid import Grid
from studio.audio.music import analyze
from studio.errors import StudioError

BEAT = 60 / 124


def lateness(found, true):
    return np.array([found[np.abs(found - time).argmin()] - time for time in true])


@pytest.mark.parametrize("bpm", [60, 77, 100, 128, 153, 175, 200])
def test_beats_and_onsets_land_on_the_clicks(clicks, bpm):
    times = np.arange(0.317, 20, 60 / bpm)
    analysis = analyze(clicks(times))
    assert analysis.tempo == pytest.approx(bpm, abs=0.2)
    assert np.abs(lateness(analysis.beats, times)).max() < 0.008
    assert analysis.onsets == pytest.approx(times, abs=0.005)
    assert analysis.notice is None
    assert len(analysis.breaks) == 0


@pytest.mark.parametrize("metre", [3, 4])
def test_the_metre_and_the_downbeats_are_heard(clicks, metre):
    times = np.arange(0.7, 24, 0.45)
    analysis = analyze(clicks(times, metre=metre))
    assert analysis.metre == metre
    assert analysis.downbeats == pytest.approx(times[::metre], abs=0.01)
    on_downbeat = np.isin(analysis.beats, analysis.downbeats)
    assert analysis.accents[on_downbeat].min() > analysis.accents[~on_downbeat].max()


def test_a_drifting_tempo_is_followed(clicks):
    times = np.cumsum(60 / np.linspace(95, 135, 70))
    assert np.abs(lateness(analyze(clicks(times)).beats, times)).max() < 0.01


def test_the_beat_carries_on_through_silence(clicks):
    times = np.arange(0.2, 50, 0.473)
    analysis = analyze(clicks(times[((times > 4) & (times < 20)) | ((times > 29) & (times < 44))], seconds=50))
    assert analysis.beats == pytest.approx(times, abs=0.03)
    assert analysis.breaks == pytest.approx(np.array([[0, 4.4], [19.7, 29], [43.8, 50]]), abs=0.3)
    assert not analysis.energy[(analysis.beats > 21) & (analysis.beats < 28)].any()


@pytest.mark.parametrize("kind", ["noise", "tone"])
def test_sound_without_a_pulse_gets_steady_beats_and_a_notice(wav, kind):
    sound = np.random.default_rng(0).normal(0, 1, 240_000) if kind == "noise" else np.sin(np.arange(240_000) * 0.17)
    analysis = analyze(wav(0.1 * sound))
    assert "pulse" in analysis.notice
    assert np.diff(analysis.beats) == pytest.approx(60 / analysis.tempo, abs=0.03)
    assert analysis.energy == pytest.approx(0.5, abs=0.15)
    assert len(analysis.onsets) < 5


def test_random_knocks_are_not_a_pulse(clicks):
    assert not analyze(clicks(np.sort(np.random.default_rng(0).uniform(0, 30, 70)))).has_pulse


@pytest.mark.parametrize("seconds", [0.5, 1, 2.3, 5])
@pytest.mark.parametrize(
    "grid", [Grid(), Grid(bpm=30, pace="half"), Grid(bpm=300, pace="double"), Grid(first_downbeat=0.4, metre=12)]
)
def test_a_scrap_of_music_gets_a_whole_analysis(song, wav, seconds, grid):
    sound, rate = soundfile.read(song, start=600_000, frames=round(seconds * 44_100))
    analysis = analyze(wav(sound, rate=rate), grid)
    json.dumps(analysis.to_json(), allow_nan=False)
    assert len(analysis.beats) == len(analysis.accents) == len(analysis.energy) >= 2
    assert np.diff(analysis.beats).min() > 0
    assert analysis.downbeats[0] in analysis.beats
    assert (analysis.sections[0].start, analysis.sections[-1].end) == (0, analysis.duration)
    assert len(analysis.loudness) == round(seconds * LOUDNESS_RATE)


def test_a_song_is_heard_as_it_was_written(heard):
    assert (heard.tempo, heard.metre) == (pytest.approx(124, abs=0.1), 4)
    assert heard.downbeats[:19] == pytest.approx(0.1 + np.arange(19) * 4 * BEAT, abs=0.015)
    intro, verse, chorus, bridge, reprise, *_ = heard.sections
    assert [s.start for s in (verse, chorus, bridge, reprise)] == list(heard.downbeats[[2, 6, 10, 14]])
    assert chorus.label == reprise.label
    assert len({intro.label, verse.label, chorus.label, bridge.label}) == 4
    assert intro.energy < 0.2 < verse.energy < 0.75 < chorus.energy
    assert heard.breaks[0] == pytest.approx([reprise.start - 1.7 * BEAT, reprise.start], abs=0.15)


def test_the_feel_tells_house_from_soul(heard):
    assert heard.feel.four_on_floor > 0.7 > 0.3 > analyze(SONGS["Porch Light"]).feel.four_on_floor
    assert min(heard.feel.percussive, heard.feel.steady) > 0.7


def test_a_metronome_counts_bars_from_its_first_beat():
    analysis = Analysis.metronome(5, 120, first_beat=0.7)
    assert analysis.beats == pytest.approx(np.arange(0.2, 5, 0.5))
    assert analysis.downbeats == pytest.approx([0.7, 2.7, 4.7])


def test_json_loses_nothing(heard):
    copy = Analysis.from_json(json.loads(json.dumps(heard.to_json())))
    for name, value in vars(heard).items():
        assert np.array_equal(getattr(copy, name), value), name


def test_json_from_a_later_release_is_refused(heard):
    with pytest.raises(StudioError, match="newer"):
        Analysis.from_json(heard.to_json() | {"version": 99})


@pytest.mark.parametrize(
    ("name", "tempo", "metre", "drums"),
    [
        ("disco_ether_disco.ogg", 120, 4, True),
        ("edm_electronic_happy_song.mp3", 130, 4, True),
        ("hiphop_dont_matter.mp3", 81, 4, True),
        ("waltz_frost_waltz.ogg", 99, 3, False),
    ],
)
def test_real_songs(data, name, tempo, metre, drums):
    analysis = analyze(data / "music" / "songs" / name)
    assert (analysis.tempo, analysis.metre) == (pytest.approx(tempo, abs=0.5), metre)
    assert (analysis.feel.percussive > 0.5) == drums
    assert analysis.has_pulse
