"""Python runs this as it starts, when this folder is on PYTHONPATH."""

import importlib.machinery
import importlib.util
import os
import sys


def _run_first_on(name: str, folders: list[str]) -> None:
    spec = importlib.machinery.PathFinder.find_spec(name, folders)
    if spec and spec.loader:
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


_here = os.path.dirname(os.path.abspath(__file__))
# The folder that holds our package may hold others, so it stays off the path.
_run_first_on("cu2cpp_torch", [os.path.dirname(os.path.dirname(_here))])
# This file hides any other of its name. A copy of it hides it just the same.
_run_first_on(
    "sitecustomize",
    [path for path in sys.path if not path.endswith(os.path.join("cu2cpp_torch", "startup"))],
)
