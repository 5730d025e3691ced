"""Device storages and the old tensor types, which a CPU build of PyTorch's bindings refuses."""

from typing import Any

import torch

from ._errors import lacking

_host_storage = torch._C.StorageBase
_set_default_host_type = torch._C._set_default_tensor_type
_KINDS = ("Bool", "Byte", "Char", "Short", "Int", "Long", "Half", "BFloat16", "Float", "Double")
_TYPE_FACTS = ("dtype", "layout", "is_cuda", "is_sparse")


def _new_storage(cls: type, *arguments: Any, device: Any = None, **keywords: Any) -> Any:
    if device is None or torch.device(device).type != "cuda":
        return _host_storage.__new__(cls, *arguments, device=device, **keywords)
    # The caller wants memory, even if it is being traced.
    with torch._C._DisableTorchDispatch(), torch._C.DisableTorchFunction():
        size = arguments[0] if arguments else 0
        if isinstance(size, int):
            return torch.empty(size, dtype=torch.uint8, device=device).untyped_storage()
        return torch.tensor(size, dtype=torch.uint8, device=device).untyped_storage()


def _resize_storage(storage: Any, size: int) -> Any:
    if storage.device.type != "cuda":
        return _host_storage.resize_(storage, size)
    with torch._C._DisableTorchDispatch():
        torch.ops.cu2cpp.resize_storage(storage, size)
    return storage


class _TensorType(type):
    """The type of torch.cuda.FloatTensor and its kin."""

    dtype: Any

    def __call__(cls, *arguments: Any, device: Any = "cuda", **keywords: Any) -> Any:
        if len(arguments) == 1 and isinstance(arguments[0], cls):
            return arguments[0].view_as(arguments[0])
        return torch.empty(0, dtype=cls.dtype, device=device).new(*arguments, **keywords)

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, torch.Tensor) and value.is_cuda and value.dtype == cls.dtype


def _new_tensor(*class_and_arguments: Any, **keywords: Any) -> Any:
    """torch.Tensor(...) follows the default type, and not the default device.

    Dynamo, which optimisers import, refuses to load if this names any of its parameters.
    """
    cls, *arguments = class_and_arguments
    made = torch._C.TensorBase.__new__(cls, *arguments, **keywords)
    is_alias = bool(arguments) and isinstance(arguments[0], torch.Tensor)
    return made if is_alias or keywords.get("device") is not None else made.cuda()


def _set_default_type(kind: Any) -> None:
    if isinstance(kind, _TensorType):
        torch.set_default_dtype(kind.dtype)
        torch.set_default_device("cuda")
        torch.Tensor.__new__ = _new_tensor
    else:
        _set_default_host_type(kind)
        if torch.Tensor.__new__ is _new_tensor:
            torch.set_default_device(None)
            del torch.Tensor.__new__


def patch() -> None:
    torch.UntypedStorage.__new__ = _new_storage
    torch.UntypedStorage.resize_ = _resize_storage
    torch.UntypedStorage._share_cuda_ = lacking("sending device tensors to other processes")
    torch._C._set_default_tensor_type = _set_default_type
    for kind in _KINDS:
        name = f"{kind}Tensor"
        facts = {key: getattr(getattr(torch.cuda, name), key) for key in _TYPE_FACTS}
        # Tensor.type() goes by the name.
        setattr(torch.cuda, name, _TensorType(f"torch.cuda.{name}", (), facts))
