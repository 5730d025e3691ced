"""The calls of CUDA's runtime that PyTorch makes from Python: torch.cuda.cudart() and NVTX."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from types import SimpleNamespace

import torch

from . import _glue
from ._errors import lacking

_NOT_READY = 600

_library = _glue.load()
_library.cudaGetErrorString.restype = c_char_p
_library.cu2cppStartRange.restype = c_uint64


class Status(int):
    success = 0


def describe(status: int) -> str:
    return str(_library.cudaGetErrorString(status).decode())


def _check(status: int) -> None:
    if status:
        _library.cudaGetLastError()
        raise torch.AcceleratorError(f"CUDA error: {describe(status)}")


def call(name: str, *arguments: object) -> None:
    """Raises an error unless the function succeeds."""
    _check(getattr(_library, name)(*arguments))


def ask(name: str, *arguments: object) -> int:
    """Calls a function whose first parameter takes its answer."""
    answer = c_int()
    call(name, byref(answer), *arguments)
    return answer.value


def device_count() -> int:
    count = c_int()
    if _library.cudaGetDeviceCount(byref(count)):
        _library.cudaGetLastError()
    return count.value


def is_event_done(event: int) -> bool:
    status = _library.cudaEventQuery(c_void_p(event))
    if status == _NOT_READY:
        return False
    _check(status)
    return True


def destroy_event(event: int, library: ctypes.CDLL = _library, handle: type = c_void_p) -> None:
    """May run while Python shuts down, or after a fault, so it needs no global and never fails."""
    if library.cudaEventDestroy(handle(event)):
        library.cudaGetLastError()


def stream_priority(stream: int) -> int:
    priority = c_int()
    call("cudaStreamGetPriority", c_void_p(stream), byref(priority))
    return priority.value


def priority_range() -> tuple[int, int]:
    least, greatest = c_int(), c_int()
    call("cudaDeviceGetStreamPriorityRange", byref(least), byref(greatest))
    return least.value, max(greatest.value, -3)  # PyTorch has four levels.


def _memory_info(_device: int) -> tuple[int, int]:
    free, total = c_size_t(), c_size_t()
    call("cudaMemGetInfo", byref(free), byref(total))  # The devices share the memory.
    return free.value, total.value


cudart = SimpleNamespace(
    cudaError=Status,
    cudaGetErrorString=describe,
    cudaMemGetInfo=_memory_info,
    cudaProfilerStart=_library.cudaProfilerStart,
    cudaProfilerStop=_library.cudaProfilerStop,
    cudaHostRegister=ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t, c_int)(
        ("cudaHostRegister", _library)
    ),
    cudaHostUnregister=ctypes.CFUNCTYPE(c_int, c_void_p)(("cudaHostUnregister", _library)),
)

nvtx = SimpleNamespace(
    markA=lambda text: _library.cu2cppMark(text.encode()),
    rangePushA=lambda text: _library.cu2cppPushRange(text.encode()),
    rangePop=_library.cu2cppPopRange,
    rangeStartA=lambda text: _library.cu2cppStartRange(text.encode()),
    rangeEnd=lambda handle: _library.cu2cppEndRange(c_uint64(handle)),
    deviceRangeStart=lacking("NVTX ranges in streams"),
    deviceRangeEnd=lacking("NVTX ranges in streams"),
)
