"""Keeps what is slow to build, for any number of processes at once.

An entry is a folder named after everything that decides its content. It counts only once it has a
stamp, which is written last and lists the files that it was built from.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ._errors import SetupError

_STAMP = "stamp.json"
_SECONDS_KEPT_UNUSED = 30 * 24 * 3600


def root() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "cu2cpp"


def _identify(path: str) -> list[int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def _is_current(folder: Path) -> bool:
    try:
        sources = json.loads((folder / _STAMP).read_text())
    except (OSError, ValueError):
        return False
    with contextlib.suppress(OSError):  # A cache that cannot be written still serves.
        os.utime(folder / _STAMP)
    return all(_identify(path) == identity for path, identity in sources.items())


def _remove_unused(kind: str) -> None:
    for stamp in root().glob(f"{kind}-*/{_STAMP}"):
        with contextlib.suppress(OSError):  # Another process may be doing the same.
            if stamp.stat().st_mtime < time.time() - _SECONDS_KEPT_UNUSED:
                stamp.unlink()
                shutil.rmtree(stamp.parent)


def entry(kind: str, key: object, build: Callable[[Path], Iterable[Path | str]]) -> Path:
    """Returns the entry's folder. `build` fills it if need be, and returns what it read."""
    folder = root() / f"{kind}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}"
    if _is_current(folder):
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / "lock").open("w")
    except OSError as error:
        raise SetupError(
            f"cannot write the cache: {error}. Set XDG_CACHE_HOME to a folder that you can write."
        ) from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_current(folder):
            (folder / _STAMP).unlink(missing_ok=True)
            sources = {str(path): _identify(str(path)) for path in build(folder)}
            (folder / _STAMP).write_text(json.dumps(sources))
            _remove_unused(kind)
    return folder


def run_tool(purpose: str, command: Sequence[Path | str]) -> None:
    """Runs a slow step of a build, and says so."""
    print(f"cu2cpp: {purpose}; this is done once", file=sys.stderr, flush=True)
    words = [str(word) for word in command]
    try:
        result = subprocess.run(
            words, capture_output=True, text=True, errors="replace", check=False
        )
    except OSError as error:
        raise SetupError(f"cannot run {words[0]}: {error.strerror}") from None
    if result.returncode != 0:
        raise SetupError(f"{purpose} failed:\n{shlex.join(words)}\n{result.stderr}")


def prerequisites(rule: Path) -> list[str]:
    """The files that a compiler's rule for make lists."""
    text = os.fsdecode(rule.read_bytes()).replace("\\\n", " ").split(": ", 1)[1]
    words = re.findall(r"(?:\\.|\S)+", text)
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]
