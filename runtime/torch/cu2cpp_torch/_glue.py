"""Builds and loads the library that is PyTorch's CUDA backend here.

It uses PyTorch's internal C++ interfaces, so it is compiled against the user's PyTorch. It has the
name libc10_cuda.so, under which extensions ask for it.
"""

import ctypes
import os
from functools import cache
from pathlib import Path

from . import _cache
from ._hooks import PACKAGE
from ._installation import pytorch, sanitize_checks, toolkit

LIBRARY = "libc10_cuda.so"
SOURCES = Path(PACKAGE) / "glue"


def include_folders() -> list[Path]:
    """What stands for a CUDA toolkit's headers, and for those of a CUDA build of PyTorch."""
    return [toolkit() / "include", Path(PACKAGE) / "include"]


def compile_flags() -> list[str]:
    folders = [*include_folders(), *pytorch().include_folders]
    return ["-std=c++20", "-DAT_PER_OPERATOR_HEADERS", *(f"-isystem{folder}" for folder in folders)]


def whole_source() -> str:
    """One translation unit, so that PyTorch's headers are parsed once."""
    return "".join(f'#include "{path.name}"\n' for path in sorted(SOURCES.glob("*.cpp")))


def _build(folder: Path) -> list[Path]:
    torch, runtime = pytorch(), toolkit() / "lib64"
    source, rule, unfinished = folder / "glue.cpp", folder / "glue.d", folder / "unfinished.so"
    source.write_text(whole_source())
    _cache.run_tool(
        f"compiling the cuda device for PyTorch {torch.version}, which takes about half a minute",
        [
            *("g++", str(source), "-o", str(unfinished), f"-I{SOURCES}", *compile_flags()),
            *("-O2", "-DNDEBUG", "-fPIC", "-shared", "-fno-semantic-interposition"),
            *("-MD", "-MF", str(rule)),
            *(f"-L{torch.libraries}", "-lc10", "-ltorch_cpu", f"-L{runtime}", "-lcudart"),
            *(f"-Wl,-soname,{LIBRARY}", "-Xlinker", "-rpath", "-Xlinker", str(runtime)),
        ],
    )
    os.replace(unfinished, folder / LIBRARY)  # A running process may have the old one loaded.
    headers = map(Path, _cache.prerequisites(rule))
    ours = (toolkit() / "include").resolve()
    return [
        torch.libraries / "libtorch_cpu.so",
        *(header for header in headers if header.resolve().is_relative_to(ours)),
    ]


@cache
def library_path() -> Path:
    # By their text, so that the wheel shares the library with the installation that it came from.
    files = [*Path(PACKAGE).rglob("*.h"), *SOURCES.glob("*.cpp"), Path(__file__)]
    texts = [path.read_bytes() for path in sorted(files)]
    return _cache.entry("device", (pytorch(), toolkit(), texts), _build) / LIBRARY


@cache
def load() -> ctypes.CDLL:
    """Returns the library, through which the runtime's functions can be found too."""
    path = library_path()
    # PyTorch first, since it may need a newer C++ library than the one that ours would bring in.
    ctypes.CDLL(str(pytorch().libraries / "libtorch_cpu.so"))
    if sanitize_checks():
        ctypes.CDLL(str(toolkit() / "lib64" / "libcu2cpp_checker.so"), ctypes.RTLD_GLOBAL)
    library = ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL)
    library.cu2cppInstallDevice()
    # Only now, since the folder's name depends on the library's.
    from ._extensions import cuda_home

    os.environ["CUDA_HOME"] = str(cuda_home())
    return library
