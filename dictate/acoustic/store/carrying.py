"""Carry the installed model to another computer, as a model pack (a zip file) or as a folder.

Whoever made the copy is not trusted. Our own names say where its files go. Its graphs and indexes,
which tell onnxruntime and the C kernels what to run and what to read, must be exactly those that
converting writes. That leaves the weights, whose last bits depend on the CPU that converted them:
they are only numbers, and their size is fixed.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from dictate.acoustic.parakeet import pack
from dictate.acoustic.parakeet.dimensions import STAGES, stage_name
from dictate.acoustic.store.source import REPOSITORY
from dictate.archives import open_zip
from dictate.errors import DictateError

_GRAPHS = ("subsampling", *map(stage_name, STAGES), "projector", "predictor", "joint")
STRUCTURE = (*(f"{graph}.onnx" for graph in _GRAPHS), "tokens.json", "weights.json")
# As `structure_digest` gives it. Both change whenever conversion writes something else.
STRUCTURE_SHA256 = "4b98c362271be067f2de1176002aa8c6ff66aa85370a75280fbbf3044d7fa3df"
WEIGHTS_BYTES = 665_680_512
_WEIGHTS = "weights.bin"
_LARGEST_OTHER_FILE = 1_000_000
_CHUNK_BYTES = 1 << 22
_REMEDY = "make it again with `dictate models pack`, in this version of Dictate"
_NOTICE = f"""Dictate's accurate model. Install it with: dictate models install FILE

It is NVIDIA's model at https://huggingface.co/{REPOSITORY}, converted to 8-bit weights
and cut to Latin script. Licence: CC BY 4.0, https://creativecommons.org/licenses/by/4.0/
"""

OnBytes = Callable[[int], None]  # Is told how many are done, and may raise to stop.
_Opener = Callable[[str], IO[bytes]]


def structure_digest(folder: Path) -> str:
    digests = (hashlib.sha256((folder / name).read_bytes()).digest() for name in STRUCTURE)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def write_pack(installed: Path, file: Path, on_bytes: OnBytes) -> None:
    """It is not compressed, which would save little and take a minute."""
    if structure_digest(installed) != STRUCTURE_SHA256:
        raise DictateError(
            f"The model in {installed} was converted by another version of Dictate: "
            "run `dictate models remove`, and try again."
        )
    done = 0
    with ZipFile(file, "w") as archive:
        archive.writestr(ZipInfo("README.txt"), _NOTICE)
        for name in _largest_sizes():
            with (installed / name).open("rb") as source, archive.open(ZipInfo(name), "w") as copy:
                while chunk := source.read(_CHUNK_BYTES):
                    done += copy.write(chunk)
                    on_bytes(done)


def copy_in(source: Path, new: Path, on_bytes: OnBytes) -> None:
    """Fill the empty folder `new` from a pack, or from a folder that was installed or unzipped."""

    def refusal(problem: str) -> DictateError:
        return DictateError(f"{source} {problem}: copy it again, or {_REMEDY}.")

    done = 0
    try:
        with _opener(source) as open_file:
            for name, largest in _largest_sizes().items():
                with open_file(name) as original, (new / name).open("xb") as copy:
                    while chunk := original.read(_CHUNK_BYTES):
                        if copy.tell() + len(chunk) > largest:
                            raise refusal(f"is not Dictate's model ({name} is too large)")
                        done += copy.write(chunk)
                        on_bytes(done)
    except KeyError as error:
        raise refusal(f"is not a whole model pack (it has no {error.args[0]})") from error
    except BadZipFile as error:
        raise refusal("is not a model pack, or is cut short or damaged") from error
    if structure_digest(new) != STRUCTURE_SHA256:
        raise refusal("is damaged, altered or from another version of Dictate")
    if (new / _WEIGHTS).stat().st_size != WEIGHTS_BYTES:
        raise refusal("is cut short")
    try:
        if {file.name for file in pack.verify(new)} != set(_largest_sizes()):
            raise pack.DamagedPack
    except pack.DamagedPack as error:
        raise refusal("is damaged") from error


def _largest_sizes() -> Mapping[str, int]:
    small = dict.fromkeys((pack.CONTENTS_FILE, *STRUCTURE), _LARGEST_OTHER_FILE)
    return small | {_WEIGHTS: WEIGHTS_BYTES}


@contextmanager
def _opener(source: Path) -> Iterator[_Opener]:
    """Opening a file that is not there raises KeyError."""
    if source.is_dir():
        files = {file.name: file for file in source.iterdir() if file.is_file()}
        yield lambda name: files[name].open("rb")
        return
    with open_zip(source) as archive:
        # Zipping an installed folder puts its name before theirs.
        members = {PureWindowsPath(member.filename).name: member for member in archive.infolist()}
        yield lambda name: archive.open(members[name])
