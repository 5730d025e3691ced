"""The errors that this package raises."""

from collections.abc import Callable
from typing import NoReturn


class SetupError(RuntimeError):
    """The device cannot be set up.

    It is no ImportError, which programs would take to mean that they can do without PyTorch.
    """

    def __init__(self, message: str) -> None:
        super().__init__(f"cu2cpp: {message}")


def lacking(feature: str) -> Callable[..., NoReturn]:
    """Returns a function that says that we lack the feature."""

    def refuse(*_args: object, **_keywords: object) -> NoReturn:
        raise NotImplementedError(f"cu2cpp does not support {feature}")

    return refuse
