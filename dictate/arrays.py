"""Array types, and folders of arrays that load by memory-mapping."""

import io
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Array = NDArray[Any]


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", np.ascontiguousarray(array))


def map_arrays(folder: Path) -> dict[str, Array]:
    """Read-only views; a page is read from disk when it is first touched."""
    return {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in folder.glob("*.npy")}


def pack_arrays(arrays: Mapping[str, Any]) -> bytes:
    """As an .npz file."""
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def unpack_arrays(packed: bytes) -> dict[str, Array]:
    """Raises ValueError if they are damaged. They can neither run code nor outgrow `packed`."""
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            members = archive.infolist()
            is_stored = all(member.compress_type == zipfile.ZIP_STORED for member in members)
            if not is_stored or sum(member.file_size for member in members) > len(packed):
                raise ValueError("ours are not compressed")
            return {m.filename.removesuffix(".npy"): _unpacked(archive, m) for m in members}
    except MemoryError:
        raise
    except Exception as error:  # NumPy parses its headers as Python, which may raise anything.
        raise ValueError("the arrays are damaged") from error


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Array:
    with archive.open(member) as file:
        if np.lib.format.read_magic(file) != (1, 0):
            raise ValueError("not as we write it")
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        size_bytes = math.prod(shape) * max(dtype.itemsize, 1)
        if dtype.kind not in "biufSU" or size_bytes > member.file_size:
            raise ValueError("not as we write it")
        file.seek(0)
        array = np.lib.format.read_array(file, allow_pickle=False)
    if dtype.kind == "U":  # NumPy takes any number for a character, and fails when it is used.
        array.tobytes().decode("utf-32-be" if dtype.str[0] == ">" else "utf-32-le")
    return array


def bounded(
    arrays: Mapping[str, Array], name: str, shape: tuple[int, ...], low: float, high: float
) -> Floats:
    """One of some arrays that may come from anywhere. Raises ValueError unless it is as stated."""
    array = arrays.get(name)
    if array is None or array.shape != shape or array.dtype.kind != "f":
        raise ValueError(f"{name} is missing or has the wrong shape")
    if not ((low <= array) & (array <= high)).all():
        raise ValueError(f"{name} is out of range")
    return np.array(array, np.float32, order="C")


def starts_from_counts(counts: Array) -> Ints:
    """Offsets of consecutive runs with these lengths, followed by their total."""
    return np.concatenate(([0], np.cumsum(counts))).astype(np.int32)


def concatenated_ranges(starts: Array, counts: Array) -> Array:
    """The indices `starts[i] .. starts[i] + counts[i]` for every i, end to end."""
    offsets = starts_from_counts(counts)
    return np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1])
