"""Array types, and folders of arrays that load by memory-mapping."""

import io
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
    """Raises ValueError if they are damaged. Nothing in them can run code."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(packed), allow_pickle=False) as file:
            return dict(file)
    except (zipfile.BadZipFile, EOFError, NotImplementedError, RuntimeError) as error:
        raise ValueError("the arrays are damaged") from error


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
