"""What a Linux tree needs of the system, read from its ELF files."""

from dataclasses import dataclass
from pathlib import Path

from installers.binaries import by_name, libraries_in, needs, newest_version
from installers.project import Refusal

LOADED_BY_NAME = {"libpulse.so.0", "libpulse-simple.so.0", "libxkbcommon.so.0"}
PORTAUDIO = "libportaudio.so.2"  # Serves only where there is no sound server.
_OPTIONAL = {"libqgtk3.so"}  # Qt does without this theme where GTK is absent.
_IN_GLIBC = {
    *("ld-linux-x86-64.so.2", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0"),
    *("libmvec.so.1", "librt.so.1", "libutil.so.1"),
}
_XCB = {"glx": 0, "randr": 0, "render": 0, "shape": 0, "shm": 0, "sync": 1, "xfixes": 0, "xkb": 1}
DEBIAN_PACKAGES = {
    **{f"libxcb-{part}.so.{major}": f"libxcb-{part}{major}" for part, major in _XCB.items()},
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libgcc_s.so.1": "libgcc-s1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libportaudio.so.2": "libportaudio2",
    "libpulse-simple.so.0": "libpulse0",
    "libpulse.so.0": "libpulse0",
    "libstdc++.so.6": "libstdc++6",
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libwayland-egl.so.1": "libwayland-egl1",
    "libxcb.so.1": "libxcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libz.so.1": "zlib1g",
    "libzstd.so.1": "libzstd1",
}


@dataclass(frozen=True)
class Requirements:
    glibc: str
    libraries: list[str]  # Sonames, apart from glibc's.

    @classmethod
    def of(cls, tree: Path) -> "Requirements":
        bundled = by_name(libraries_in(tree))
        binaries = [path for path in libraries_in(tree) if path.name not in _OPTIONAL]
        binaries += tree.glob("bin/python")
        needed = LOADED_BY_NAME.union(*map(needs, binaries)) - set(bundled) - _IN_GLIBC
        if unknown := needed - set(DEBIAN_PACKAGES):
            raise Refusal(
                f"Nothing provides {', '.join(sorted(unknown))}; add it to system_libraries.py."
            )
        return cls(newest_version(binaries, "GLIBC"), sorted(needed))

    def for_deb(self) -> str:
        packages = sorted({DEBIAN_PACKAGES[library] for library in self.libraries})
        return ", ".join([f"libc6 (>= {self.glibc})", *packages])

    def for_rpm(self) -> str:
        """By soname, since distributions name their packages differently."""
        sonames = (f"{library}()(64bit)" for library in self.libraries)
        return ", ".join([f"libc.so.6(GLIBC_{self.glibc})(64bit)", *sonames])
