"""Compiles native/ into a shared library, and its header into cffi's declarations.

Usage: build_native.py [LIBRARY [COMPILER_FLAG...]]
"""

import os
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

from cffi import FFI

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "dictate" / "native"
FLAGS = "-std=c11 -O3 -ffp-contract=fast -fno-math-errno -fno-semantic-interposition -Wall -Wextra"


def compile_library(library: Path, extra_flags: list[str]) -> None:
    sources = sorted((ROOT / "native").glob("*.c"))
    compiler = shlex.split(os.environ.get("CC", "cc"))
    # A running program has the old library mapped, so it is replaced and not written over.
    fresh = library.with_name(f"{library.name}.{os.getpid()}")
    flags = [*FLAGS.split(), *extra_flags, "-fPIC", "-shared"]
    if library.suffix == ".dll":
        flags.append("-static-libgcc")  # Windows has no copy of GCC's runtime.
    subprocess.run([*compiler, *flags, *sources, "-o", fresh, "-lm"], check=True)
    fresh.replace(library)


def write_declarations() -> None:
    """Parsing the header now keeps a C parser out of the program's start."""
    header = (ROOT / "native" / "dictate.h").read_text()
    declarations = FFI()
    declarations.cdef(re.sub(r"^#.*", "", header, flags=re.MULTILINE))
    declarations.set_source("_ffi", None)
    with redirect_stdout(None):
        declarations.emit_python_code(str(PACKAGE / "_ffi.py"))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        compile_library(Path(sys.argv[1]), sys.argv[2:])
    else:
        suffix = "dll" if sys.platform == "win32" else "so"
        compile_library(PACKAGE / f"libdictate.{suffix}", [])
        write_declarations()
