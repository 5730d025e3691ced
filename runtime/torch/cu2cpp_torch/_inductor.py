"""Lets torch.compile's default backend take graphs that use the device.

For those it would write Triton kernels, which need a GPU. They run as PyTorch's operators instead.
"""

import functools
from typing import Any

import torch
from torch.utils._pytree import tree_leaves


def _uses_device(graph: Any) -> bool:
    # Dynamo and export keep a node's fake result under different keys.
    results = [node.meta.get(key) for node in graph.nodes for key in ("example_value", "val")]
    return any(isinstance(one, torch.Tensor) and one.is_cuda for one in tree_leaves(results))


def patch(module: Any) -> None:
    original = module.compile_fx

    @functools.wraps(original)
    def compile_fx(model: Any, inputs: Any, *rest: Any, **keywords: Any) -> Any:
        if _uses_device(model.graph):
            return torch._dynamo.lookup_backend("aot_eager")(model, inputs)
        return original(model, inputs, *rest, **keywords)

    module.compile_fx = compile_fx
