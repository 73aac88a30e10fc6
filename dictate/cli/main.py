"""Run a command, and turn the way it ends into an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from dictate.cli.arguments import build_parser
from dictate.cli.terminal import complain
from dictate.errors import OUT_OF_MEMORY, DictateError

# As a shell reports a death by SIGINT and by SIGPIPE.
_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    # OpenBLAS reads this as NumPy loads. Its threads would only spin beside ours.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Started from Windows' menu, the program has no console.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    arguments = build_parser().parse_args(argv)
    try:
        status = import_module(f"dictate.cli.{arguments.command or 'window'}").run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_unwritten_output()
        return _BROKEN_PIPE
    except DictateError as error:
        complain(str(error))
        return 1
    except MemoryError:
        complain(OUT_OF_MEMORY)
        return 1
    except OSError as error:
        reason = error.strerror or str(error)
        complain(f"{error.filename}: {reason}" if error.filename else reason)
        _drop_unwritten_output()
        return 1
    return status


def _drop_unwritten_output() -> None:
    """Python would otherwise try again as it exits, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
