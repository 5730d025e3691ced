"""The steps of SyncBatchNorm, which PyTorch has only for CUDA. They compute in at least 32 bits."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


def _wide(values: Tensor) -> Tensor:
    return values.to(torch.promote_types(values.dtype, torch.float))


def _all_but_channels(batch: Tensor) -> list[int]:
    return [0, *range(2, batch.dim())]


def _spread(per_channel: Tensor, batch: Tensor) -> Tensor:
    return per_channel.view(-1, *[1] * (batch.dim() - 2))


def _scaled(values: Tensor, invstd: Tensor, weight: Tensor | None) -> Tensor:
    return values * _spread(invstd if weight is None else invstd * weight, values)


def _stats(batch: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    variance, mean = torch.var_mean(_wide(batch), _all_but_channels(batch), correction=0)
    return mean, (variance + eps).rsqrt()


def _gather_stats(
    _batch: Tensor,
    means: Tensor,
    invstds: Tensor,
    running_mean: Tensor | None,
    running_variance: Tensor | None,
    momentum: float,
    eps: float,
    counts: Tensor,
) -> tuple[Tensor, Tensor]:
    """`means`, `invstds` and `counts` have a row for each process."""
    counts = _wide(counts).unsqueeze(1)
    total = counts.sum()
    mean = (counts * means).sum(0) / total
    squares = (counts * (invstds**-2 - eps + (means - mean) ** 2)).sum(0)
    for running, latest in ((running_mean, mean), (running_variance, squares / (total - 1))):
        if running is not None:
            running.copy_((1 - momentum) * _wide(running) + momentum * latest)
    return mean, (squares / total + eps).rsqrt()


def _normalise(
    batch: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    mean: Tensor,
    invstd: Tensor,
    _eps: float,
) -> Tensor:
    result = _scaled(batch - _spread(mean, batch), invstd, weight)
    return (result if bias is None else result + _spread(bias, batch)).to(batch.dtype)


def _reduce_gradient(
    gradient: Tensor, batch: Tensor, mean: Tensor, invstd: Tensor, weight: Tensor | None, *_: bool
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Two sums for the batch's gradient, and then the gradients of the weight and the bias."""
    total = _wide(gradient).sum(_all_but_channels(batch))
    moment = (gradient * (batch - _spread(mean, batch))).sum(_all_but_channels(batch))
    dtype = (total if weight is None else weight).dtype
    return total, moment, (moment * invstd).to(dtype), total.to(dtype, copy=True)


def _batch_gradient(
    gradient: Tensor,
    batch: Tensor,
    mean: Tensor,
    invstd: Tensor,
    weight: Tensor | None,
    total: Tensor,
    moment: Tensor,
    counts: Tensor,
) -> Tensor:
    slope = _spread(moment * invstd**2, batch)
    shared = (_spread(total, batch) + slope * (batch - _spread(mean, batch))) / counts.sum()
    return _scaled(gradient - shared, invstd, weight).to(batch.dtype)


KERNELS: dict[str, Callable[..., Any]] = {
    "batch_norm_stats": _stats,
    "batch_norm_gather_stats_with_counts": _gather_stats,
    "batch_norm_elemt": _normalise,
    "batch_norm_backward_reduce": _reduce_gradient,
    "batch_norm_backward_elemt": _batch_gradient,
}
