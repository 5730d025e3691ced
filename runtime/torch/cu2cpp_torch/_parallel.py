"""The copies between devices that torch.nn.DataParallel is made of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch

if TYPE_CHECKING:  # This module is imported before the class is defined.
    from torch import Tensor


def broadcast(tensor: Tensor, devices: Sequence[int]) -> list[Tensor]:
    return [tensor.cuda(device) for device in devices]


def broadcast_coalesced(
    tensors: Sequence[Tensor], devices: Sequence[int], _buffer_size: int
) -> list[list[Tensor]]:
    return [[tensor.cuda(device) for tensor in tensors] for device in devices]


def scatter(
    tensor: Tensor,
    devices: Sequence[int],
    sizes: Sequence[int] | None,
    dimension: int,
    streams: Sequence[Any] | None,
) -> list[Tensor]:
    parts = tensor.split(list(sizes), dimension) if sizes else tensor.chunk(len(devices), dimension)
    copies = []
    for index, part in enumerate(parts):  # A small tensor has fewer parts than there are devices.
        with torch.cuda.stream(streams[index] if streams else None):
            copies.append(part.cuda(devices[index]))
    return copies


def gather(tensors: Sequence[Tensor], dimension: int, destination: int | None) -> Tensor:
    device = "cpu" if destination == -1 else torch.device("cuda", destination)
    return torch.cat([tensor.to(device) for tensor in tensors], dimension)
