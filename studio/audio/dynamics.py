"""How hard the music plays: onsets, accents, loudness, energy and breaks."""

from __future__ import annotations

import numpy as np
from scipy import ndimage, signal

from models.beats.decoder import at_beats
from models.beats.spectra import FRAME_RATE
from studio.audio.analysis import LOUDNESS_RATE
from studio.audio.hearing import BASS, MIDDLE, TREBLE, Hearing, decibels, means

QUIET = -45.0
"""Decibels below which the music has stopped, whatever came before."""


def salience(attack: np.ndarray) -> np.ndarray:
    """How far the attack in some bands stands above the flicker that any sustained sound has."""
    total = ndimage.convolve1d(attack.sum(axis=1), [0.25, 0.5, 0.25])
    return np.maximum(total - ndimage.median_filter(total, FRAME_RATE // 2), 0)


def onsets(hearing: Hearing) -> tuple[np.ndarray, np.ndarray]:
    """The time of each note or hit, and its strength from 0 to 1."""
    envelope = np.pad(salience(hearing.attack), 1)
    flicker = np.pad(ndimage.uniform_filter1d(hearing.attack.sum(axis=1), FRAME_RATE // 2), 1)
    peaks, _ = signal.find_peaks(envelope, height=0.4 * flicker + 0.02, distance=3, prominence=0.02, wlen=21)
    before, peak, after = envelope[peaks - 1], envelope[peaks], envelope[peaks + 1]
    between = 0.5 * (after - before) / (2 * peak - before - after + 1e-9)
    # Row n of the attack compares frames n - 1 and n, so it speaks of the moment halfway between them.
    return ((peaks - 1 + between - 0.5) / FRAME_RATE).clip(0, hearing.duration), _against_strong(peak)


def accents(hearing: Hearing, beats: np.ndarray) -> np.ndarray:
    return _against_strong(at_beats(salience(hearing.attack), beats))


def loudness(hearing: Hearing) -> np.ndarray:
    edges = np.arange(max(round(hearing.duration * LOUDNESS_RATE), 1) + 1) / LOUDNESS_RATE
    return decibels(means(10 ** (hearing.level / 10), edges))


def breaks(hearing: Hearing, tempo: float) -> np.ndarray:
    """Stretches of more than a beat that are silent, or far quieter than the music on both sides."""
    level = decibels(ndimage.uniform_filter1d(10 ** (hearing.level / 10), 3))
    around = ndimage.grey_closing(decibels(ndimage.uniform_filter1d(10 ** (level / 10), 15)), 6 * FRAME_RATE)
    stopped = level < np.maximum(around - 20, QUIET)
    spans = np.flatnonzero(np.diff(stopped, prepend=False, append=False)).reshape(-1, 2) / FRAME_RATE
    beats = np.diff(spans)[:, 0] * tempo / 60
    short = (beats > 1.1) & (beats < 4)
    # Rests that come in nearly every bar belong to the rhythm.
    sparse = short.sum() > max(hearing.duration * tempo / 60 / 8, 2)
    return spans[(beats >= 4) | (short & ~sparse)].clip(0, hearing.duration)


def energy(hearing: Hearing, beats: np.ndarray, bar_edges: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Each beat's intensity within the song's own range. It moves by the bar, so a drop arrives on its downbeat."""
    edges = np.append(beats, max(hearing.duration, beats[-1]))
    middles = (edges[:-1] + edges[1:]) / 2
    playing = np.searchsorted(stops.ravel(), middles) % 2 == 0
    if not playing.any():
        return np.zeros(len(beats))

    # Mastering flattens loudness, so bass, treble and the weight of the hits count too: that is what a drop adds.
    bar = (np.searchsorted(bar_edges, middles) - 1).clip(0, len(bar_edges) - 2)
    count = np.maximum(np.bincount(bar, playing), 1)
    traits = [hearing.power[:, bands].sum(axis=1) for bands in (BASS, MIDDLE, TREBLE)]
    intensity = np.zeros(len(beats))
    for trait, weight in zip([*traits, salience(hearing.attack) ** 2], (0.2, 0.3, 0.2, 0.3), strict=True):
        level = decibels(np.bincount(bar, means(trait, edges) * playing) / count)[bar]
        intensity += weight * np.maximum(level, np.percentile(level[playing], 90) - 24)

    low, high = np.percentile(intensity[playing], [7, 93])
    low = max(low, high - 15)
    reach = max((high - low) / 2, 3.5)  # an even song's small swells must not be blown up into drops
    return (0.5 + 0.4 * (intensity - (low + high) / 2) / reach).clip(0.05, 1) * playing


def _against_strong(values: np.ndarray) -> np.ndarray:
    strong = np.percentile(values, 92) if len(values) else 0
    return (values / max(strong, 0.3)).clip(0, 1).astype(float)
