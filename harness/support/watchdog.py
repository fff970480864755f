"""Ends what the harness started, however the harness itself ends.

This runs as a program of its own. Its standard input is a pipe that the harness holds open and
never writes to, so end of file means that the harness is gone, even by `kill -9`.
"""

import contextlib
import os
import signal
import sys


def kill_groups(table: int) -> None:
    """Each int in the table is a process group of ours, or 0."""
    slots = memoryview(os.pread(table, os.fstat(table).st_size, 0)).cast("i")
    for group in filter(None, slots):
        with contextlib.suppress(OSError):
            os.killpg(group, signal.SIGKILL)


def kill_strays(mark: bytes) -> bool:
    """A daemon leaves its group, but still has our mark in its environment."""
    found = False
    for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208 - pathlib starts slowly
        with contextlib.suppress(OSError), open(f"/proc/{pid}/environ", "rb") as file:  # noqa: PTH123
            if mark in file.read().split(b"\0"):
                os.kill(int(pid), signal.SIGKILL)
                found = True
    return found


if __name__ == "__main__":
    sys.stdin.read()
    kill_groups(int(sys.argv[1]))
    for _ in range(10):  # A stray may fork while we look.
        if not kill_strays(sys.argv[2].encode()):
            break
