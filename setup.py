"""Compile every module that has a .pxd beside it. Without a compiler the same modules run interpreted.

DICECOURT_BUILD picks the build: `interpreted` skips the compiler, `compiled` fails without one, and
`checked` stops at any index past the end of an array.
"""

import os
import runpy
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

BUILD = os.environ.get("DICECOURT_BUILD", "")
CHECKED = BUILD == "checked"
SOURCE = Path("src")
GENERATED = Path("build", "checked" if CHECKED else "fast")
CHECKED_FLAGS = ["-O0", "-fsanitize=bounds,shift,integer-divide-by-zero", "-fsanitize-undefined-trap-on-error"]


def declare_constants(module: Path) -> None:
    """Write a .pxd for a `codes.py`, so that its numbers are C constants and still stand only once."""
    numbers = {name: value for name, value in runpy.run_path(str(module)).items() if type(value) is int}
    text = "cdef enum:\n" + "".join(f"    {name} = {value}\n" for name, value in numbers.items())
    target = GENERATED / module.relative_to(SOURCE).with_suffix(".pxd")
    target.parent.mkdir(parents=True, exist_ok=True)
    if not target.exists() or target.read_text() != text:
        target.write_text(text)


def extensions() -> list[Extension]:
    if BUILD == "interpreted":
        return []
    for module in [*SOURCE.rglob("codes.py"), *SOURCE.rglob("heartbeat.py")]:
        declare_constants(module)
    # Fused multiply-adds would round differently from the interpreter, and so play other games.
    flags = ["-g0", "-ffp-contract=off", *(CHECKED_FLAGS if CHECKED else ["-O2"])]
    flags += ["-fno-plt"] if sys.platform == "linux" else []  # one jump fewer for each call into Python
    sources = [path.with_suffix("") for path in sorted(SOURCE.rglob("*.pxd")) if path.stem != "native"]
    return cythonize(
        [Extension(".".join(path.parts[1:]), [f"{path}.py"], extra_compile_args=flags) for path in sources],
        build_dir=str(GENERATED / "c"),
        include_path=[str(SOURCE), str(GENERATED)],
        quiet=True,
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
        compiler_directives={
            "language_level": 3,
            "annotation_typing": False,
            "auto_pickle": False,
            "binding": False,  # plain C functions are quicker to call, and to compile
            "boundscheck": CHECKED,
            "nonecheck": CHECKED,
            "cdivision": True,
        },
    )


class AllOrNothing(build_ext):
    """Compiled modules call each other in C, so they cannot be mixed with interpreted ones."""

    def build_extensions(self) -> None:
        self.parallel = os.cpu_count()
        try:
            super().build_extensions()
        except (CCompilerError, ExecError, PlatformError) as error:
            if BUILD:
                raise
            for module in self.extensions:
                Path(self.get_ext_fullpath(module.name)).unlink(missing_ok=True)
            self.extensions = []
            self.warn(f"dicecourt will run interpreted, since it could not be compiled: {error}")


if __name__ == "__main__":  # Cython's helper processes may import this file
    if BUILD not in ("", "interpreted", "compiled", "checked"):
        sys.exit(f"DICECOURT_BUILD is interpreted, compiled or checked, not {BUILD!r}")
    setup(
        ext_modules=extensions(),
        cmdclass={"build_ext": AllOrNothing},
        options={"build": {"build_base": f"build/{BUILD or 'default'}-tree"}},
    )
