"""What ELF and PE files ask of the loader."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pefile
from elftools.elf.elffile import ELFFile

_LIBRARY = re.compile(r"\.(dll|pyd|so(\.[\d.]+)?)$")


def libraries_in(*folders: Path) -> list[Path]:
    files = (path for folder in folders for path in folder.rglob("*"))
    return sorted(path for path in files if _LIBRARY.search(path.name) and path.is_file())


def by_name(libraries: Iterable[Path]) -> dict[str, Path]:
    """Keyed as `needs` names them."""
    return {path.name.lower() if path.suffix == ".dll" else path.name: path for path in libraries}


def needs(binary: Path) -> set[str]:
    if binary.suffix in (".dll", ".pyd", ".exe"):
        with pefile.PE(binary, fast_load=True) as image:
            imports = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]
            image.parse_data_directories([imports], import_dllnames_only=True)
            return {e.dll.decode().lower() for e in getattr(image, "DIRECTORY_ENTRY_IMPORT", ())}
    with binary.open("rb") as file:
        sections = ELFFile(file).iter_sections("SHT_DYNAMIC")
        return {tag.needed for section in sections for tag in section.iter_tags("DT_NEEDED")}


def reached(roots: Iterable[Path], offered: Mapping[str, Path]) -> set[Path]:
    """The offered libraries that loading the roots loads."""
    found: set[Path] = set()
    waiting = list(roots)
    while waiting:
        new = {offered[name] for name in needs(waiting.pop()) if name in offered} - found
        found |= new
        waiting += new
    return found


def newest_version(binaries: Iterable[Path], family: str) -> str:
    """Such as "2.34" for the family GLIBC: the least that can load them all."""
    names = {name for binary in binaries for name in _symbol_versions(binary)}
    versions = [match[1] for name in names if (match := re.fullmatch(rf"{family}_([\d.]+)", name))]
    return max(versions, key=lambda version: [*map(int, version.split("."))])


def _symbol_versions(binary: Path) -> Iterator[str]:
    with binary.open("rb") as file:
        for section in ELFFile(file).iter_sections("SHT_GNU_verneed"):
            for _, versions in section.iter_versions():
                yield from (version.name for version in versions)
