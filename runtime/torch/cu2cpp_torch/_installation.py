"""Finds cu2cpp and PyTorch, without importing PyTorch."""

import os
import runpy
import shutil
import sysconfig
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from sys import modules

from ._errors import SetupError
from ._hooks import PACKAGE

SUPPORTED_VERSIONS = ("2.13", "2.14")
HOW_TO_INSTALL = (
    f"Install a CPU build of PyTorch {' or '.join(SUPPORTED_VERSIONS)}, such as conda-forge's "
    f"pytorch-cpu={SUPPORTED_VERSIONS[-1]}."
)


@cache
def toolkit() -> Path:
    """The folder that stands in for a CUDA toolkit."""
    around = Path(PACKAGE).parent.parent
    if (around / "lib64" / "libcu2cpp.so").exists():
        return around
    if driver := shutil.which("cu2cc"):  # We were installed from the wheel.
        return Path(driver).resolve().parent.parent / "lib" / "cu2cpp"
    raise SetupError("cu2cc is not on PATH. Install cu2cpp, and add its bin folder to PATH.")


def sanitize_checks() -> str:
    """The checks that `cu2python --sanitize` asked for; empty without it."""
    return os.environ.get("CU2CPP_SANITIZE", "")


@dataclass(frozen=True)
class PyTorch:
    folder: Path
    version: str

    @property
    def libraries(self) -> Path:
        return self.folder / "lib"

    @property
    def include_folders(self) -> list[Path]:
        """Those of PyTorch and of Python. Conda keeps PyTorch's among its other headers."""
        roots = [self.folder / "include", Path(sysconfig.get_config_var("prefix")) / "include"]
        holder = next((root for root in roots if (root / "ATen").is_dir()), None)
        python = Path(sysconfig.get_path("include"))
        if holder is None:
            raise SetupError(f"the PyTorch in {self.folder} has no C++ headers. {HOW_TO_INSTALL}")
        if not (python / "Python.h").exists():
            raise SetupError(f"{python} has no Python.h. Install Python's headers (python3-dev).")
        return list(dict.fromkeys([holder, roots[0], holder / "torch/csrc/api/include", python]))


@cache
def pytorch() -> PyTorch:
    """The PyTorch that is being imported, or else would be."""
    spec = modules["torch"].__spec__ if "torch" in modules else PathFinder.find_spec("torch")
    if spec is None or spec.origin is None:
        raise SetupError(f"there is no PyTorch. {HOW_TO_INSTALL}")
    folder = Path(spec.origin).parent
    facts = runpy.run_path(str(folder / "version.py"))
    version = facts["__version__"]
    if kind := next((kind for kind in ("cuda", "hip", "xpu") if facts.get(kind)), None):
        raise SetupError(
            f"the PyTorch in {folder} is a {kind.upper()} build, which has a device of its own. "
            + HOW_TO_INSTALL
        )
    if ".".join(version.split(".")[:2]) not in SUPPORTED_VERSIONS:
        raise SetupError(f"PyTorch {version}, in {folder}, is not supported. {HOW_TO_INSTALL}")
    return PyTorch(folder, version)
