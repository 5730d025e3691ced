"""Extensions build in each of PyTorch's three ways, with its real headers."""

import ctypes
import importlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.utils.cpp_extension import load, load_inline

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def _build_afresh(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCH_EXTENSIONS_DIR", str(tmp_path))


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    shutil.copytree(HERE / "extension", folder / "source")
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--target", folder / "site"]
    result = subprocess.run([*install, "-v", folder / "source"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    (folder / "site/log").write_text(result.stderr)
    sys.path.append(str(folder / "site"))
    return importlib.import_module("example")


def test_the_sample_trains():
    sample = HERE / "../../samples/pytorch/train.py"
    assert "accuracy" in subprocess.check_output([sys.executable, sample], text=True)


def test_load_inline_links_cuda_and_cxx():
    """It leaves PyTorch's headers out, which would take g++ most of a minute."""
    cuda = """
        __global__ void square(float *x) { x[threadIdx.x] *= x[threadIdx.x]; }
        void launch(float *x, int count) { square<<<1, count>>>(x); }"""
    cxx = 'void launch(float *, int); extern "C" void run(float *x) { launch(x, 2); }'
    library = load_inline("inline", cxx, cuda, is_python_module=False, no_implicit_headers=True)
    x = torch.tensor([1.5, -3], device="cuda")
    ctypes.CDLL(library).run(ctypes.c_void_p(x.data_ptr()))
    assert x.tolist() == [2.25, 9]


def test_cxx_starts_from_a_precompiled_header(tmp_path, capfd):
    (tmp_path / "library/ATen").mkdir(parents=True)
    (tmp_path / "library/ATen/ATen.h").write_text("#pragma once\nconstexpr int kSmall = 1;")
    (tmp_path / "a.cpp").write_text("#include <ATen/ATen.h>\nint x = kSmall;")
    flags = ["-H", f"-isystem{tmp_path}/library"]  # -H marks a precompiled header with "!".
    load("small", [str(tmp_path / "a.cpp")], flags, is_python_module=False, verbose=True)
    assert re.search(r"! .*library\.h\.gch", capfd.readouterr().out)


def test_cuda_starts_from_a_precompiled_header(example):
    assert "--precompiled=" in Path(example.__file__).with_name("log").read_text()


@pytest.mark.usefixtures("example")
@pytest.mark.parametrize("dtype", [torch.half, torch.bfloat16, torch.float, torch.double])
def test_each_device_gets_its_own_kernel(dtype):
    matrix = torch.arange(12).to(dtype).view(3, 4).t()
    assert torch.ops.example.column_sums(matrix.cuda()).tolist() == [6, 22, 38]
    assert torch.ops.example.column_sums(matrix).tolist() == [-6, -22, -38]


def test_streams_and_properties(example):
    side = torch.cuda.Stream()
    assert (example.stream(), example.warp_size()) == (0, 32)
    with torch.cuda.stream(side):
        assert example.stream() == side.cuda_stream
        out = torch.zeros(4, dtype=torch.int, device="cuda")
        torch.ops.example.fill_carelessly(out, 7)
        assert out.sum().item() == 28


@pytest.mark.usefixtures("example")
def test_kernels_draw_from_the_generator():
    torch.manual_seed(5)
    first, second = torch.ops.example.uniform(8), torch.ops.example.uniform(8)
    torch.manual_seed(5)
    assert torch.ops.example.uniform(8).tolist() == first.tolist() != second.tolist()


@pytest.mark.usefixtures("example")
def test_the_handle_of_cublas():
    x = torch.arange(4.0, device="cuda")
    assert torch.ops.example.dot(x, x).item() == 14


@pytest.mark.usefixtures("example")
def test_pytorch_s_kernel_for_strided_elements():
    x = torch.arange(6.0, device="cuda").view(2, 3).t()
    assert torch.equal(torch.ops.example.doubled(x), 2 * x)


def test_the_next_operator_raises_a_kernel_s_error(example):
    too_long = torch.zeros(2000, dtype=torch.int, device="cuda")
    torch.ops.example.fill_carelessly(too_long, 1)
    with pytest.raises(torch.AcceleratorError, match="invalid configuration"):
        too_long.sum()
    program = """import torch, example
out = torch.zeros(1, dtype=torch.int, device="cuda")
torch.ops.example.fill_carelessly(out, -1)
out.item()"""
    folder = Path(example.__file__).parent
    result = subprocess.run(
        [sys.executable, "-c", program], cwd=folder, capture_output=True, text=True, check=False
    )
    assert result.returncode == 1
    assert "value >= 0" in result.stderr
    assert "AcceleratorError: CUDA error: device-side assert" in result.stderr
