"""Gloo's reductions of device tensors, which a CPU build of PyTorch calls and does not have."""

import functools
import warnings
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

# Each puts its results in its first argument, and returns a Work, after those results or alone.
_REDUCTIONS = "allreduce_ reduce_scatter_ _reduce_scatter_base_ reduce_scatter_tensor_coalesced_"

_library = torch.library.Library("c10d", "IMPL")


def _reduce_on_host(operator: Any, results: Any, *rest: Any) -> Any:
    on_host = tree_map_only(Tensor, Tensor.cpu, (results, *rest))
    returned = operator(*on_host)
    gives_results = isinstance(returned, tuple)
    torch.distributed.Work.unbox(returned[1] if gives_results else returned).wait()
    for result, reduced in zip(tree_leaves(results), tree_leaves(on_host[0]), strict=True):
        result.detach().copy_(reduced)
    future: torch.futures.Future[Any] = torch.futures.Future()
    future.set_result(tree_leaves(results))
    work = torch._C._distributed_c10d._create_work_from_future(future).boxed()
    return (results, work) if gives_results else work


def register() -> None:
    if not torch.distributed.is_available():
        return
    with warnings.catch_warnings(action="ignore"):  # PyTorch warns that a kernel is replaced.
        for name in _REDUCTIONS.split():
            operator = getattr(torch.ops.c10d, name).default
            _library.impl(name, functools.partial(_reduce_on_host, operator), "CUDA")
