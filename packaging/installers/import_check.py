"""Run by a bundled Python: makes every import that Dictate could, to show up too much pruning."""

import ast
import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

# The extras, Windows' own modules, and one that fails where PortAudio is absent.
NOT_TRIED = {"av", "pocketsphinx", "torch", "msvcrt", "winreg", "sounddevice", "dictate"}


def imported_by(source: Path) -> set[str]:
    nodes = list(ast.walk(ast.parse(source.read_bytes())))
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return names | {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}


if __name__ == "__main__":
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    package = Path(find_spec("dictate").origin).parent  # type: ignore[arg-type, union-attr]
    for name in sorted(set().union(*map(imported_by, package.rglob("*.py")))):
        if name.partition(".")[0] not in NOT_TRIED:
            import_module(name)
    import_module("dictate.native")
