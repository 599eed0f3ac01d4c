"""Compile every module that has a .pxd beside it. Without a compiler the same modules run interpreted.

DICECOURT_BUILD picks the build: `interpreted` skips the compiler, `compiled` fails without one, and
`checked` stops at any index past the end of an array.
"""

import ast
import functools
import gc
import itertools
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

BUILD = os.environ.get("DICECOURT_BUILD", "")
CHECKED = BUILD == "checked"
COMPILER = os.environ.get("CC", sysconfig.get_config_var("CC"))
SOURCE = Path("src")
GENERATED = Path("build", "checked" if CHECKED else "fast")
# This .pxd is all inline code, which compiled modules use in place of the .py, so it needs no extension.
NATIVE = SOURCE / "dicecourt/support/native.pxd"
# Cython generates this extension. It holds the support code that every other one would otherwise have a copy of.
SHARED = "dicecourt.support._cython"
CIMPORT = re.compile(r"^from (dicecourt\S*) cimport (.+)", re.MULTILINE)
C_TYPES = {"int": "int", "bool": "bint", "Bits": "uint64_t"}

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "auto_pickle": False,
    "binding": False,  # plain C functions are quicker to call, and to compile
    "boundscheck": CHECKED,
    "nonecheck": CHECKED,
    "cdivision": True,
    "emit_code_comments": False,
}


def compiler_flags(module: str) -> list[str]:
    # Fused multiply-adds would round differently from the interpreter, and so play other games.
    flags = ["-g0", "-w", "-ffp-contract=off"]
    if CHECKED:
        return [*flags, "-O0", "-fsanitize=bounds,shift,integer-divide-by-zero", "-fsanitize-undefined-trap-on-error"]
    if sys.platform != "linux" or "gcc" not in COMPILER:
        return [*flags, "-O2"]
    # -O2 takes half as long again to compile. It pays in the games' inner loops, but not in code that calls Python.
    has_inner_loops = re.search(r"games\.\w+\.(?!view)|\.(scanner|random_source|match|engine.state|network)$", module)
    flags += ["-O2"] if has_inner_loops else ["-O1", "-finline-functions", "-fstrict-aliasing"]
    return [*flags, *tuning_flags()]


@functools.cache
def tuning_flags() -> list[str]:
    """Return the flags that make GCC or its code quicker, without any that this version of it refuses."""
    # Two of Cython's short cuts make more code and gain nothing here. The second even slows the copying of a state.
    flags = ["-DCYTHON_UNPACK_METHODS=0", "-DCYTHON_VECTORCALL_TPNEW=0"]
    # These save a fifth of the compiler's time. A module's set-up runs once, and the passes find little in Cython's C.
    flags.append('-DCYTHON_SMALL_CODE=__attribute__((cold, optimize("O0")))')
    flags += ["-fno-schedule-insns2", "-fno-tree-pta", "-fno-ipa-icf", "-fno-ipa-modref", "-fno-rerun-cse-after-loop"]
    # With -w alone, GCC still looks for all that Python's own flags would warn of.
    flags += ["-Wno-all", "-Wno-sign-compare", "-ftrack-macro-expansion=0"]
    flags.append("-fno-plt")  # one jump fewer for each call into Python
    if sysconfig.get_platform() == "linux-x86_64":
        flags.append("-mstringop-strategy=libcall")  # GCC's own `rep movs` takes a third of a state's copy
    if compiler_takes(flags):
        return flags
    return [flag for flag in flags if compiler_takes([flag])]


def compiler_takes(flags: list[str]) -> bool:
    command = [*shlex.split(COMPILER), *flags, "-fsyntax-only", "-x", "c", os.devnull]
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:  # there is no compiler, which the build will find out and report
        return False


def declare_cimports(pxd: str, declared: set[Path]) -> None:
    """Write a .pxd for each module that this one cimports, and that has none of its own."""
    for package, names in re.findall(CIMPORT, pxd):
        for name in [package, *[f"{package}.{each.split()[0]}" for each in names.split(",") if each.strip()]]:
            module = SOURCE / f"{name.replace('.', '/')}.py"
            if module.exists() and not module.with_suffix(".pxd").exists() and module not in declared:
                declared.add(module)
                text = inline_declarations(module)
                target = GENERATED / module.relative_to(SOURCE).with_suffix(".pxd")
                target.parent.mkdir(parents=True, exist_ok=True)
                if not target.exists() or target.read_text() != text:  # a newer file would cause a rebuild
                    target.write_text(text)
                declare_cimports(text, declared)


def inline_declarations(module: Path) -> str:
    """Return a .pxd in which a module's numbers are C constants and its functions are inline, so each is written only
    once.

    Cython drops the inline code of one of two modules with the same last name, so no compiled module may cimport two
    such modules.
    """
    body = ast.parse(module.read_text()).body
    values: dict[str, object] = {}
    exec(compile(ast.Module([node for node in body if isinstance(node, ast.Assign)], []), module, "exec"), values)
    numbers = [f"    {name} = {value}" for name, value in values.items() if type(value) is int]
    lines = ["from libc.stdint cimport uint64_t"]
    if numbers:
        lines += ["cdef enum:", *numbers]
    for node in body:
        if isinstance(node, ast.ImportFrom) and not node.names[0].name[0].isupper():
            lines.insert(0, ast.unparse(node).replace(" import ", " cimport "))
        elif isinstance(node, ast.FunctionDef):
            lines += inline_function(node, module)
    return "\n".join([*lines, ""])


def inline_function(function: ast.FunctionDef, module: Path) -> list[str]:
    """Return a function's inline code.

    Only one `return` is allowed, because a local variable would have no C type, and an exception would be lost.
    """
    statements = function.body[1:] if ast.get_docstring(function) else function.body
    if function.decorator_list or [type(statement) for statement in statements] != [ast.Return]:
        sys.exit(f"{module}:{function.lineno}: {function.name} is inlined, so it must be one `return`, undecorated")
    arguments = ", ".join(f"{C_TYPES[ast.unparse(each.annotation)]} {each.arg}" for each in function.args.args)
    signature = f"cdef inline {C_TYPES[ast.unparse(function.returns)]} {function.name}({arguments}) noexcept:"
    return [signature, f"    {ast.unparse(statements[0])}"]


def drop_stale_code(pxds: str) -> None:
    """Delete stale C files.

    Cython does not see that `from package cimport module` is a dependency, and would keep that module's old code.
    """
    lines = re.findall(CIMPORT, pxds)
    used = [
        SOURCE / package.replace(".", "/") / f"{name}.pxd"
        for package, names in lines
        for name in re.findall(r"\w+", names)
    ]
    newest = max(path.stat().st_mtime for path in [*used, *GENERATED.rglob("*.pxd")] if path.exists())
    for generated in GENERATED.rglob("*.c"):
        if generated.stat().st_mtime < newest:
            generated.unlink()


def extensions() -> list[Extension]:
    if BUILD == "interpreted":
        return []
    pxds = [path for path in sorted(SOURCE.rglob("*.pxd")) if path != NATIVE]
    declarations = "\n".join(path.read_text() for path in pxds)
    declare_cimports(declarations, set())
    drop_stale_code(declarations)
    sources = {".".join(path.with_suffix("").parts[1:]): [str(path.with_suffix(".py"))] for path in pxds}
    modules = [
        Extension(name, files, extra_compile_args=compiler_flags(name), depends=["setup.py"])
        for name, files in {SHARED: [], **sources}.items()
    ]
    gc.set_threshold(200_000)  # Cython otherwise spends a quarter of its time looking for garbage
    return cythonize(
        modules,
        build_dir=str(GENERATED / "c"),
        include_path=[str(SOURCE), str(GENERATED)],
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED,
        shared_utility_features_disabled=["MemoryView"],
    )


class AllOrNothing(build_ext):
    """Compiled modules call each other in C, so they cannot be mixed with interpreted ones."""

    def build_extensions(self) -> None:
        self.parallel = os.cpu_count()
        self.numbers = itertools.count(1)
        try:
            super().build_extensions()
        except (CCompilerError, ExecError, PlatformError) as error:
            if BUILD:
                raise
            for module in self.extensions:
                Path(self.get_ext_fullpath(module.name)).unlink(missing_ok=True)
            self.extensions = []
            self.warn(f"dicecourt will run interpreted, since it could not be compiled: {error}")

    def build_extension(self, extension: Extension) -> None:
        if self.verbose:
            print(f"[{next(self.numbers)}/{len(self.extensions)}] Compiling {extension.name}\n", end="", flush=True)
        super().build_extension(extension)


if __name__ == "__main__":  # Cython's helper processes may import this file
    if BUILD not in ("", "interpreted", "compiled", "checked"):
        sys.exit(f"DICECOURT_BUILD is interpreted, compiled or checked, not {BUILD!r}")
    setup(
        ext_modules=extensions(),
        cmdclass={"build_ext": AllOrNothing},
        options={"build": {"build_base": f"build/{BUILD or 'default'}-tree"}},
    )
