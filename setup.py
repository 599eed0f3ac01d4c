"""Compile every module that has a .pxd beside it. Without a compiler the same modules run interpreted.

DICECOURT_BUILD picks the build: `interpreted` skips the compiler, `compiled` fails without one, and
`checked` stops at any index past the end of an array.
"""

import ast
import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from Cython.Compiler.Options import get_directive_defaults
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

BUILD = os.environ.get("DICECOURT_BUILD", "")
CHECKED = BUILD == "checked"
SOURCE = Path("src")
GENERATED = Path("build", "checked" if CHECKED else "fast")
# Modules of numbers, and of functions that are one expression. Cython drops the inline code of one of two modules
# with the same last name, so no compiled module may see two of these that share one.
INLINED = ("codes", "constants", "bitsets", "dice", "heartbeat")
# The parts of a state: made for every copy, and in no cycle. A .pxd cannot say so, and a .py may not import Cython.
RECYCLED = ("layout", "cards", "routes")
# Modules whose .pxd is all inline code, which compiled modules use in place of the .py.
TWINS = ("native",)
C_TYPES = {"int": "int", "bool": "bint", "Bits": "uint64_t"}
CHECKED_FLAGS = ["-O0", "-fsanitize=bounds,shift,integer-divide-by-zero", "-fsanitize-undefined-trap-on-error"]


def declare_inline(module: Path) -> None:
    """Write a .pxd in which a module's numbers are C constants and its functions inline, so that they stand once."""
    numbers = [f"    {name} = {value}" for name, value in constants_in(module).items()]
    lines = ["from libc.stdint cimport uint64_t", *["cdef enum:"] * bool(numbers), *numbers]
    for node in ast.parse(module.read_text()).body:
        if isinstance(node, ast.ImportFrom) and not node.names[0].name[0].isupper():
            lines.insert(0, ast.unparse(node).replace(" import ", " cimport "))
        elif isinstance(node, ast.FunctionDef):
            arguments = ", ".join(f"{C_TYPES[ast.unparse(each.annotation)]} {each.arg}" for each in node.args.args)
            lines.append(f"cdef inline {C_TYPES[ast.unparse(node.returns)]} {node.name}({arguments}) noexcept:")
            lines.append(f"    {ast.unparse(node.body[-1])}")
    text = "\n".join([*lines, ""])
    target = GENERATED / module.relative_to(SOURCE).with_suffix(".pxd")
    target.parent.mkdir(parents=True, exist_ok=True)
    if not target.exists() or target.read_text() != text:
        target.write_text(text)


def constants_in(module: Path) -> dict[str, int]:
    assignments = [node for node in ast.parse(module.read_text()).body if isinstance(node, ast.Assign)]
    values: dict[str, object] = {}
    exec(compile(ast.Module(assignments, []), module, "exec"), values)
    return {name: value for name, value in values.items() if type(value) is int}


def extensions() -> list[Extension]:
    if BUILD == "interpreted":
        return []
    for module in SOURCE.rglob("*.py"):
        if module.stem in INLINED:
            declare_inline(module)
    # Fused multiply-adds would round differently from the interpreter, and so play other games.
    flags = ["-g0", "-ffp-contract=off", *(CHECKED_FLAGS if CHECKED else ["-O2"])]
    flags += ["-fno-plt"] if sys.platform == "linux" else []  # one jump fewer for each call into Python
    if sysconfig.get_platform() == "linux-x86_64" and "gcc" in os.environ.get("CC", sysconfig.get_config_var("CC")):
        flags.append("-mstringop-strategy=libcall")  # GCC's own `rep movs` takes a third of a state's copy
    sources = [path.with_suffix("") for path in sorted(SOURCE.rglob("*.pxd")) if path.stem not in TWINS]
    modules = {path: Extension(".".join(path.parts[1:]), [f"{path}.py"], extra_compile_args=flags) for path in sources}
    return [
        *translated([module for path, module in modules.items() if path.name not in RECYCLED]),
        *translated([module for path, module in modules.items() if path.name in RECYCLED], freelist=8, no_gc=True),
    ]


def translated(modules: list[Extension], **directives: object) -> list[Extension]:
    get_directive_defaults().update(freelist=0, no_gc=False)  # only what has a default can be set for a module
    return cythonize(
        modules,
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
            **directives,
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
