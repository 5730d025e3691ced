"""PyTorch's own samples for each of its operators give the same on the device as on the CPU."""

import sys
import types
import unittest
import warnings

import pytest
import torch
from torch.utils._pytree import tree_leaves, tree_map

# The samples' module imports this helper of PyTorch's own test suite, and we use nothing of it.
sys.modules.setdefault("expecttest", types.SimpleNamespace(TestCase=unittest.TestCase))
from torch.testing._internal.common_methods_invocations import op_db  # noqa: E402

SAMPLES = 2

# The results of these are random or undefined, so only their shapes, types and devices must agree.
UNREPEATABLE = ("empty", "rand", "dropout", "bernoulli", "multinomial", "normal", "uniform")
UNREPEATABLE += ("cauchy", "exponential", "geometric", "rrelu", "fractional", "lowrank")
UNREPEATABLE += ("attention", "resize")

# The first take sparse tensors, the second are compiled at run time, and the samples of the last
# reach outside their views, which are all that we copy.
LEFT_OUT = ("sparse", "jiterator", "as_strided_partial_views")


def same(on_device, on_host, compare_values):
    for ours, theirs in zip(tree_leaves(on_device), tree_leaves(on_host), strict=True):
        if isinstance(theirs, torch.Tensor):
            assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        if compare_values:
            torch.testing.assert_close(ours, theirs, check_device=False, equal_nan=True)


def run(op, sample, device):
    """Returns the results, and the gradients of their sum."""

    def move(value):
        if not isinstance(value, torch.Tensor):
            return device if value in ("cpu", torch.device("cpu")) else value
        return value.detach().to(device).requires_grad_(value.requires_grad)

    first, rest, named = tree_map(move, (sample.input, sample.args, sample.kwargs))
    if op.name == "tensor_split":  # It wants its indices on the host.
        rest = sample.args
    results = op(first, *rest, **named)
    inputs = [one for one in tree_leaves((first, rest)) if getattr(one, "requires_grad", False)]
    outputs = tree_leaves(sample.output_process_fn_grad(results))
    sums = [one.real.sum() for one in outputs if getattr(one, "requires_grad", False)]
    gradients = torch.autograd.grad(sums, inputs, allow_unused=True) if sums and inputs else ()
    return results, [one for one in gradients if one is not None]


@pytest.mark.parametrize(
    "op",
    [
        op
        for op in op_db
        if op.supports_dtype(torch.float32, "cpu")
        and not any(word in op.formatted_name for word in LEFT_OUT)
    ],
    ids=lambda op: op.formatted_name,
)
def test_agrees_with_the_cpu(op):
    warnings.simplefilter("ignore")
    torch.manual_seed(1)
    with_gradient = op.supports_autograd and torch.float32 in op.supported_backward_dtypes("cpu")
    samples = op.sample_inputs("cpu", torch.float32, requires_grad=with_gradient)
    for _, sample in zip(range(SAMPLES), samples, strict=False):
        on_device = run(op, sample, "cuda")
        same(on_device, run(op, sample, "cpu"), not any(word in op.name for word in UNREPEATABLE))
        if isinstance(sample.input, torch.Tensor) and op.name not in ("to", "cpu"):
            assert all(one.is_cuda for one in tree_leaves(on_device) if torch.is_tensor(one))
