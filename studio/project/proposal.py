"""A whole edit from the song's structure: a take for each kind of section, and cameras that cut with its energy."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence

import numpy as np

from models.body.motion import frame_at
from studio.audio.analysis import Analysis, Section
from studio.project.edits import Draft
from studio.project.progress import Progress
from studio.project.spans import Span, outside
from studio.project.state import Take

_CALM_CAMERAS = ("fixed", "follow", "orbit", "side")
_LIVELY_CAMERAS = ("follow", "low", "close", "orbit", "side")


def propose(draft: Draft, seed: int, progress: Progress) -> None:
    """Recut everything that is not locked, from the starred takes, or from all of them if none is starred."""
    draft.unlocked(draft.state.whole)
    chance, state = random.Random(seed), draft.state
    casting = _cast(draft.analysis.sections, [take for take in state.takes if take.starred] or state.takes, chance)
    if not state.locks:  # the cut starts afresh, with as many dancers as the fullest of its takes
        draft.use_take(max(casting.values(), key=lambda take: len(take.tracks)), state.whole)
    for take, run in itertools.groupby(draft.analysis.sections, key=lambda section: casting[section.label]):
        sections = list(run)
        span = _span(sections[0].start, sections[-1].end, state.frames)
        if outside([span], state.locks):
            lock_follows = any(lock.start <= span.end < lock.end for lock in state.locks)
            draft.use_take(take, span, join_end=lock_follows)
        progress(span.end / state.frames)
    for start, end, camera in _shots(draft.analysis, chance):
        if outside([span := _span(start, end, state.frames)], state.locks):
            draft.use_camera(camera, span)


def _span(start: float, end: float, frames: int) -> Span:
    return Span(start=frame_at(start), end=min(frame_at(end), frames))


def _cast(sections: Sequence[Section], takes: Sequence[Take], chance: random.Random) -> dict[str, Take]:
    """A take for each label, so that a chorus returns with the same dancing. Louder sections get livelier takes."""
    energies = {s.label: np.mean([other.energy for other in sections if other.label == s.label]) for s in sections}
    labels = sorted(energies, key=lambda label: energies[label])
    chosen = sorted(chance.sample(takes, min(len(takes), len(labels))), key=lambda take: take.vigour)
    return {label: chosen[rank * len(chosen) // len(labels)] for rank, label in enumerate(labels)}


def _shots(analysis: Analysis, chance: random.Random) -> Iterator[tuple[float, float, str]]:
    camera = None
    for section in analysis.sections:
        cameras, bars = (_LIVELY_CAMERAS, 4) if section.energy >= 0.5 else (_CALM_CAMERAS, 8)
        downbeats = analysis.downbeats[(analysis.downbeats >= section.start) & (analysis.downbeats < section.end)]
        # Stopping short of the last bars leaves no stub of a shot before the next section.
        cuts = [section.start, *downbeats[bars : len(downbeats) - bars // 2 + 1 : bars], section.end]
        for start, end in itertools.pairwise(cuts):
            camera = chance.choice([other for other in cameras if other != camera]) if camera else "follow"
            yield start, end, camera
