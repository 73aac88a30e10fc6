"""The Windows installer, built on Linux: a plain Python and a DLL from MinGW, packed by NSIS."""

import io
import os
import re
import sys
import zipfile
from importlib.resources import files
from pathlib import Path

from installers.binaries import by_name, libraries_in, needs
from installers.project import DIST, ICON, ROOT, VERSION, Refusal, kilobytes, run, template, write
from installers.runtime import WINDOWS
from installers.tree import assemble

COMPILER = "x86_64-w64-mingw32-gcc"
_IN_WINDOWS_10 = re.compile(
    r"(api-ms-win-.*|advapi32|authz|bcrypt|bcryptprimitives|comdlg32|crypt32|d3d(9|11|12)|dbghelp"
    r"|dwmapi|dwrite|dxgi|gdi32|icuuc|imm32|iphlpapi|kernel32|mpr|mscms|msvcrt|netapi32|ntdll|ole32"
    r"|oleaut32|setupapi|shell32|shlwapi|uiautomationcore|user32|userenv|uxtheme|version|winmm"
    r"|ws2_32|wtsapi32)\.dll"
)


def installer() -> Path:
    tree, package = assemble(WINDOWS), DIST / f"dictate-{VERSION}-windows-x86_64.exe"
    native = tree / WINDOWS.site / "dictate" / "native"
    (native / "libdictate.so").unlink()
    build = (sys.executable, ROOT / "packaging" / "build_native.py")
    run(*build, native / "libdictate.dll", "-s", env=os.environ | {"CC": COMPILER})
    write(tree / "bin" / "dictate.exe", _console_launcher(tree))
    _draw_icon(tree / "dictate.ico", 128, 128, "transparent")
    _draw_icon(tree.parent / "welcome.bmp", 328, 628, "#2f66d0")  # The icon's own blue.
    _check_libraries(tree)

    script = template(
        "dictate.nsi",
        PACKAGE=package,
        TREE=tree.name,
        KILOBYTES=kilobytes(tree),
        PYTHON_DLL=Path(WINDOWS.path_file).with_suffix(".dll"),
    )
    run("makensis", "-V2", "-WX", write(tree.parent / "dictate.nsi", script))
    return package


def _check_libraries(tree: Path) -> None:
    """Qt does not start under Wine, so nothing else would show that one of its own is missing."""
    bundled = libraries_in(tree)
    needed = set().union(*map(needs, bundled)) - set(by_name(bundled))
    if missing := sorted(name for name in needed if not _IN_WINDOWS_10.fullmatch(name)):
        raise Refusal(f"Nothing provides {', '.join(missing)}; bundle it or list it in windows.py.")


def _console_launcher(tree: Path) -> bytes:
    """The kind that pip makes: distlib's stub, the interpreter's path, and a zipped script."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.write(tree / WINDOWS.site / "dictate" / "__main__.py", "__main__.py")
    stub = (files("distlib") / "t64.exe").read_bytes()
    return stub + b"#!<launcher_dir>\\..\\python.exe -I\r\n" + script.getvalue()


def _draw_icon(file: Path, width: int, height: int, background: str) -> None:
    from PySide6.QtCore import QRectF
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(width, height, QImage.Format.Format_ARGB32)
    image.fill(background)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter, QRectF(0, (height - width) / 2, width, width))
    if not image.save(str(file)):
        raise Refusal(f"Qt could not write {file}.")
