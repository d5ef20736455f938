"""Lets a Dask worker reuse freed memory while it counts.

Dask starts workers with MALLOC_TRIM_THRESHOLD_ set, so glibc returns every large array to the
system when it is freed. Each batch would fault its pages in anew, at half again its own cost.
"""

import ctypes
import os
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# The parameters of mallopt(3), and the values that glibc starts from and adapts to.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_FIRST_MMAP_BYTES, _LARGEST_MMAP_BYTES = 128 << 10, 32 << 20

_lock = threading.Lock()
_users = 0


@contextmanager
def reusing_memory() -> Iterator[None]:
    """The worker's own setting comes back when the last of its threads leaves."""
    global _users
    setting = os.environ.get("MALLOC_TRIM_THRESHOLD_", "")
    if not setting.isdecimal() or platform.libc_ver()[0] != "glibc":
        yield
        return
    with _lock:
        _users += 1
        _set_thresholds(2 * _LARGEST_MMAP_BYTES, _LARGEST_MMAP_BYTES)
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _set_thresholds(int(setting), _FIRST_MMAP_BYTES)


def _set_thresholds(trim: int, mmap: int) -> None:
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_M_TRIM_THRESHOLD, trim)
    mallopt(_M_MMAP_THRESHOLD, mmap)
