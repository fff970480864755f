"""A change to a machine that the machine itself undoes, however the harness ends."""

import shlex
from typing import NamedTuple

from harness.support.errors import HarnessError, last_lines
from harness.targets.remote.link import Channel, Dropped, Link

# With a dot and the name of a harness's folder, a file that keeps others off during a boot.
LEASES = "/var/tmp/harness-lease"


class Change(NamedTuple):
    lock: str  # A file or folder there. One harness at a time holds it.
    start: str = "true"
    end: str = "true"
    seconds: float = 120  # For each of the two commands.


class Hold:
    def __init__(self, link: Link, scripts: str, folder: str, change: Change) -> None:
        self.link = link
        self.change = change
        words = [f"{scripts}/hold.sh", folder, change.lock, LEASES, change.start, change.end]
        self.command = shlex.join(["exec", "sh", *words])
        self.channel: Channel | None = None

    def take(self, patience: float = 0) -> None:
        """Again after a drop, when it may wait `patience` seconds for a step that is running."""
        if self.channel and self.channel.child.poll() is None:
            return
        self.forget()
        self.channel = self.link.start(self.command, None)
        try:
            done = self.channel.wait(patience + 2 * self.change.seconds, until=b"held\n")
        except Dropped:
            self.forget()
            raise
        if done.status is not None:
            self.forget()
            raise HarnessError(f"{self.link.name}: {_said(done.err)}")

    def release(self) -> None:
        if not self.channel:
            return
        try:
            self.channel.end_input()
            done = self.channel.wait(2 * self.change.seconds)
        finally:
            self.forget()
        if done.status:
            raise HarnessError(f"{self.link.name} was not put back as it was: {_said(done.err)}")

    def forget(self) -> None:
        if self.channel:
            self.channel.close()
        self.channel = None


def _said(error: bytes) -> str:
    lines = last_lines(error.decode(errors="replace"))
    return f"\n{lines}" if "\n" in lines else lines.strip()
