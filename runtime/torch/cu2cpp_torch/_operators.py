"""The operators that PyTorch picks for CUDA tensors, and has no CPU kernel for."""

from typing import Any

import torch
from torch import Tensor

from . import _batch_norm

_library = torch.library.Library("aten", "IMPL")


def _biased(gates: Tensor, bias: Tensor | None) -> Tensor:
    return gates if bias is None else gates + bias


def _lstm_cell(
    from_input: Tensor,
    from_hidden: Tensor,
    cell: Tensor,
    input_bias: Tensor | None = None,
    hidden_bias: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    gates = _biased(from_input, input_bias) + _biased(from_hidden, hidden_bias)
    admit, keep, candidate, show = gates.chunk(4, 1)
    cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
    return show.sigmoid() * cell.tanh(), cell, gates.new_empty(0)


def _gru_cell(
    from_input: Tensor,
    from_hidden: Tensor,
    hidden: Tensor,
    input_bias: Tensor | None = None,
    hidden_bias: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    input_reset, input_keep, input_new = _biased(from_input, input_bias).chunk(3, 1)
    hidden_reset, hidden_keep, hidden_new = _biased(from_hidden, hidden_bias).chunk(3, 1)
    new = (input_new + (input_reset + hidden_reset).sigmoid() * hidden_new).tanh()
    return new + (input_keep + hidden_keep).sigmoid() * (hidden - new), hidden.new_empty(0)


def _uses_cudnn(*_arguments: Any) -> bool:
    return False


def register() -> None:
    # Above autograd too, which then derives the backward pass, and needs no workspace for it.
    for key in ("CUDA", "AutogradCUDA"):
        _library.impl("_thnn_fused_lstm_cell", _lstm_cell, key)
        _library.impl("_thnn_fused_gru_cell", _gru_cell, key)
    for name, kernel in _batch_norm.KERNELS.items():
        _library.impl(name, kernel, "CUDA")
    for name in ("_use_cudnn_ctc_loss", "_use_cudnn_ctc_loss.Tensor"):
        _library.impl(name, _uses_cudnn, "CUDA")
    for name in ("_use_miopen_ctc_loss", "_use_miopen_ctc_loss.Tensor"):
        _library.impl(name, _uses_cudnn, "CUDA")
