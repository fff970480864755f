"""Noise control on the machine that the harness runs on."""

import contextlib
import os
import tempfile
from collections.abc import Iterator

from harness.support.errors import HarnessError
from harness.targets.noise import Noise
from harness.targets.remote.hold import Hold
from harness.targets.remote.link import Dropped, Link
from harness.targets.remote.machine import SCRIPTS, Machine, MachineSettings


def as_found() -> dict[str, str]:
    return Machine(MachineSettings()).describe()


@contextlib.contextmanager
def quietened(noise: Noise) -> Iterator[None]:
    try:
        with contextlib.ExitStack() as undoing:
            if noise.tuning():
                change = noise.change(str(SCRIPTS), ["sudo", "-n"] if os.geteuid() else [])
                folder = undoing.enter_context(tempfile.TemporaryDirectory(prefix="harness-"))
                hold = Hold(Link(), str(SCRIPTS), folder, change)
                undoing.callback(hold.release)
                hold.take()
            if noise.pin:
                undoing.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
                _pin(noise.pin)
            yield
    except Dropped as error:
        raise HarnessError(f"noise control failed: {error}") from None


def _pin(cpus: tuple[int, ...]) -> None:
    """A program inherits it from the thread that starts it, which then only waits."""
    usual = os.sched_getaffinity(0)
    if not usual >= set(cpus):
        known = ",".join(map(str, sorted(usual)))
        raise HarnessError(f"target.pin: this machine has only the processors {known} to give")
    os.sched_setaffinity(0, cpus)
