"""File locks, shared or exclusive. The kernel releases them when their holder dies."""

import contextlib
import fcntl
import itertools
import os
import time
from collections.abc import Iterator
from pathlib import Path

from harness.support.errors import HarnessError
from harness.support.progress import duration, note
from harness.support.threads import stop_if_cancelled


@contextlib.contextmanager
def locked(path: Path, busy: str, patience: float, shared: bool = False) -> Iterator[None]:
    """`busy` says who else would hold the lock."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        deadline = time.monotonic() + patience
        for attempt in itertools.count():
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
                break
            if time.monotonic() >= deadline:
                waited = f", and has been for {duration(patience)}" if patience else ""
                raise HarnessError(f"{busy}{waited}. Try again when it has finished.")
            if attempt == 0:
                note(f"Waiting: {busy}")
            stop_if_cancelled()
            time.sleep(0.1)
        yield
    finally:
        os.close(descriptor)
