"""Give freed memory back to the system."""

import ctypes
import sys


def trim() -> None:
    """glibc keeps the holes between long-lived blocks, and over a day they add tens of MB."""
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)
