import subprocess

import imageio_ffmpeg
import numpy as np
import pytest
import soundfile

from samples import SONGS
from studio.audio.music import analyze


@pytest.fixture(scope="session")
def song():
    """124 BPM from 0.1 s: two bars of intro, then verse, chorus, bridge and chorus of four each, and a last chord."""
    return SONGS["Night Bus"]


@pytest.fixture(scope="session")
def heard(song):
    return analyze(song)


@pytest.fixture
def wav(tmp_path):
    def write(samples, name="sound.wav", rate=16_000):
        soundfile.write(tmp_path / name, samples, rate, subtype="FLOAT", format="WAV")
        return tmp_path / name

    return write


@pytest.fixture
def clicks(wav):
    """A file with a short tone at each time. Every `metre`-th is doubled by a low thump."""

    def write(times, *, seconds=None, metre=None):
        sound = np.zeros(round((seconds or times[-1] + 0.25) * 16_000))
        time = np.arange(3200) / 16_000
        tick = np.sin(2 * np.pi * 1500 * time) * np.exp(-time / 0.01)
        thump = np.sin(2 * np.pi * 70 * time) * np.exp(-time / 0.04)
        for index, start in enumerate(times):
            place = sound[round(start * 16_000) :][: len(time)]
            place += 0.3 * (tick + 2 * thump * bool(metre and index % metre == 0))[: len(place)]
        return wav(sound, f"clicks-{len(times)}.wav")

    return write


@pytest.fixture
def convert(song, tmp_path):
    def run(name, *options):
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-i", song, *options, f"file:{tmp_path / name}"]
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
        return tmp_path / name

    return run
