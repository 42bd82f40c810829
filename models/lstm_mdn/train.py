"""Train the LSTM and its mixture density head: `python -m models.lstm_mdn.train CORPUS`."""

from __future__ import annotations

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor

from models import training, weights
from models.body.features import to_features
from models.body.kinematics import headings, joint_speeds
from models.corpus import PER_BEAT, Clip, read_corpus
from models.lstm_mdn.network import COMPONENTS, STEPS_PER_BEAT, LstmMdn, cues
from models.styles import STYLES

_STRIDE = PER_BEAT // STEPS_PER_BEAT
_LENGTH = 8 * STEPS_PER_BEAT
_STUMBLE = 0.2  # the most noise added to the poses that the network reads, so that it learns to recover from its own


def _paces(clip: Clip) -> np.ndarray:
    speeds = np.pad(joint_speeds(clip.motion).mean(axis=1), (0, 1), mode="edge") * clip.bpm / 60
    return ndimage.uniform_filter1d(speeds, 8 * PER_BEAT)


def _fit_linear_parts(model: LstmMdn, clips: list[Clip]) -> None:
    rows = [torch.from_numpy(to_features(clip.motion)) for clip in clips]
    model.mean = torch.cat(rows).mean(0)
    variances, axes = torch.linalg.eigh(torch.cat(rows).T.cov())
    model.axes, model.spread = axes[:, -COMPONENTS:], variances[-COMPONENTS:].sqrt()
    poses = [model.encode(clip)[::_STRIDE].double() for clip in rows]
    past, coming = torch.cat([torch.cat([p[:-2], p[1:-1]], 1) for p in poses]), torch.cat([p[2:] for p in poses])
    inertia = torch.linalg.lstsq(past, coming).solution
    variances, axes = torch.linalg.eigh((coming - past @ inertia).T.cov())
    model.inertia, model.colour = inertia.float(), (axes * variances.sqrt()).T.float()
    for style in {clip.style for clip in clips}:
        paces = np.concatenate([_paces(clip) for clip in clips if clip.style == style])
        model.paces[style] = torch.from_numpy(np.quantile(paces, [0.1, 0.5, 0.9]))


class _Sequences:
    """Stretches of dance that stay on their feet and come back to the front: the network cannot be told to."""

    def __init__(self, model: LstmMdn, clips: list[Clip]) -> None:
        rows, starts, total = [], [], 0
        for clip in clips:
            told = cues(np.arange(len(clip.motion)) / PER_BEAT, np.eye(len(STYLES))[clip.style], clip.bpm, _paces(clip))
            poses = model.encode(torch.from_numpy(to_features(clip.motion)))
            rows.append(torch.cat([poses, torch.from_numpy(told)], dim=1))
            away = ndimage.minimum_filter1d(np.cos(headings(clip.motion)) < 0, 2 * PER_BEAT)
            unwanted = np.lib.stride_tricks.sliding_window_view(
                away | (clip.motion.root[:, 1] < 0.4), _LENGTH * _STRIDE
            )
            starts.append(total + np.flatnonzero(~unwanted.any(axis=1)))
            total += len(poses)
        self.rows, self.starts = torch.cat(rows), torch.from_numpy(np.concatenate(starts))

    def batch(self, size: int) -> Tensor:
        return self.rows[self.starts[torch.randint(len(self.starts), [size, 1])] + _STRIDE * torch.arange(_LENGTH)]


def _loss(model: LstmMdn, batch: Tensor) -> Tensor:
    """Negative log likelihood per component."""
    batch = batch.to(model.mean)
    poses, told = batch[..., :COMPONENTS], batch[..., COMPONENTS:]
    stumbles = torch.randn_like(poses) @ model.colour * _STUMBLE * torch.rand_like(poses[:, :1, :1])
    lags = torch.arange(_LENGTH, device=batch.device)[:, None] - torch.arange(_LENGTH, device=batch.device)
    seen = poses + (0.8 ** lags.abs() * (lags >= 0)) @ stumbles  # errors linger, as they do when it feeds itself
    with torch.autocast(batch.device.type, torch.bfloat16):
        (logits, means, log_spreads), _ = model(seen[:, :-2], seen[:, 1:-1], told[:, 1:-1])
    surprise = (poses[:, 2:] - model.coasted(seen[:, :-2], seen[:, 1:-1])) @ model.colour.inverse()
    fits = -(((surprise[:, :, None] - means) * (-log_spreads).exp()).square() / 2 + log_spreads).sum(-1)
    return -(logits.log_softmax(-1) + fits).logsumexp(-1).mean() / COMPONENTS


def main(run: training.Run) -> None:
    torch.manual_seed(0)
    model, clips = LstmMdn(), read_corpus(run.corpus, "train")
    _fit_linear_parts(model, clips)
    run.restore(model)
    sequences, held_out = _Sequences(model, clips), _Sequences(model, read_corpus(run.corpus, "val")).batch(128)
    model.to(weights.best_device())
    training.train(
        model,
        training.optimisers(model, hidden=model.lstm),
        lambda: _loss(model, sequences.batch(96)),
        lambda: _loss(model, held_out),
        run,
    )


if __name__ == "__main__":
    main(training.Run.from_command_line("lstm-mdn", minutes=22))
