"""The .deb, the .rpm and the portable archive, which all hold one tree."""

import gzip
import subprocess
from functools import cache
from pathlib import Path

from dictate.cli.arguments import build_parser
from installers import manual
from installers.project import (
    BUILD,
    DIST,
    HERE,
    ICON,
    VERSION,
    emptied,
    kilobytes,
    link_tree,
    run,
    template,
    write,
)
from installers.runtime import LINUX, PREFIX
from installers.system_libraries import DEBIAN_PACKAGES, PORTAUDIO, Requirements
from installers.tree import assemble

_ZSTD_LEVEL = 9


def write_desktop_files(share: Path) -> None:
    write(share / "applications" / "dictate.desktop", template("dictate.desktop"))
    write(share / "icons" / "hicolor" / "scalable" / "apps" / ICON.name, ICON.read_bytes())
    write(share / "metainfo" / "org.dictate.Dictate.metainfo.xml", template("metainfo.xml"))
    page = manual.man_page(build_parser()).encode()
    write(share / "man" / "man1" / "dictate.1.gz", gzip.compress(page, mtime=0))
    for shell, name in manual.COMPLETIONS.items():
        write(share / name, manual.completion(build_parser(), shell))


@cache
def _tree() -> Path:
    tree = assemble(LINUX)
    write(tree / "bin" / "dictate", template("launcher"))
    write_desktop_files(tree / "share")
    run("chmod", "-R", "u=rwX,go=rX", tree)
    run(tree / "bin" / "python", "-IB", HERE / "import_check.py")
    return tree


@cache
def _requirements() -> Requirements:
    return Requirements.of(_tree())


def _system_root(name: str) -> Path:
    """The tree as a package manager lays it out."""
    root = emptied(BUILD / name / "root")
    for folder in ("bin", "lib"):
        link_tree(_tree() / folder, root / PREFIX.lstrip("/") / folder)
    link_tree(_tree() / "share", root / "usr" / "share")
    write(root / "usr" / "bin" / "dictate", f'#!/bin/sh\nexec {PREFIX}/bin/dictate "$@"\n')
    return root


def deb() -> Path:
    root, package = _system_root("deb"), DIST / f"dictate_{VERSION}_amd64.deb"
    zsh, documents = root / "usr" / "share" / "zsh", root / "usr" / "share" / "doc" / "dictate"
    (zsh / "site-functions").rename(zsh / "vendor-completions")  # Debian's zsh looks there.
    (documents / "copyright").symlink_to("NOTICES.md")
    control = template(
        "control",
        KILOBYTES=kilobytes(root),
        DEPENDS=_requirements().for_deb(),
        RECOMMENDS=DEBIAN_PACKAGES[PORTAUDIO],
    )
    write(root / "DEBIAN" / "control", control)
    options = ("--root-owner-group", "-Zzstd", f"-z{_ZSTD_LEVEL}")
    run("dpkg-deb", *options, "--build", root, package, stdout=subprocess.DEVNULL)
    return package


def rpm() -> Path:
    root, package = _system_root("rpm"), DIST / f"dictate-{VERSION}-1.x86_64.rpm"
    spec = template(
        "dictate.spec",
        REQUIRES=_requirements().for_rpm(),
        RECOMMENDS=f"{PORTAUDIO}()(64bit)",
        PREFIX=PREFIX,
        ZSTD_LEVEL=_ZSTD_LEVEL,
    )
    macros = {"_topdir": root.parent, "_rpmdir": DIST, "_rpmfilename": package.name, "tree": root}
    definitions = (f"--define={name} {value}" for name, value in macros.items())
    run("rpmbuild", "--quiet", "-bb", *definitions, write(root.parent / "dictate.spec", spec))
    return package


def portable() -> Path:
    """Its folder has no version in its name, so that links to it outlast an upgrade."""
    folder = emptied(BUILD / "portable") / "dictate"
    link_tree(_tree(), folder)
    needed = _requirements()
    script = template("add-to-menu", GLIBC=needed.glibc, LIBRARIES=" ".join(needed.libraries))
    write(folder / "add-to-menu", script)
    archive = DIST / f"dictate-{VERSION}-linux-x86_64.tar.zst"
    run(
        *("tar", "--create", "--sort=name", "--owner=0", "--group=0", "--numeric-owner"),
        *(f"--use-compress-program=zstd -{_ZSTD_LEVEL}", "--file", archive),
        *("--directory", folder.parent, folder.name),
    )
    return archive
