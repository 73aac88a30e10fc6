"""A private Python with Dictate's dependencies, less whatever Dictate does not use."""

import hashlib
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from installers import notices
from installers.binaries import by_name, libraries_in, reached
from installers.project import BUILD, HERE, PROJECT, ROOT, emptied, remove, run, write

PYTHON = "3.11"
PREFIX = "/opt/dictate"
# Qt's X11 plugin needs these, which many desktops lack and the portable archive cannot install.
_XCB_HELPERS = ("xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm")
_XCB_HELPER = re.compile(r"libxcb-(cursor|icccm|image|keysyms|render-util|util)\.")
# Linux's graphics driver loads the first too, and may need newer ones. Windows has the last.
_LEFT_TO_THE_SYSTEM = re.compile(r"lib(gcc_s|stdc\+\+|z)\.so|api-ms-win-")
_QT_PLUGINS = re.compile(
    r"iconengines/.*|imageformats/(lib)?qsvg\..*|styles/.*|platformthemes/.*|xcbglintegrations/.*"
    r"|platforms/(lib)?q(offscreen|wayland|windows|xcb)\..*"
    r"|platforminputcontexts/lib(compose|ibus).*|wayland-decoration-client/.*"
    r"|wayland-shell-integration/libxdg.*"
    r"|wayland-graphics-integration-client/libqt-plugin-wayland-egl\.so"  # Title bars need it.
)


@dataclass(frozen=True)
class System:
    """Paths are within the runtime, which is laid out as conda-forge's Python is."""

    name: str
    conda_platform: str
    conda_packages: tuple[str, ...]
    wheel_platform: str
    python_files: tuple[str, ...]
    library: str
    extensions: str
    shared_from: str  # Where conda-forge has the libraries that the extensions need,
    shared_to: str  # and where they go.
    path_file: str

    @property
    def site(self) -> str:
        return f"{self.library}/site-packages"


LINUX = System(
    name="linux",
    conda_platform="linux-64",
    conda_packages=_XCB_HELPERS,
    wheel_platform="x86_64-manylinux_2_34",
    python_files=("bin/python",),
    library=f"lib/python{PYTHON}",
    extensions=f"lib/python{PYTHON}/lib-dynload",
    shared_from="lib",
    shared_to="lib",
    path_file="bin/python._pth",
)
WINDOWS = System(
    name="windows",
    conda_platform="win-64",
    conda_packages=(),
    wheel_platform="x86_64-pc-windows-msvc",
    # Windows 10 uses its own ucrtbase.dll, but NumPy crashes on Wine's.
    python_files=(
        *("python*.exe", "python3*.dll", "zlib.dll", "ucrtbase.dll"),
        *("vcruntime140.dll", "vcruntime140_1.dll", "msvcp140*.dll"),
    ),
    library="Lib",
    extensions="DLLs",
    shared_from="Library/bin",
    shared_to="DLLs",
    path_file=f"python{PYTHON.replace('.', '')}._pth",
)


def runtime(system: System) -> Path:
    """Kept in build/ until anything that it is made from changes."""
    folder, stamp = BUILD / f"{system.name}-runtime", BUILD / f"{system.name}-runtime.stamp"
    if stamp.exists() and stamp.read_text() == _fingerprint():
        return folder
    stamp.unlink(missing_ok=True)
    conda = _conda_environment(system)
    taken = _copy_python(system, conda, emptied(folder))
    _install_dependencies(system, folder / system.site)
    notices.collect_from_wheels(folder / system.site, folder / notices.FOLDER)
    _prune(system, folder)
    _prune_qt(folder / system.site / "PySide6")
    taken |= _copy_shared_libraries(system, conda, folder)
    notices.collect_from_conda(conda, taken, folder / notices.FOLDER)
    _isolate(system, folder)
    compile_modules(folder / system.library, folder)
    stamp.write_text(_fingerprint())
    return folder


def compile_modules(folder: Path, top: Path) -> None:
    """By hash, since an installer may not keep a file's time. The code is the same for Windows."""
    python = BUILD / "linux-runtime" / "bin" / "python"
    if top != python.parent.parent:
        runtime(LINUX)
    options = ("-qf", "--invalidation-mode=checked-hash", "-s", top, "-p", PREFIX)
    run(python, "-IB", "-Wignore", "-m", "compileall", *options, folder)


def _qt_modules() -> list[str]:
    source = "".join(path.read_text("utf-8") for path in (ROOT / "dictate").rglob("*.py"))
    return sorted(set(re.findall(r"\bPySide6\.(Qt\w+)", source)))


def _fingerprint() -> str:
    files = ("binaries.py", "notices.py", "runtime.py", "unused.txt", "versions.txt")
    sources = [PROJECT["dependencies"], _qt_modules(), *((HERE / f).read_bytes() for f in files)]
    return hashlib.sha256(repr(sources).encode()).hexdigest()


def _conda_environment(system: System) -> Path:
    folder = BUILD / f"{system.name}-conda"
    shutil.rmtree(folder, ignore_errors=True)
    run(
        *("micromamba", "create", "--quiet", "--yes", "--no-pyc", "--prefix", folder),
        *("--relocate-prefix", PREFIX, "--platform", system.conda_platform),
        *("--override-channels", "--channel", "conda-forge"),
        *(f"python={PYTHON}", *system.conda_packages),
    )
    return folder


def _copy_python(system: System, conda: Path, folder: Path) -> set[Path]:
    """Returns the files at the top that it took."""
    without = shutil.ignore_patterns("site-packages", "__pycache__")
    for name in (system.library, system.extensions):
        shutil.copytree(conda / name, folder / name, ignore=without, dirs_exist_ok=True)
    files = {path for pattern in system.python_files for path in conda.glob(pattern)}
    for file in files:
        copy = folder / file.relative_to(conda)
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(file, copy)
    if system is LINUX:
        run("strip", folder / "bin" / "python", *libraries_in(folder / system.extensions))
    return files


def _install_dependencies(system: System, site: Path) -> None:
    run(
        *("uv", "pip", "install", "--quiet", "--target", site, "--link-mode", "copy"),
        *("--python-platform", system.wheel_platform, "--python-version", PYTHON),
        *("--only-binary", ":all:", "--requirements", ROOT / "pyproject.toml"),
        *("--constraints", "versions.txt"),
        cwd=HERE,
    )


def _prune(system: System, folder: Path) -> None:
    places = {"library": system.library, "extensions": system.extensions, "site": system.site}
    for line in (HERE / "unused.txt").read_text().splitlines():
        place, *patterns = line.partition("#")[0].split() or [""]
        for pattern in patterns:
            for path in list((folder / places[place]).glob(pattern)):
                remove(path)


def _prune_qt(pyside: Path) -> None:
    """Keeps the modules that Dictate imports, the plugins of a desktop, and what those link to."""
    plugins = next(pyside.glob("**/plugins"))
    libraries = libraries_in(pyside)
    modules = {"QtCore", "QtGui", *_qt_modules()}
    roots = [path for path in libraries if path.name.partition(".")[0] in modules]
    roots += [p for p in libraries_in(plugins) if _QT_PLUGINS.fullmatch(_within(plugins, p))]
    kept = {*roots, *reached(roots, by_name(libraries)), *pyside.glob("*.py")}
    kept |= set(pyside.glob("support/**/*.py"))
    for path in sorted(pyside.rglob("*"), reverse=True):  # A folder comes after what it holds.
        if not any(path.iterdir()) if path.is_dir() else path not in kept:
            remove(path)


def _within(folder: Path, path: Path) -> str:
    return path.relative_to(folder).as_posix()


def _copy_shared_libraries(system: System, conda: Path, folder: Path) -> set[Path]:
    """Returns those that it took."""
    candidates = [p for p in (conda / system.shared_from).iterdir() if p.is_file()]
    present = by_name(libraries_in(folder))
    offered = {
        name: path
        for name, path in by_name(candidates).items()
        if name not in present and not _LEFT_TO_THE_SYSTEM.match(name)
    }
    helpers = {name: path for name, path in offered.items() if _XCB_HELPER.match(name)}
    pyside = folder / system.site / "PySide6"
    taken: set[Path] = set()
    for needed, target in [
        (reached(libraries_in(folder / system.extensions), offered), folder / system.shared_to),
        (reached(libraries_in(pyside), helpers), pyside / "Qt" / "lib"),
    ]:
        copies = [shutil.copy(library, target) for library in needed]
        if system is LINUX:
            run("strip", *copies)
        taken |= needed
    return taken


def _isolate(system: System, folder: Path) -> None:
    """With a ._pth file, Python and every child of it look for modules there and nowhere else:
    not in PYTHONPATH, the user's site-packages or the working directory."""
    up = "../" * system.path_file.count("/")
    lines = (f"{up}{place}\n" for place in (system.library, system.extensions, system.site))
    write(folder / system.path_file, "".join(lines))
