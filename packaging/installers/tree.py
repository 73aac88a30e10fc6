"""The folder that every package of a system holds: the runtime, Dictate and its documents."""

import shutil
import zipfile
from pathlib import Path

from installers import notices
from installers.project import BUILD, ROOT, emptied, link_tree, wheel
from installers.runtime import System, compile_modules, runtime


def assemble(system: System) -> Path:
    tree = emptied(BUILD / system.name / "dictate")
    link_tree(runtime(system), tree)
    package = tree / system.site / "dictate"
    with zipfile.ZipFile(wheel()) as archive:
        archive.extractall(package.parent)
    compile_modules(package, tree)

    licences = tree / notices.FOLDER
    notices.write_index(licences, package / "resources" / "en-us")
    for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE"):
        shutil.copy(ROOT / name, licences.parent)
    shutil.copytree(ROOT / "docs", licences.parent / "docs")
    return tree
