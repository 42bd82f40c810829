"""The autoencoder, and the prior over key poses that is stored with it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from models import weights
from models.body import features
from models.body.kinematics import forward
from models.body.motion import Motion
from models.styles import STYLES

LATENT = 20
KEYS = 40
"""Kinds of key pose in each style."""

# A pose has no velocity or contacts, and its height is the centroid's to give.
_POSE = np.r_[features.TURN, features.CONTACTS.stop : features.WIDTH]
_TYPICAL_CENTROID = torch.tensor([0.0, 0.95, 0.0])


def centroids(motion: Motion) -> np.ndarray:
    """(frames, 3) the mean of the joints' places."""
    return forward(motion).places.mean(axis=1).astype(np.float32)


def pose_vectors(motion: Motion) -> np.ndarray:
    return features.to_features(motion)[:, _POSE]


def _layers(inputs: int, outputs: int, width: int = 384) -> nn.Sequential:
    hidden = [module for size in (inputs, width, width) for module in (nn.Linear(size, width), nn.SiLU())]
    return nn.Sequential(*hidden, nn.Linear(width, outputs))


class Cvae(nn.Module):
    key_means: Tensor  # (styles, KEYS, LATENT + 1): the latent, then the centroid's height
    key_spreads: Tensor
    successors: Tensor  # (styles, KEYS, KEYS) the chance of each kind one beat after each
    strides: Tensor  # (styles, KEYS, KEYS, 2) the centroid's mean travel over that beat

    def __init__(self) -> None:
        super().__init__()
        self.encoder = _layers(len(_POSE) + 3, 2 * LATENT)
        self.decoder = _layers(LATENT + 3, len(_POSE))
        shapes = {"key_means": [LATENT + 1], "key_spreads": [LATENT + 1], "successors": [KEYS], "strides": [KEYS, 2]}
        for name, shape in shapes.items():
            self.register_buffer(name, torch.zeros(len(STYLES), KEYS, *shape))

    @staticmethod
    def _told(values: Tensor, centroid: Tensor) -> Tensor:
        scale = torch.tensor([1.0, 6.0, 1.0], device=centroid.device)
        return torch.cat([values, (centroid - _TYPICAL_CENTROID.to(centroid)) * scale], dim=-1)

    def encode(self, poses: Tensor, centroid: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and log variance of each pose's latent."""
        return self.encoder(self._told(2 * poses, centroid)).chunk(2, dim=-1)

    def decode(self, latents: Tensor, centroid: Tensor) -> Tensor:
        return self.decoder(self._told(latents, centroid))

    @torch.no_grad()
    def states(self, motion: Motion) -> np.ndarray:
        """(frames, LATENT + 3) each frame's latent, then its centroid's height, x and z."""
        centroid = torch.from_numpy(centroids(motion))
        latents, _ = self.encode(torch.from_numpy(pose_vectors(motion)), centroid)
        return torch.cat([latents, centroid[:, [1, 0, 2]]], dim=1).numpy()

    @torch.no_grad()
    def motion(self, states: np.ndarray, fps: float) -> Motion:
        """The reverse of `states`: each figure is placed with its centroid exactly where it was asked for."""
        values = torch.tensor(states, dtype=torch.float32)
        centroid = values[:, [LATENT + 1, LATENT, LATENT + 2]]
        rows = np.zeros((len(states), features.WIDTH))
        rows[:, _POSE] = self.decode(values[:, :LATENT], centroid).numpy()
        motion = features.from_features(rows, fps)
        return replace(motion, root=centroid.numpy() - centroids(motion))


@cache
def shipped() -> Cvae:
    return weights.load(Cvae(), weights.FOLDER / "cvae.safetensors")
