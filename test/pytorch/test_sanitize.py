"""Under --sanitize, each defect is named at its line of CUDA and its line of Python."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent / "defects"


def line_of(file, marker):
    lines = (HERE / file).read_text().splitlines()
    return f"{file}:{next(n for n, line in enumerate(lines, 1) if line.endswith(marker))}:"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")

    def run_part(part):
        command = [sys.executable, "program.py", part, folder]
        return subprocess.run(command, cwd=HERE, capture_output=True, text=True, check=False)

    return run_part


@pytest.fixture(scope="module")
def reports(run):
    result = run("faulty")
    assert result.returncode == 1
    return re.split(r"\n(?=\S+ error: )", result.stderr)


@pytest.mark.parametrize(
    "kind",
    ["out-of-bounds", "uninitialized", "host-pointer-on-device", "global-race", "stream-race"],
)
def test_a_defect_is_named(reports, kind):
    report = "\n".join(report for report in reports if f"[{kind}]" in report)
    assert line_of("kernels.cu", f"// {kind}") in report, "\n".join(reports)
    assert line_of("program.py", f"# {kind}") in report


def test_correct_code_raises_no_alarm(run):
    result = run("correct")
    assert (result.returncode, "error" in result.stderr) == (0, False), result.stderr
