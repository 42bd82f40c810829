"""Changes to the cut. Each writes new frames for its own span, fitted to their neighbours, and touches no others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.body.motion import FPS, Motion, frame_at
from models.body.polish import polish
from studio.audio.analysis import Analysis
from studio.engines.protocol import Part
from studio.errors import StudioError
from studio.perform import CONTEXT, Recipe, perform
from studio.project.bars import beat_of, beats_at, describe, on_beats, times_at
from studio.project.spans import Span, inside, outside, overlaid
from studio.project.state import Alternatives, CameraSpan, Piece, State, Take, Tracks, Treatment
from studio.project.store import Store


@dataclass
class Draft:
    """A state while it is being changed."""

    store: Store
    analysis: Analysis
    state: State

    def update(self, **fields: object) -> None:
        self.state = self.state.changed(**fields)

    def use_take(self, take: Take, span: Span, *, join_end: bool = True) -> None:
        """Play a take over a span. Leave `join_end` off when what follows is about to be replaced too."""
        free = self.unlocked(span)
        if free == (self.state.whole,):
            self.update(cut=take.tracks, alternatives=())
            return
        for part in free:
            for dancer, track in enumerate(self.state.cut):
                source = take.tracks[dancer % len(take.tracks)]
                join = join_end or part.end != span.end
                before, after = self._neighbours(track, part, join_end=join)
                if (before, after) == self._neighbours(source, part, join_end=join):
                    self._lay(dancer, inside(source, part))  # the take already runs into its own neighbours
                else:
                    fitted = polish(self.store.read_motion(source, part), before=before, after=after)
                    self._write(dancer, part, fitted, take.number, None)

    def use_camera(self, camera: str, span: Span) -> None:
        free = self.unlocked(on_beats(span, self.analysis, frames=self.state.frames))
        shots = [CameraSpan(start=part.start, end=part.end, camera=camera) for part in free]
        self.update(cameras=overlaid(self.state.cameras, shots))

    def regenerate(self, span: Span, recipe: Recipe, dancers: Sequence[int], part: Part) -> None:
        """Dance a span anew. The result joins the span's earlier versions as one more alternative."""
        versions = known.versions if (known := self._alternatives(span)) else (self._version(span),)
        for free in self.unlocked(span):
            for dancer in dancers:
                track = self.state.cut[dancer]
                before, after = self._neighbours(track, free)
                motion = perform(
                    self.analysis,
                    recipe,
                    dancer=dancer,
                    start=free.start / FPS,
                    end=free.end / FPS,
                    before=before,
                    after=after,
                    keep=None if part == "all" else self.store.read_motion(track, free),
                    part=part,
                )
                self._write(dancer, free, motion, main_piece(track, free).take, "regenerated")
        self._offer(span, (*versions, self._version(span)), len(versions))

    def pick(self, span: Span, number: int) -> None:
        known = self._alternatives(span)
        if known is None or not 0 <= number < len(known.versions):
            raise StudioError(f"{describe(span)} has no alternative {number}. Regenerate it to make more.")
        for dancer, pieces in enumerate(known.versions[number]):
            if any(inside(pieces, lock) != inside(self._version(span)[dancer], lock) for lock in self.state.locks):
                raise StudioError(f"Part of {describe(span)} is locked. Unlock it to change alternative.")
            self._lay(dancer, pieces)
        self._offer(span, known.versions, number)

    def mirror(self, span: Span, dancers: Sequence[int]) -> None:
        for free in self.unlocked(span):
            for dancer in dancers:
                track = self.state.cut[dancer]
                mirrored = self.store.read_motion(track, free).mirrored()
                self._fit(dancer, free, mirrored, main_piece(track, free).take, "mirrored")

    def copy(self, span: Span, to: int, dancers: Sequence[int]) -> None:
        """Repeat a span from the frame `to`, beat for beat, however the tempo has drifted in between."""
        if to == span.start:
            raise StudioError(f"{describe(span)} is already there. Choose another place to copy it to.")
        shift = beat_of(to, self.analysis) - beat_of(span.start, self.analysis)
        end = frame_at(float(times_at(beat_of(span.end, self.analysis) + shift, self.analysis)))
        source, cut = span.widened(2), self.state.cut
        for free in self.unlocked(Span(start=to, end=min(max(end, to + 1), self.state.frames))):
            times = times_at(beats_at(np.arange(free.start, free.end) / FPS, self.analysis) - shift, self.analysis)
            for dancer in dancers:
                copied = self.store.read_motion(cut[dancer], source).at(times - source.start / FPS)
                self._fit(dancer, free, copied, main_piece(cut[dancer], span).take, "copied")

    def unlocked(self, span: Span) -> tuple[Span, ...]:
        """The parts of a span that may change. There is at least one."""
        if free := outside([span], self.state.locks):
            return free
        raise StudioError(f"{describe(span)} is locked. Unlock it first.")

    def _neighbours(
        self, track: Sequence[Piece], span: Span, *, join_end: bool = True
    ) -> tuple[Motion | None, Motion | None]:
        near = span.widened(CONTEXT)
        before = self.store.read_motion(track, near.changed(end=span.start)) if span.start else None
        joined = join_end and span.end < self.state.frames
        return before, self.store.read_motion(track, near.changed(start=span.end)) if joined else None

    def _fit(self, dancer: int, span: Span, motion: Motion, take: int, treatment: Treatment) -> None:
        before, after = self._neighbours(self.state.cut[dancer], span)
        self._write(dancer, span, polish(motion, before=before, after=after), take, treatment)

    def _write(self, dancer: int, span: Span, motion: Motion, take: int, treatment: Treatment | None) -> None:
        name = self.store.write_motion(motion)
        piece = Piece(start=span.start, end=span.end, motion=name, origin=span.start, take=take, treatment=treatment)
        self._lay(dancer, [piece])

    def _lay(self, dancer: int, pieces: Sequence[Piece]) -> None:
        cut = list(self.state.cut)
        cut[dancer] = overlaid(cut[dancer], pieces)
        # An alternative was fitted to the frames beside it, and is worthless once those have changed.
        touched = Span(start=pieces[0].start, end=pieces[-1].end).widened(1)
        self.update(cut=tuple(cut), alternatives=tuple(a for a in self.state.alternatives if not a.overlaps(touched)))

    def _version(self, span: Span) -> Tracks:
        return tuple(inside(track, span) for track in self.state.cut)

    def _alternatives(self, span: Span) -> Alternatives | None:
        return next((a for a in self.state.alternatives if (a.start, a.end) == (span.start, span.end)), None)

    def _offer(self, span: Span, versions: tuple[Tracks, ...], picked: int) -> None:
        others = [a for a in self.state.alternatives if not a.overlaps(span)]
        offer = Alternatives(start=span.start, end=span.end, versions=versions, picked=picked)
        self.update(alternatives=(*others, offer))


def main_piece(track: Sequence[Piece], span: Span) -> Piece:
    """The piece that fills most of a span."""
    return max(inside(track, span), key=lambda piece: piece.frames)
