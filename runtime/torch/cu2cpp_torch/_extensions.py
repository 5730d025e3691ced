"""Makes torch.utils.cpp_extension build with cu2cpp.

It gets a CUDA_HOME of ours, whose compilers are the wrappers in _compilers.py.
"""

import functools
import json
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _cache, _glue
from ._hooks import PACKAGE
from ._installation import pytorch, sanitize_checks, toolkit

_WRAPPED_BY_CHECKER = "memcpy memmove memset free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm"

_RUN_WRAPPER = (
    "import sys; sys.path.append(sys.argv.pop(1)); from cu2cpp_torch._compilers import main; main()"
)


def _link(link: Path, target: Path) -> None:
    link.unlink(missing_ok=True)
    link.symlink_to(target)


@functools.cache
def cuda_home() -> Path:
    settings = {
        "driver": str(toolkit().parent.parent / "bin" / "cu2cc"),
        "library_folders": [str(folder) for folder in pytorch().include_folders],
        "cuda_folders": [str(folder) for folder in _glue.include_folders()],
        "checks": sanitize_checks(),
    }
    libraries = sorted((toolkit() / "lib64").iterdir())

    def build(home: Path) -> list[Path]:
        (home / "bin").mkdir(exist_ok=True)
        (home / "lib64").mkdir(exist_ok=True)
        _link(home / "include", toolkit() / "include")
        # Our libraries have no soname, so a link to one would be recorded in place of its own path.
        for library in libraries:
            if library.is_file() and not library.name.startswith("libcu2cpp"):
                (home / "lib64" / library.name).write_bytes(
                    library.read_bytes().replace(
                        b"INPUT(", b'SEARCH_DIR("%b") INPUT(' % bytes(library.parent)
                    )
                )
        for name in (_glue.LIBRARY, "libtorch_cuda.so"):
            _link(home / "lib64" / name, _glue.library_path())
        for name in ("nvcc", "cxx"):
            command = [sys.executable, "-I", "-S", "-c", _RUN_WRAPPER, os.path.dirname(PACKAGE)]
            script = home / "bin" / name
            script.write_text(
                f'#!/bin/sh\nexec {shlex.join([*command, name, json.dumps(settings)])} "$@"\n'
            )
            script.chmod(0o755)
        return [Path(__file__)]

    return _cache.entry("home", (settings, libraries, _glue.library_path(), sys.executable), build)


def _link_flags() -> list[str]:
    if not sanitize_checks():
        return []
    wraps = [f"-Wl,--wrap={name}" for name in _WRAPPED_BY_CHECKER.split()]
    return [str(toolkit() / "lib64" / "libcu2cpp_checker.so"), *wraps]


def patch(module: Any) -> None:
    """Each function below takes the place of the module's one of its name, which it is passed."""

    def replace(wrapper: Callable[..., Any]) -> None:
        original = getattr(module, wrapper.__name__)

        @functools.wraps(original)
        def replacement(*arguments: Any, **keywords: Any) -> Any:
            return wrapper(original, *arguments, **keywords)

        setattr(module, wrapper.__name__, replacement)

    @replace
    def include_paths(original: Any, device_type: str = "cpu", *rest: Any, **keywords: Any) -> Any:
        ours = _glue.include_folders() if device_type == "cuda" else []
        return [*map(str, ours), *original(device_type, *rest, **keywords)]

    @replace
    def CUDAExtension(original: Any, *arguments: Any, **keywords: Any) -> Any:
        extension = original(*arguments, **keywords)
        extension.extra_link_args = [*extension.extra_link_args, *_link_flags()]
        return extension

    @replace
    def _prepare_ldflags(
        original: Any, extra_ldflags: list[str], with_cuda: bool, *rest: Any, **keywords: Any
    ) -> Any:
        flags = original(extra_ldflags, with_cuda, *rest, **keywords)
        ours = f"-L{cuda_home() / 'lib64'}"
        flags = [shlex.quote(flag) if flag == ours else flag for flag in flags]
        return [*flags, *map(shlex.quote, _link_flags() if with_cuda else [])]

    @replace
    def _get_build_directory(original: Any, name: str, *rest: Any, **keywords: Any) -> Any:
        """Keeps our builds apart from those for a GPU, and checked ones from the others."""
        kind = "cu2cpp-sanitize" if sanitize_checks() else "cu2cpp"
        return original(os.path.join(kind, name), *rest, **keywords)

    @replace
    def _maybe_write(original: Any, filename: str, new_content: str) -> Any:
        if os.path.basename(filename) == "build.ninja":
            launcher = shlex.quote(str(cuda_home() / "bin" / "cxx")).replace("$", "$$")
            new_content = new_content.replace("= $cxx -MMD", f"= {launcher} $cxx -MMD")
        return original(filename, new_content)

    # PyTorch puts ccache before the compilers, and that would not notice a new release of cu2cpp.
    os.environ["TORCH_NO_COMPILER_WRAPPER"] = "1"
    module.CUDA_HOME = str(cuda_home())
