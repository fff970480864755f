"""Two of Linux's calls that `os` lacks in a Python built for old C libraries, such as conda's."""

import ctypes
import os

_LIBC = ctypes.CDLL(None, use_errno=True)
_MFD_CLOEXEC = 1
_PIDFD_OPEN = 434  # The same on every architecture.


def memory_file(name: str) -> int:
    return _descriptor(_LIBC.memfd_create(name.encode(), _MFD_CLOEXEC))


def process_file(pid: int) -> int:
    """It becomes readable when the process ends."""
    return _descriptor(_LIBC.syscall(_PIDFD_OPEN, pid, 0))


def _descriptor(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
