"""A working `cuda` device for a CPU build of PyTorch.

Import this before `torch`, or start Python with `cu2python`. Child processes inherit the device.
"""

from ._errors import SetupError
from ._hooks import activate

__all__ = ["SetupError"]

activate()
