"""Give freed memory back to the system."""

import ctypes
import sys

_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def trim() -> None:
    """glibc keeps the holes between long-lived blocks, and over a day they add tens of MB."""
    if _malloc_trim:
        _malloc_trim(0)
