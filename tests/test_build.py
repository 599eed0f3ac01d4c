"""The compiler's flags, and the inline code that setup.py writes for modules of constants and one-line functions."""

import runpy
import sys
from pathlib import Path

import pytest
from helpers import ROOT


def declarations(source):
    Path("codes.py").write_text(source)
    return runpy.run_path(str(ROOT / "setup.py"))["inline_declarations"](Path("codes.py"))


def test_numbers_become_constants_and_functions_inline():
    text = declarations('WIDTH = 4 * 8\ndef row_of(cell: int) -> int:\n    """From 0."""\n    return cell // WIDTH\n')
    assert "cdef enum:\n    WIDTH = 32\ncdef inline int row_of(int cell) noexcept:\n    return cell // WIDTH\n" in text


@pytest.mark.parametrize(
    "function",
    [
        "def row_of(cell: int) -> int:\n    if cell < 0:\n        return -1\n    return cell >> 5",
        "def row_of(cell: int) -> int:\n    cell += 1\n    return cell >> 5",
        "def row_of(cell: int) -> int:\n    raise ValueError",
        "@negated\ndef row_of(cell: int) -> int:\n    return cell >> 5",
    ],
)
def test_a_function_that_cannot_be_inlined_whole_stops_the_build(function):
    with pytest.raises(SystemExit, match=r"codes.py:\d: row_of is inlined, so it must be one `return`"):
        declarations(function)


@pytest.mark.skipif(sys.platform != "linux", reason="GCC is tuned only on Linux")
@pytest.mark.parametrize("refused", ["-fno-ipa-modref", "-fno-plt"])
def test_only_the_flag_that_an_older_gcc_refuses_is_left_out(refused, monkeypatch):
    def flags_for(script):
        compiler = Path("gcc-10").absolute()
        compiler.write_text(f"#!/bin/sh\n{script}\n")
        compiler.chmod(0o755)
        monkeypatch.setenv("CC", str(compiler))
        monkeypatch.delenv("DICECOURT_BUILD", raising=False)
        return runpy.run_path(str(ROOT / "setup.py"))["compiler_flags"]("dicecourt.core.state")

    usual = flags_for("exit 0")
    usual.remove(refused)
    assert flags_for(f'case "$*" in *{refused}*) exit 1;; esac') == usual
