import numpy as np
import pytest

from models import weights
from models.beats import network
from models.beats.bars import count_bars
from models.beats.decoder import track_beats
from models.beats.spectra import FRAME_RATE, RATE, spectra
from models.beats.synth.record import record
from models.beats.train import train


def peaks(times, seconds):
    return 0.9 * np.exp(-0.5 * (np.arange(seconds * FRAME_RATE)[:, None] - times * FRAME_RATE) ** 2).sum(axis=1)


def test_spectra_do_not_depend_on_the_blocks():
    sound = np.random.default_rng(0).normal(size=RATE).astype(np.float32)
    whole, cut = spectra([sound]), spectra(np.split(sound, [1, 700, 9001]))
    assert cut.bands == pytest.approx(whole.bands, rel=1e-4)
    assert cut.duration == whole.duration == 1


def test_a_frame_is_centred_on_its_time():
    sound = np.zeros(RATE, np.float32)
    sound[RATE // 2] = 1
    power = spectra([sound]).bands.sum(axis=1)
    assert np.average(np.arange(len(power)), weights=power) == pytest.approx(FRAME_RATE / 2, abs=0.01)


def test_activations_have_no_seam_between_chunks(monkeypatch):
    heard = spectra([record(1, seconds=30, rate=RATE).sound])
    whole = network.activations(heard, network.load())
    monkeypatch.setattr(network, "CHUNK", 400)
    assert network.activations(heard, network.load()) == pytest.approx(whole, abs=0.01)


def test_the_decoder_keeps_one_level_through_a_half_time_passage():
    beats = np.arange(0.2, 120, 0.41)
    marked = beats[(beats < 50) | (beats > 80) | (np.arange(len(beats)) % 2 == 0)]
    found = track_beats(peaks(marked, 120))
    assert found[(found > 0) & (found < 120)] == pytest.approx(beats, abs=0.01)


def test_a_syncopated_passage_does_not_pull_the_beats_off_a_click():
    beats = np.arange(0.2, 100, 0.47)
    found = track_beats(peaks(beats + 0.235 * ((beats > 50) & (beats < 62)), 100))
    assert found[(found > 0) & (found < 100)] == pytest.approx(beats, abs=0.03)


def test_a_change_of_tempo_is_followed():
    beats = np.concatenate([np.arange(0.2, 80, 0.5), np.arange(80.2, 100, 0.39)])
    assert np.abs(track_beats(peaks(beats, 100)) - beats[:, None]).min(axis=1).max() < 0.04


def test_the_decoder_follows_rubato():
    beats = np.cumsum(0.7 * (1 + 0.22 * np.sin(np.arange(80) * 1.1)))
    found = track_beats(peaks(beats, 58))
    assert np.abs(found - beats[:, None]).min(axis=1).max() < 0.04


def test_a_short_bar_does_not_spoil_the_count():
    beats = np.arange(1, 83) / 2
    places = np.array([0, 1, 2, 3] * 10 + [0, 1] + [0, 1, 2, 3] * 10)
    metre, found = count_bars(np.column_stack([peaks(beats, 42), peaks(beats[places == 0], 42)]), beats)
    assert metre == 4
    assert np.array_equal(found, places)


def test_a_seed_always_gives_the_same_clip():
    assert np.array_equal(record(3, seconds=4, rate=RATE).sound, record(3, seconds=4, rate=RATE).sound)


def test_training_writes_weights_that_load(tmp_path):
    train(clips=3, steps=2, folder=tmp_path)
    trained = weights.load(network.BeatNetwork(), tmp_path / "beats.safetensors")
    assert all(parameter.isfinite().all() for parameter in trained.parameters())
