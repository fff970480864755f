"""A way to start a command on a machine, and to wait for it with a deadline."""

import contextlib
import os
import select
import subprocess
import threading
import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

from harness.support import process
from harness.targets import Cancelled

PING_EVERY_SECONDS = 15
CHUNK_BYTES = 1 << 15


class Dropped(Exception):
    """The machine cannot be reached. It may be worth trying again."""


class Overran(Dropped):
    """A command has not ended by its deadline."""


class Channel(Protocol):
    """One command that has been started. No method waits, unless it is given seconds."""

    def send(self, data: bytes) -> int: ...

    def end_input(self) -> None: ...

    def receive(self, seconds: float) -> tuple[bytes, bytes]: ...

    def status(self) -> int | None:
        """None until it has ended, and all of its output has been received."""

    def close(self) -> None: ...


class Link(Protocol):
    name: str

    def start(self, command: str, outlives_us: bool = False) -> Channel:
        """Connects first, if need be. `command` is one line for `sh`."""

    def ping(self) -> None:
        """Raises `Dropped` if the machine does not answer."""

    def close(self) -> None: ...


class Done(NamedTuple):
    status: int | None
    out: bytes
    err: bytes


def converse(
    link: Link,
    channel: Channel,
    data: bytes | None,
    timeout: float,
    cancelled: threading.Event | None = None,
    is_enough: Callable[[bytearray], bool] = lambda _: False,
) -> Done:
    """Sends `data` and ends the input, which `None` leaves open. Then it reads to the end."""
    out, err = bytearray(), bytearray()
    unsent = None if data is None else memoryview(data)
    left, last_look, quiet = timeout, time.monotonic(), 0.0
    while (status := channel.status()) is None and not is_enough(out):
        if cancelled and cancelled.is_set():
            raise Cancelled
        sent = channel.send(bytes(unsent[:CHUNK_BYTES])) if unsent else 0
        if unsent is not None and not (unsent := unsent[sent:]):
            channel.end_input()
            unsent = None
        pause = 0 if sent else 0.01 if unsent else process.SIGNAL_LATENCY_SECONDS
        more_out, more_err = channel.receive(pause)
        out += more_out
        err += more_err
        # A longer gap means that we were suspended, which is not the machine's fault.
        gap = min(time.monotonic() - last_look, 1)
        left, quiet = left - gap, 0 if sent or more_out or more_err else quiet + gap
        if quiet > PING_EVERY_SECONDS:
            link.ping()
            quiet = 0
        if left <= 0:
            raise Overran(f"it gave no answer within {timeout:g} s")
        last_look = time.monotonic()
    return Done(status, bytes(out), bytes(err))


class LocalLink:
    name = "this machine"

    def start(self, command: str, outlives_us: bool = False) -> Channel:
        process.watchdog_table()
        mark = {} if outlives_us else process.OWNER_MARK
        return _Child(command, {**os.environ, "PATH": process.SEARCH_PATH, **mark})

    def ping(self) -> None:
        pass

    def close(self) -> None:
        pass


class _Child:
    def __init__(self, command: str, env: dict[str, str]) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            ["/bin/sh", "-c", command],
            bufsize=0,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=env,
            start_new_session=True,
        )
        assert self.child.stdin and self.child.stdout and self.child.stderr
        self.input, self.outputs = self.child.stdin, (self.child.stdout, self.child.stderr)
        for file in (self.input, *self.outputs):
            os.set_blocking(file.fileno(), False)

    def send(self, data: bytes) -> int:
        try:
            return self.input.write(data) or 0
        except BrokenPipeError:
            return len(data)

    def end_input(self) -> None:
        self.input.close()

    def receive(self, seconds: float) -> tuple[bytes, bytes]:
        ready = select.select([f for f in self.outputs if not f.closed], [], [], seconds)[0]
        chunks = [file.read(1 << 20) if file in ready else None for file in self.outputs]
        for file, chunk in zip(self.outputs, chunks, strict=True):
            if chunk == b"":
                file.close()
        return chunks[0] or b"", chunks[1] or b""

    def status(self) -> int | None:
        if all(file.closed for file in self.outputs):
            with contextlib.suppress(subprocess.TimeoutExpired):
                return self.child.wait(process.SIGNAL_LATENCY_SECONDS)
        return None

    def close(self) -> None:
        """The command is left to end by itself, as it is when a connection closes."""
        for file in (self.input, *self.outputs):
            file.close()
        self.child.poll()
