"""The C library of native/. cffi releases the GIL for every call into it."""

import os
import sys
from pathlib import Path
from typing import Any

import numpy as np

from dictate.arrays import Array
from dictate.native._ffi import ffi as ffi

_FILE = Path(__file__).with_name("libdictate.dll" if sys.platform == "win32" else "libdictate.so")

# The variable lets the tests swap in a build with sanitizers.
lib: Any = ffi.dlopen(os.environ.get("DICTATE_NATIVE_LIBRARY") or str(_FILE))

_C_TYPES = {"float": np.float32, "double": np.float64}


def check(status: int) -> None:
    if status == lib.DT_NO_MEMORY:
        raise MemoryError
    if status != lib.DT_OK:
        raise ValueError("the native library refused an argument")


def pointer(c_type: str, array: Array) -> Any:
    """The array's memory as a C array. It keeps the array alive, but a struct that holds it
    does not."""
    if array.dtype != _C_TYPES.get(c_type, c_type.removesuffix("_t")):
        raise TypeError(f"expected an array of {c_type}, not {array.dtype}")
    return ffi.from_buffer(f"{c_type}[]", array)


def fill(struct: Any, source: object) -> None:
    """Set each field of a C struct from the attribute of that name. `source` must outlive it."""
    for name, field in ffi.typeof(struct).fields:
        value = getattr(source, name)
        if field.type.kind != "pointer":
            setattr(struct, name, value)
        elif field.type.item.kind == "struct":
            setattr(struct, name, ffi.from_buffer(f"{field.type.item.cname}[]", value))
        else:
            setattr(struct, name, pointer(field.type.item.cname, value))


def struct_of(c_type: str, source: object) -> Any:
    """A pointer to a new struct, filled from `source`, which must outlive it."""
    struct = ffi.new(f"{c_type} *")
    fill(struct[0], source)
    return struct
