"""A chain of key poses, drawn from the prior."""

from __future__ import annotations

import numpy as np

from models.cvae.network import KEYS, LATENT, Cvae

_HOMING = 0.15  # the share of the way back to the centre that each key travels
_LOOSENESS = 0.6  # of a kind's own spread; its far edges decode to odd poses


def key_states(
    model: Cvae, style: np.ndarray, reaches: np.ndarray, noise: np.ndarray, start: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """One state for each of `reaches`, the latent distance that the move to it should cover, setting out from `start`.

    `noise` (keys, LATENT + 1) places each pose within its kind, while `rng` picks the kinds, so dancers who share
    `rng` stay near each other.
    """
    means, spreads = model.key_means.numpy(), model.key_spreads.numpy()
    successors, strides = model.successors.numpy(), model.strides.numpy()
    states, last, place = [], start[:LATENT], start[-2:]
    for reach, offset in zip(reaches, noise, strict=True):
        chosen = rng.choice(len(style), p=style)
        distances = np.linalg.norm(means[chosen, :, :LATENT] - last, axis=1)
        now = distances.argmin()
        odds = successors[chosen, now].astype(float) * (
            np.exp(-(((distances - reach) / (0.4 * reach)) ** 2) / 2) + 1e-6
        )
        odds[now] *= 0.05
        kind = rng.choice(KEYS, p=odds / odds.sum())
        last = means[chosen, kind, :LATENT]
        place = place * (1 - _HOMING) + strides[chosen, now, kind]
        states.append(np.concatenate([means[chosen, kind] + _LOOSENESS * spreads[chosen, kind] * offset, place]))
    return np.array(states).reshape(len(reaches), LATENT + 3)
