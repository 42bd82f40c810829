import os
import shutil

import numpy as np
import pytest
import soundfile

from studio.audio.decode import waveform
from studio.audio.grid import LONGEST_SONG, Grid
from studio.audio.music import analyze
from studio.errors import StudioError

COVER = "-f lavfi -i color=s=64x64:d=0.04 -map 0 -map 1 -c:v mjpeg -disposition:v attached_pic"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cover.mp3", COVER),
        ("song.m4a", "-aac_coder fast"),
        ("song.opus", "-b:a 48k -compression_level 0"),
        ("video.mkv", "-f lavfi -i color=s=64x64:r=1:d=38 -c:a flac"),
        ("phone.wav", "-ar 8000 -ac 1"),
        ("studio.AIFF", "-ar 96000 -c:a pcm_s24be"),
        ("surround.flac", "-ac 6"),
        ("quiet.wav", "-af volume=-90dB -c:a pcm_f32le"),
        ("left silent.wav", "-af pan=stereo|c0=0*c0|c1=c1"),
        ("inverted.wav", "-af pan=stereo|c0=c0|c1=-1*c0"),
        ("offset.wav", "-af volume=0.1,dcshift=0.5"),
    ],
)
def test_the_same_music_gives_the_same_beats(convert, heard, name, options):
    other = analyze(convert(name, *options.split()))
    assert other.tempo == pytest.approx(heard.tempo, abs=0.1)
    assert other.beats[:73] == pytest.approx(heard.beats[:73], abs=0.015)  # up to the last chord
    assert other.downbeats[:19] == pytest.approx(heard.downbeats[:19], abs=0.015)


def test_any_file_name_is_only_a_name(song, heard, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = '-i concat:it\'s "100%d" 曲 $(x).OGG'
    shutil.copy(song, name)
    assert analyze(name).to_json() == heard.to_json()


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "is empty"), (b"not a song\n" * 99, "damaged|not a sound"), (None, "no such file")]
)
def test_an_unreadable_file_gets_one_line(tmp_path, content, cause):
    path = tmp_path / "song.mp3"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(StudioError, match=cause) as raised:
        analyze(path)
    assert "song.mp3" in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_pipe_is_refused_without_waiting_on_it(tmp_path):
    os.mkfifo(tmp_path / "pipe.wav")
    with pytest.raises(StudioError, match="pipe or a device"):
        analyze(tmp_path / "pipe.wav")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(StudioError, match="folder"):
        analyze(tmp_path)


@pytest.mark.parametrize(("samples", "cause"), [(0, "empty"), (100, "lasts only"), (32_000, "silent from start")])
def test_a_file_with_nothing_to_hear_is_refused(wav, samples, cause):
    with pytest.raises(StudioError, match=cause):
        analyze(wav(np.zeros(samples)))


def test_silence_can_be_danced_to_at_a_given_tempo(wav):
    analysis = analyze(wav(np.zeros(64_000)), Grid(bpm=120))
    assert analysis.beats == pytest.approx(np.arange(8) / 2)
    assert analysis.downbeats == pytest.approx([0, 2])
    assert len(analysis.breaks) == 0
    assert analysis.energy.min() > 0.3


def test_an_overlong_file_is_refused(wav):
    with pytest.raises(StudioError, match="limit of 3 hours"):
        analyze(wav(np.zeros(LONGEST_SONG * 10 + 100), rate=10))


def test_samples_that_are_not_numbers_are_passed_over(song, heard, wav):
    sound, rate = soundfile.read(song)
    sound[[200_000, 400_000, 600_000], 0] = np.nan, np.inf, -1e30
    assert analyze(wav(sound, rate=rate)).beats[:73] == pytest.approx(heard.beats[:73], abs=0.015)


def test_a_changed_file_is_heard_again(wav):
    noise = np.random.default_rng(0).normal(0, 0.1, 32_000)
    assert analyze(wav(noise)).duration == 2
    assert analyze(wav(noise[:16_000])).duration == 1


def test_the_waveform_shows_where_the_sound_is(clicks):
    peaks = waveform(clicks([1.1, 8.1], seconds=10), 10)
    assert peaks == pytest.approx([0, 1, 0, 0, 0, 0, 0, 0, 1, 0], abs=0.01)
    assert waveform(clicks([0.1], seconds=1), 2000).shape == (2000,)
