"""Train the conditional VAE and fit its prior over key poses: `python -m models.cvae.train CORPUS`."""

from __future__ import annotations

import numpy as np
import torch
from sklearn.mixture import GaussianMixture
from torch import Tensor

from models import training, weights
from models.body.kinematics import headings
from models.corpus import PER_BEAT, Clip, read_corpus
from models.cvae.network import KEYS, LATENT, Cvae, centroids, pose_vectors

_KL_WEIGHT = 0.01


def _rows(clips: list[Clip], device: torch.device) -> list[Tensor]:
    return [
        torch.from_numpy(np.concatenate([f(c.motion[::2]) for c in clips])).to(device)
        for f in (pose_vectors, centroids)
    ]


def _loss(model: Cvae, poses: Tensor, centroid: Tensor, size: int) -> Tensor:
    picks = torch.randint(len(poses), [size])
    poses, centroid = poses[picks], centroid[picks]
    mean, log_variance = model.encode(poses, centroid)
    rebuilt = model.decode(mean + torch.randn_like(mean) * (log_variance / 2).exp(), centroid)
    divergence = (mean**2 + log_variance.exp() - 1 - log_variance).sum(-1) / 2
    return ((rebuilt - poses).square().sum(-1) + _KL_WEIGHT * divergence).mean()


def fit_prior(model: Cvae, clips: list[Clip]) -> None:
    """Cluster each style's poses on the beat, and count which kind follows which.

    Only upright poses that face the audience are keys: a straight line to any other passes through nonsense.
    """
    for style in {clip.style for clip in clips}:
        beats = [clip.motion[::PER_BEAT] for clip in clips if clip.style == style]
        states = [model.states(motion) for motion in beats]
        usable = [(np.cos(headings(motion)) > 0.3) & (motion.root[:, 1] > 0.55) for motion in beats]
        keys = np.concatenate([s[ok, : LATENT + 1] for s, ok in zip(states, usable, strict=True)]).astype(float)
        mixture = GaussianMixture(KEYS, covariance_type="diag", reg_covar=1e-4, random_state=0).fit(keys)
        counts, strides = np.zeros((KEYS, KEYS)), np.zeros((KEYS, KEYS, 2))
        for state, ok in zip(states, usable, strict=True):
            kinds, both = mixture.predict(state[:, : LATENT + 1]), ok[1:] & ok[:-1]
            pairs = kinds[:-1][both], kinds[1:][both]
            np.add.at(counts, pairs, 1)
            np.add.at(strides, pairs, np.diff(state[:, -2:], axis=0)[both])
        likely = np.sqrt(counts) + 2 * mixture.weights_  # flattened, or one repeated move would never end
        model.key_means[style] = torch.from_numpy(mixture.means_)
        model.key_spreads[style] = torch.from_numpy(np.sqrt(mixture.covariances_))
        model.successors[style] = torch.from_numpy(likely / likely.sum(axis=1, keepdims=True))
        model.strides[style] = torch.from_numpy(strides / np.maximum(counts, 1)[..., None])


def main(run: training.Run) -> None:
    torch.manual_seed(0)
    device, clips = weights.best_device(), read_corpus(run.corpus, "train")
    model = Cvae().to(device)
    (poses, centroid), held_out = _rows(clips, device), _rows(read_corpus(run.corpus, "val"), device)
    training.train(
        model,
        [torch.optim.AdamW(model.parameters(), 2e-3, fused=True)],
        lambda: _loss(model, poses, centroid, 256),
        lambda: _loss(model, held_out[0], held_out[1], 4096),
        run,
    )
    model = weights.load(Cvae(), run.output)
    fit_prior(model, clips)
    weights.save(model, run.output)


if __name__ == "__main__":
    main(training.Run.from_command_line("cvae", minutes=5))
