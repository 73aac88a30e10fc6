"""The checkout, what pyproject.toml says of it, and its wheel."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import tomllib

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
ICON = ROOT / "resources" / "icons" / "dictate.svg"

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION: str = PROJECT["version"]
_EVERYWHERE = {
    "VERSION": VERSION,
    "SUMMARY": PROJECT["description"],
    "AUTHORS": PROJECT["authors"][0]["name"],
    "DESCRIPTION": "Dictate turns speech into text, in its own window or any other application. "
    "Add or correct a word once, and it is heard from the next phrase on. "
    "Nothing that you say leaves the computer.",
}


class Refusal(Exception):
    """The package would be wrong. The message says what to do."""


def run(*command: str | Path, **options: Any) -> None:
    subprocess.run(command, check=True, **options)


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def link_tree(source: Path, target: Path) -> None:
    """The files are shared, so replace one rather than write to it."""
    shutil.copytree(source, target, symlinks=True, copy_function=os.link, dirs_exist_ok=True)


def write(path: Path, content: str | bytes) -> Path:
    data = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    path.chmod(0o755 if data.startswith(b"#!") else 0o644)
    return path


def template(name: str, **values: object) -> str:
    """A file of templates/, with each @NAME@ filled in."""
    text, known = (HERE / "templates" / name).read_text("utf-8"), _EVERYWHERE | values
    return re.sub(r"@([A-Z_]+)@", lambda match: str(known[match[1]]), text)


def kilobytes(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*")) // 1024


@cache
def wheel() -> Path:
    """Built from the sdist, which lands beside it and is thus known to be whole."""
    pattern = f"dictate-{VERSION}-*.whl"
    for stale in DIST.glob(pattern):
        stale.unlink()
    run("uv", "build", "--quiet", "--no-create-gitignore", "--out-dir", DIST, ROOT)
    return next(DIST.glob(pattern))
