"""Giving freed memory back to the system."""

import ctypes
import sys


def release_memory() -> None:
    """GNU's allocator keeps what large arrays leave between smaller ones, often a third of the process."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
