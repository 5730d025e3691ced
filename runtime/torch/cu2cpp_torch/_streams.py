"""The bases of torch.cuda.Stream and torch.cuda.Event, which a CPU build leaves empty."""

from ctypes import byref, c_float, c_void_p
from typing import Any

import torch
from torch import _C

from . import _runtime
from ._errors import lacking

CUDA = 1  # PyTorch's number for the type of device.
_BLOCKING_SYNC, _DISABLE_TIMING = 1, 2


class StreamBase(_C.Stream):
    """A stream's id is its handle."""

    def __new__(cls, priority: int = 0, stream_ptr: int | None = None, **ids: int) -> Any:
        torch.cuda.init()
        if stream_ptr is not None:
            ids = {"stream_id": stream_ptr, "device_index": torch.cuda.current_device()}
        if not ids:
            return super().__new__(cls, device="cuda", priority=priority)
        return super().__new__(cls, **{"device_type": CUDA, **ids})

    @property
    def cuda_stream(self) -> int:
        return int(self.stream_id)

    @property
    def priority(self) -> int:
        return _runtime.stream_priority(self.cuda_stream)

    priority_range = staticmethod(_runtime.priority_range)


class EventBase:
    """As on a GPU, the event is made when it is first recorded, on that stream's device."""

    device: Any = None
    cuda_event = 0
    _flags: int

    def __new__(
        cls, enable_timing: bool, blocking: bool, interprocess: bool, external: bool
    ) -> "EventBase":
        if interprocess or external:
            lacking("events for other processes or for graphs")()
        event = super().__new__(cls)
        event._flags = (0 if enable_timing else _DISABLE_TIMING) | (blocking and _BLOCKING_SYNC)
        return event

    def __del__(self, destroy: Any = _runtime.destroy_event) -> None:  # The module may be gone.
        if self.cuda_event:
            destroy(self.cuda_event)

    def record(self, stream: Any) -> None:
        with torch.cuda.device(stream.device):
            if not self.cuda_event:
                handle = c_void_p()
                _runtime.call("cudaEventCreateWithFlags", byref(handle), self._flags)
                self.cuda_event, self.device = handle.value or 0, stream.device
            _runtime.call("cudaEventRecord", c_void_p(self.cuda_event), c_void_p(stream.stream_id))

    def wait(self, stream: Any) -> None:
        if self.cuda_event:
            with torch.cuda.device(stream.device):
                handles = c_void_p(stream.stream_id), c_void_p(self.cuda_event)
                _runtime.call("cudaStreamWaitEvent", *handles, 0)

    def query(self) -> bool:
        return not self.cuda_event or _runtime.is_event_done(self.cuda_event)

    def synchronize(self) -> None:
        if self.cuda_event:
            _runtime.call("cudaEventSynchronize", c_void_p(self.cuda_event))

    def elapsed_time(self, end: "EventBase") -> float:
        if (self._flags | end._flags) & _DISABLE_TIMING:
            raise ValueError("Both events must be created with argument 'enable_timing=True'.")
        if not (self.cuda_event and end.cuda_event):
            raise ValueError("Both events must be recorded before calculating elapsed time.")
        milliseconds = c_float()
        handles = c_void_p(self.cuda_event), c_void_p(end.cuda_event)
        _runtime.call("cudaEventElapsedTime", byref(milliseconds), *handles)
        return milliseconds.value

    ipc_handle = from_ipc_handle = staticmethod(lacking("events for other processes"))
