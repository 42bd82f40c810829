"""Sound to short-time spectra, in blocks, so that a long recording is never in memory whole.

Frame `n` is centred on `n / FRAME_RATE` seconds exactly. librosa's onset envelope is late because it shifts frames
that are already centred by another half window; nothing here is shifted, so no offset needs taking away afterwards.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain

import librosa
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

RATE = 16_000
FRAME_RATE = 50
HOP = RATE // FRAME_RATE
SHORT, LONG = 640, 2048
"""Window lengths in samples: one sharp in time, one sharp in pitch."""
BANDS = 80
NOTES = np.arange(33, 105)
"""MIDI numbers of the pitch bands: six octaves from A1."""
BAND_HERTZ = librosa.mel_frequencies(BANDS + 2, fmin=20, fmax=7400, htk=True)[1:-1]


@dataclass(frozen=True, eq=False)
class Spectra:
    bands: np.ndarray  # (frames, BANDS) power in mel bands
    notes: np.ndarray  # (frames, NOTES) power in semitone bands
    duration: float  # seconds


def spectra(blocks: Iterable[np.ndarray]) -> Spectra:
    """Analyse consecutive blocks of mono sound at `RATE`. The result does not depend on where the blocks are cut."""
    margin = np.zeros(LONG // 2, np.float32)
    pending, samples = margin, -len(margin)
    bands, notes = [], []
    for block in chain(blocks, [margin]):
        samples += len(block)
        pending = np.concatenate([pending, block], dtype=np.float32)
        if len(pending) >= LONG:
            frames = sliding_window_view(pending, LONG)[::HOP]
            bands.append(_power(frames[:, (LONG - SHORT) // 2 : (LONG + SHORT) // 2]) @ _mel_filters())
            notes.append(_power(frames) @ _note_filters())
            pending = pending[len(frames) * HOP :]
    return Spectra(np.concatenate(bands), np.concatenate(notes), samples / RATE)


def _power(frames: np.ndarray) -> np.ndarray:
    size = frames.shape[1]
    window = (np.hanning(size + 1)[:-1] * (2 / size)).astype(np.float32)
    return np.abs(fft.rfft(frames * window)) ** 2


@cache
def _mel_filters() -> np.ndarray:
    filters = librosa.filters.mel(sr=RATE, n_fft=SHORT, n_mels=BANDS, fmin=20, fmax=7400, htk=True, norm=None).T
    filters[:2] = 0  # a constant offset, which no one hears, lands in these two bins
    return filters


@cache
def _note_filters() -> np.ndarray:
    hertz = librosa.midi_to_hz(NOTES)
    width = np.maximum(hertz * (2 ** (1 / 12) - 1), RATE / LONG)  # low notes lie closer together than the bins
    distance = np.abs(librosa.fft_frequencies(sr=RATE, n_fft=LONG)[:, None] - hertz)
    return np.maximum(1 - distance / width, 0).astype(np.float32)
