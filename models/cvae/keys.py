"""A chain of key poses, drawn from the prior."""

from __future__ import annotations

import numpy as np

from models.body.kinematics import forward
from models.cvae.network import KEYS, LATENT, Cvae

_HOMING = 0.15  # the share of the way back to the centre that each key travels
_LOOSENESS = 0.6  # of a kind's own spread; its far edges decode to odd poses


def _shapes(model: Cvae, keys: np.ndarray) -> np.ndarray:
    """(..., joints, 3) where each key's joints are, at the centre of the stage."""
    states = np.pad(keys.reshape(-1, LATENT + 1), ((0, 0), (0, 2)))
    return forward(model.motion(states, fps=1)).places.reshape(*keys.shape[:-1], -1, 3)


def key_states(
    model: Cvae, style: np.ndarray, reaches: np.ndarray, noise: np.ndarray, start: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """One state for each of `reaches`, the metres that the move to it should take the joints, setting out from `start`.

    `noise` (keys, LATENT + 1) places each pose within its kind, while `rng` picks the kinds, so dancers who share
    `rng` stay near each other.
    """
    means, spreads = model.key_means.numpy(), model.key_spreads.numpy()
    successors, strides, shapes = model.successors.numpy(), model.strides.numpy(), _shapes(model, means)
    states, key, place, shape = [], start[:-2], start[-2:], _shapes(model, start[:-2])
    for reach, offset in zip(reaches, noise, strict=True):
        chosen = rng.choice(len(style), p=style)
        distances = np.linalg.norm(shapes[chosen] - shape, axis=-1).mean(axis=1) + 1e-6
        now = distances.argmin()
        odds = successors[chosen, now].astype(float) * np.minimum(distances / reach, 1) ** 4
        kind = rng.choice(KEYS, p=odds / odds.sum())
        # When the pose is too far for a quiet or a quick move, the dancer goes part of the way.
        share = min(reach / distances[kind], 1)
        key, shape = key + share * (means[chosen, kind] - key), shape + share * (shapes[chosen, kind] - shape)
        looseness = _LOOSENESS * min(reach / 0.4, 1) * spreads[chosen, kind]
        place = place + share * (strides[chosen, now, kind] - _HOMING * place)
        states.append(np.concatenate([key + looseness * offset, place]))
    return np.array(states).reshape(len(reaches), LATENT + 3)
