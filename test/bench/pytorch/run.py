"""Prints the tables of docs/pytorch.md. Run it with CU2CPP_THREADS=1 cu2python."""

import time
from pathlib import Path

import torch
from torch.nn import functional
from torch.utils.cpp_extension import load

HERE = Path(__file__).parent
kernels = load("bench_kernels", [str(HERE / "kernels.cu")])
sample = load("soft_threshold", [str(HERE / "../../../samples/pytorch/soft_threshold.cu")])


def microseconds(work, arguments, calls):
    start = time.process_time()
    for _ in range(calls):
        work(*arguments)
    torch.cuda.synchronize()
    return (time.process_time() - start) / calls * 1e6


def compare(name, calls, shapes, on_host, on_device=None):
    host = [torch.rand(shape) + 0.5 for shape in shapes]
    ways = [(on_host, host), (on_device or on_host, [one.cuda() for one in host])]
    torch.testing.assert_close(*(work(*arguments).cpu() for work, arguments in ways))
    rounds = [[microseconds(*way, calls) for way in ways] for _ in range(9)]
    print(f"| {name} |", *(f"{min(times):.1f} |" for times in zip(*rounds, strict=True)))


torch.set_num_threads(1)
matrix, row = (1024, 1024), (1024,)
compare("`view`", 5000, [(16,)], lambda x: x.view(4, 4))
compare("`add_`, 16 floats", 5000, [(16,)], lambda x: x.add_(x, alpha=0))
compare("`add`, 16 floats", 5000, [(16,)] * 2, torch.add)
compare("`sum`, 16 floats", 5000, [(16,)], torch.sum)
compare("`add`, 2²⁰ floats", 30, [matrix] * 2, torch.add)
compare("`mm`, 256 by 256", 20, [(256, 256)] * 2, torch.mm)
compare("`conv2d`, 8 images", 5, [(8, 16, 32, 32), (16, 16, 3, 3)], functional.conv2d)
compare("Soft threshold", 5, [matrix, row], lambda x, t: x - t * (x / t).tanh(), sample.forward)
compare("SwiGLU", 5, [matrix] * 2, lambda a, b: functional.silu(a) * b, kernels.swiglu)
compare(
    "RMS norm", 5, [matrix, row], lambda x, w: torch.rms_norm(x, row, w, 1e-6), kernels.rms_norm
)
