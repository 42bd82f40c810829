"""The `cvae` engine: a key pose on each beat or onset, and a glide through latent space between them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from studio.engines.controls import Controls
from studio.engines.protocol import Engine, Request

if TYPE_CHECKING:
    import numpy as np

    from models.body.motion import Motion

_QUICKEST = 0.22  # seconds from one key pose to the next
_SLOWEST = 2.5


class CvaeControls(Controls):
    keys: Literal["beats", "onsets"] = Field(default="beats", description="What the key poses land on.")
    threshold: float = Field(
        default=0.15, ge=0, le=1, description="Weaker beats or onsets get no pose: 0 is aggressive, 0.6 balletic."
    )


def key_times(request: Request[CvaeControls]) -> np.ndarray:
    """The strongest beats or onsets that leave a body time to move, with bar lines filling any long wait."""
    import numpy as np

    analysis, controls = request.analysis, request.controls
    on_beats = controls.keys == "beats"
    times, strengths = (analysis.beats, analysis.accents) if on_beats else (analysis.onsets, analysis.onset_strengths)
    start, end = request.times[0], request.times[-1]
    wanted = (strengths >= controls.threshold) & (times > start + _QUICKEST) & (times < end - _QUICKEST)
    keys = np.array([start, end])
    strongest = times[wanted][np.argsort(-strengths[wanted], kind="stable")]
    lines = request.clock.times[request.clock.bar_lines]
    for candidates, room in [(strongest, _QUICKEST), (lines[(lines > start) & (lines < end)], _SLOWEST / 2)]:
        for time in candidates:
            index = np.searchsorted(keys, time)
            if min(time - keys[index - 1], keys[index] - time) >= room:
                keys = np.insert(keys, index, time)
    return keys


def generate(request: Request[CvaeControls]) -> Motion:
    import numpy as np

    from models.body import floor, poses
    from models.body.motion import FPS, frame_at
    from models.cvae.keys import key_states
    from models.cvae.network import LATENT, shipped
    from studio.choreography.phrases import energy_at

    model, chance, keys = shipped(), request.chance, key_times(request)
    energy = energy_at(request.analysis, keys[1:], request.controls.energy)
    reaches = (0.12 + 0.9 * energy) * np.diff(keys).clip(0.01, 0.7)
    first, name = model.states((request.before or poses.stance())[-1:])[0], frame_at(keys[0])
    noise = chance.normal((len(reaches), LATENT + 1), name)
    states = np.vstack([first, key_states(model, request.style, reaches, noise, first, chance.shared(name))])
    if chance.dancer:
        states[1:, :LATENT] += chance.stray * chance.normal((len(reaches), LATENT), name, chance.dancer)
    if request.after:
        states[-1, : LATENT + 1] = model.states(request.after[:1])[0, : LATENT + 1]

    position = np.interp(request.times, keys, np.arange(len(keys)))
    index = np.minimum(position.astype(int), len(keys) - 2)
    along = position - index
    along -= (0.6 + 0.4 * request.controls.accent) * np.sin(2 * np.pi * along) / (2 * np.pi)
    path = states[index] + along[:, None] * (states[index + 1] - states[index])
    return floor.with_contacts(floor.grounded(model.motion(path, FPS)))


ENGINE = Engine(
    "Key poses that land exactly on beats or onsets, with dreamlike glides between.", CvaeControls, generate
)
