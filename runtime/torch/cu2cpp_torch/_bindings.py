"""Gives torch._C what a CUDA build has there, so that torch.cuda runs unchanged."""

import os
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any
from uuid import UUID

import torch
import torch.version
from torch import _C

from . import _parallel, _runtime, _streams
from ._errors import lacking

_CUDA_VERSION = "13.0"

# The functions behind the parts of torch.cuda that we lack, by feature.
_LACKING = {
    "snapshots and histories of memory": (
        "memorySnapshot record_memory_history record_memory_history_legacy allocationTraceback "
        "annotateMemory getMemoryMetadata setMemoryMetadata attach_out_of_memory_observer"
    ),
    "other allocators and pools of memory": (
        "changeCurrentAllocator customAllocator getAllocator cudaCachingAllocator_enable "
        "cudaCachingAllocator_raw_alloc cudaCachingAllocator_raw_delete cudaHostAllocator"
    ),
    "statistics of pinned memory": (
        "hostMemoryStats resetAccumulatedHostMemoryStats resetPeakHostMemoryStats"
    ),
    "a limit on PyTorch's share of the memory; set CU2CPP_MEMORY": "setMemoryFraction",
    "the libraries' handles in Python": "getCurrentBlasHandle getCurrentSolverHandle",
    "the sync debug mode": "set_sync_debug_mode",
    "torch.cuda.jiterator": "jiterator_compile_and_launch_kernel",
    "torch.cuda._sleep": "sleep",
}


class DeviceProperties(SimpleNamespace):
    """What torch.cuda.get_device_properties returns."""


class _Graph:
    __new__ = staticmethod(lacking("torch.cuda.CUDAGraph"))


class _Process:
    """Whether this process is the fork of one that had started CUDA."""

    is_bad_fork = False


def _start() -> None:
    if _runtime.device_count() == 0:
        raise RuntimeError("No CUDA GPUs are available")
    os.register_at_fork(after_in_child=lambda: setattr(_Process, "is_bad_fork", True))
    devices = range(_runtime.device_count())
    with _C._DisableTorchDispatch():  # The first use of the device may be under a tracer.
        torch.cuda.default_generators = tuple(map(torch.ops.cu2cpp.default_generator, devices))
        properties = [
            DeviceProperties(name=name, gcnArchName=name, uuid=UUID(bytes=bytes(uuid)), **rest)
            for name, uuid, rest in map(torch.ops.cu2cpp.device_properties, devices)
        ]
    torch.cuda._get_device_properties = properties.__getitem__


def _get_device() -> int:
    return _runtime.ask("cudaGetDevice")


def _set_device(device: int) -> None:
    torch.cuda.init()
    _runtime.call("cudaSetDevice", device)


def _exchange_device(device: int) -> int:
    if device < 0:
        return -1
    torch.cuda.init()
    before = _get_device()
    if device != before:
        _set_device(device)
    return before


def _current_stream_id(device: int) -> int:
    return int(_C._accelerator_getStream(device).stream_id)


def _set_stream(**ids: int) -> None:
    _C._accelerator_setStream(_C.Stream(**ids))


def _accelerator(name: str) -> Callable[..., Any]:
    return getattr(_C, f"_accelerator_{name}")  # type: ignore[no-any-return]


def _functions() -> dict[str, Callable[..., Any]]:
    return {
        "init": _start,
        "isInBadFork": lambda: _Process.is_bad_fork,
        "getArchFlags": lambda: "sm_90",
        "getCompiledVersion": lambda: 1000 * int(float(_CUDA_VERSION)),
        "getDeviceCount": _runtime.device_count,
        "getDevice": _get_device,
        "setDevice": _set_device,
        "exchangeDevice": _exchange_device,
        # Dynamo keeps a handler for each function, so these two must not be the same object.
        "maybeExchangeDevice": lambda device: _exchange_device(device),
        "hasPrimaryContext": lambda _device: torch.cuda.is_initialized(),
        "canDeviceAccessPeer": lambda *pair: bool(_runtime.ask("cudaDeviceCanAccessPeer", *pair)),
        "synchronize": lambda: _runtime.call("cudaDeviceSynchronize"),
        "get_sync_debug_mode": lambda: 0,
        "getCurrentRawStream": _current_stream_id,
        "getCurrentStream": lambda device: (_current_stream_id(device), device, _streams.CUDA),
        "getDefaultStream": lambda device: (0, device, _streams.CUDA),
        "getStreamFromExternal": lambda handle, device: (handle, device, _streams.CUDA),
        "setStream": _set_stream,
        "isCurrentStreamCapturing": lambda: False,  # Only a CUDAGraph could begin a capture.
        "ipc_collect": lambda: None,  # No tensor can have been sent to another process.
        "clearCublasWorkspaces": lambda: None,  # Our cuBLAS has none.
        "emptyCache": _accelerator("emptyCache"),
        "memoryStats": _accelerator("getDeviceStats"),
        "resetAccumulatedMemoryStats": _accelerator("resetAccumulatedStats"),
        "resetPeakMemoryStats": _accelerator("resetPeakStats"),
        "getAllocatorBackend": lambda: "cu2cpp",
        "getMemoryFraction": lambda _device: 1.0,
        "cudaCachingAllocator_is_enabled": lambda: True,
    }


def _count_without_starting() -> int:
    """The devices before CUDA_VISIBLE_DEVICES hides any. A negative count leaves it to CUDA."""
    count = os.environ.get("CU2CPP_DEVICES", "1")
    return int(count) if count.isdecimal() else -1


def replace_nvml(module: ModuleType) -> None:
    """torch.cuda counts with NVML, so that a program may still fork or hide devices afterwards."""
    vars(module).update(
        _raw_device_count_nvml=_count_without_starting, _raw_device_uuid_nvml=lambda: None
    )


def add_to(bindings: ModuleType) -> None:
    """Call before torch.cuda is imported."""
    functions = _functions()
    for feature, names in _LACKING.items():
        functions.update(dict.fromkeys(names.split(), lacking(feature)))
    vars(bindings).update(
        {f"_cuda_{name}": function for name, function in functions.items()},
        _has_cuda=True,
        _cudart=_runtime.cudart,
        _nvtx=_runtime.nvtx,
        _CudaDeviceProperties=DeviceProperties,
        _CudaStreamBase=_streams.StreamBase,
        _CudaEventBase=_streams.EventBase,
        _broadcast=_parallel.broadcast,
        _broadcast_coalesced=_parallel.broadcast_coalesced,
        _scatter=_parallel.scatter,
        _gather=_parallel.gather,
        _host_emptyCache=lambda: None,  # Pinned memory is not kept for reuse.
        _CUDAGraph=_Graph,
        # torch.compiler.reset() imports these, and turns off a cache that only graphs fill.
        _cuda_CUDAAllocator_AllocatorState=object,
        _set_cached_tensors_enabled=lambda _enabled: None,
        _graph_pool_handle=lacking("torch.cuda.CUDAGraph"),
    )
    _C._set_cudnn_enabled(False)  # Or else each recurrent layer warns that there is none.
    torch.version.cuda = _CUDA_VERSION
