"""Starts a command on a machine, and waits for it with a deadline."""

import os
import subprocess
import time
from typing import BinaryIO, NamedTuple

from harness.support import linux, process
from harness.support.threads import SIGNAL_LATENCY_SECONDS

# As ssh exits when it has lost the machine, or a signal has ended the command there.
SSH_FAILED = 255


class Dropped(Exception):
    """The machine cannot be reached. It may be worth trying again."""


class Overran(Dropped):
    """A command has not ended by its deadline."""


class Done(NamedTuple):
    status: int | None  # None while it runs.
    out: bytes
    err: bytes


class Channel:
    """One command that has been started. Files in memory spare us from pumping its pipes."""

    def __init__(
        self, argv: list[str], data: bytes | None, shown: str, host: str, outlives_us: bool = False
    ) -> None:
        """`data` is its input, which `None` leaves open. `host` is empty for this machine."""
        self.host = host
        self.out = _in_memory(b"")
        self.err = _in_memory(b"")
        env = {**os.environ, "PATH": process.SEARCH_PATH}
        with _in_memory(data or b"") as given:
            stdin = subprocess.PIPE if data is None else given
            files = {"stdin": stdin, "stdout": self.out, "stderr": self.err}
            self.child = process.start(
                argv, env, shown, host, outlives_us, start_new_session=True, **files
            )

    def wait(self, timeout: float, until: bytes = b"") -> Done:
        """For its end, or for it to print `until`."""
        left = timeout
        last_look = time.monotonic()
        while not process.has_ended(self.child, 0.02 if until else SIGNAL_LATENCY_SECONDS):
            if until and until in _contents(self.out):
                break
            # A longer gap means that we were suspended, which is not the machine's fault.
            now = time.monotonic()
            left -= min(now - last_look, 1)
            last_look = now
            if left <= 0:
                raise Overran(f"it gave no answer within {timeout:g} s")
        if self.host and self.child.returncode == SSH_FAILED:
            raise Dropped("the connection was closed")
        return Done(self.child.returncode, _contents(self.out), _contents(self.err))

    def end_input(self) -> None:
        if self.child.stdin:
            self.child.stdin.close()

    def close(self) -> None:
        """A command that still runs is left to end by itself, or with its connection."""
        self.end_input()
        self.out.close()
        self.err.close()


class Link:
    """To this machine. `SshLink` leads to another."""

    name = "this machine"

    def start(self, command: str, data: bytes | None, shown: str = "") -> Channel:
        """`command` is for `sh`. If its input stays open, it may tidy up after we have died."""
        argv = ["/bin/sh", "-c", command]
        return Channel(argv, data, shown or command, host="", outlives_us=data is None)

    def close(self) -> None:
        pass


def _in_memory(data: bytes) -> BinaryIO:
    file = os.fdopen(linux.memory_file("harness-channel"), "w+b")
    file.write(data)
    file.seek(0)
    return file


def _contents(file: BinaryIO) -> bytes:
    """It leaves the file's position alone, since the command writes there."""
    return os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0)
