"""The wrappers around cu2cc and the C++ compiler, which precompile PyTorch's headers for them.

Parsing <torch/extension.h> is nearly all the work of building a small extension. A source that
starts by including it, or one of its parts, starts from a saved copy of the parsed header instead.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from . import _cache
from ._errors import SetupError

# Each includes those after it. They hold no kernels, and their __host__ __device__ functions give
# the same results in the host's version, as cu2cc's --precompile requires.
_HEADERS = ("torch/extension.h", "torch/torch.h", "torch/all.h", "torch/types.h", "ATen/ATen.h")

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_LEADING_INCLUDE = re.compile(
    rf'(?:\s|\ufeff|{_COMMENT})*+#[ \t]*(?:include[ \t]*[<"]([^>"\n]+)[>"]|pragma once)', re.DOTALL
)

_SOURCE_SUFFIXES = (".cu", ".cpp", ".cc", ".cxx")
_OUTPUTS = ("-o", "-MF", "--dependency-output")
_PRECLUDING = ("-include", "--pre-include", "-E", "-dryrun", "--dryrun")
_ACTIONS = ("-c", "--explain", "-MD", "-MMD", "--generate-dependencies-with-compile")


@dataclass
class Settings:
    driver: str
    library_folders: list[str]
    cuda_folders: list[str]
    checks: str


@dataclass
class Command:
    """A compiler's arguments, sorted by what they bear on."""

    flags: list[str]
    user_folders: list[str]
    sources: list[str]

    @staticmethod
    def parse(arguments: list[str]) -> "Command":
        command = Command([], [], [])
        words = iter(arguments)
        for word in words:
            if word in _OUTPUTS:
                next(words, None)
            elif word.endswith(_SOURCE_SUFFIXES) and not word.startswith("-"):
                command.sources.append(word)
            elif word.startswith("-I"):
                command.user_folders.append(word[2:] or next(words, ""))
            elif word not in _ACTIONS and not word.startswith("-DTORCH_EXTENSION_NAME="):
                command.flags.append(word)
        return command

    def leading_header(self) -> str | None:
        """The largest of our headers that the source includes before anything of its own."""
        if len(self.sources) != 1 or not os.path.isfile(self.sources[0]):
            return None
        if any(flag.startswith(_PRECLUDING) for flag in self.flags):
            return None
        text = Path(self.sources[0]).read_text(encoding="utf-8", errors="replace")
        own_folders = [os.path.dirname(self.sources[0]), *self.user_folders]
        names, position = [], 0
        while match := _LEADING_INCLUDE.match(text, position):
            if match[1] and any(Path(folder, match[1]).exists() for folder in own_folders):
                break  # It may define macros that PyTorch's headers are meant to see.
            names.append(match[1])
            position = match.end()
        return next((header for header in _HEADERS if header in names), None)


def _as_system_headers(arguments: list[str], settings: Settings) -> list[str]:
    """setuptools names the libraries' folders with -I, as if they were the user's."""
    ours = [*settings.cuda_folders, *settings.library_folders]
    known = set(map(os.path.realpath, ours))
    result, words = [], iter(arguments)
    for word in words:
        option = next((option for option in ("-I", "-isystem") if word.startswith(option)), None)
        if option is None:
            result.append(word)
            continue
        folder = word.removeprefix(option).removeprefix("=") or next(words, "")
        if os.path.isdir(folder) and os.path.realpath(folder) not in known:
            result += [f"-I{folder}"] if option == "-I" else [option, folder]
    return [*result, *(word for folder in ours for word in ("-isystem", folder))]


def _precompile(header: str, key: object, command: list[str], tools: list[str]) -> Path:
    """`command` gets the header's name and `-MF FILE`. Returns the header."""

    def build(folder: Path) -> list[str]:
        path, rule = folder / "library.h", folder / "library.d"
        path.write_text(f"#include <{header}>\n")
        _cache.run_tool(f"precompiling <{header}>", [*command, path, "-MD", "-MF", rule])
        return [*tools, *_cache.prerequisites(rule)]

    return _cache.entry("headers", (header, key), build) / "library.h"


def _for_cuda(arguments: list[str], settings: Settings) -> list[str]:
    if settings.checks:
        arguments = [*arguments, f"--sanitize={settings.checks}"]
    command = Command.parse(arguments)
    if header := command.leading_header():
        precompile = [settings.driver, *command.flags, "--precompile"]
        # Many different flags come to the same commands, and the environment may add to them.
        plan = subprocess.run([*precompile, "-dryrun", "x.h"], capture_output=True, check=False)
        if plan.returncode == 0:  # Or else the real command will say what is wrong.
            translator = str(Path(settings.driver).with_name("cu2cpp"))
            key = (_in_standard_order(plan.stderr.split()), _processor())
            arguments += ["--precompiled", str(_precompile(header, key, precompile, [translator]))]
    return [settings.driver, *arguments]


def _in_standard_order(words: list[bytes]) -> list[bytes]:
    """load() and setuptools give the same macros in different orders."""
    macros = {word for word in words if word.startswith((b"-D", b"-U"))}
    if len({macro[2:].split(b"=")[0] for macro in macros}) < len(macros):
        return words  # The last for each name counts.
    return [*sorted(macros), *(word for word in words if word not in macros)]


def _processor() -> list[str]:
    """What -march=native depends on, since machines may share a home folder."""
    return re.findall(r"^(?:flags|Features).*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)[:1]


def _for_cxx(arguments: list[str]) -> list[str]:
    command = Command.parse(arguments)
    compiler = shutil.which(arguments[0])
    if compiler and (header := command.leading_header()):
        precompile = [*command.flags, "-x", "c++-header"]
        if "clang" in Path(compiler).resolve().name:
            precompile.append("-fpch-instantiate-templates")
        # Both compilers save it as library.h.gch or .pch, and look for that themselves.
        path = _precompile(header, (precompile, _processor()), precompile, [compiler])
        return [*arguments, "-include", str(path)]
    return arguments


def main() -> None:
    tool, described, *arguments = sys.argv[1:]
    settings = Settings(**json.loads(described))
    try:
        if tool == "cxx":
            command = _for_cxx(_as_system_headers(arguments, settings))
        else:
            command = _for_cuda(_as_system_headers(arguments, settings), settings)
    except SetupError as error:
        sys.exit(str(error))
    os.execvp(command[0], command)
