"""Gives each virtual processor of a KVM guest a processor of the host's to itself."""

import contextlib
import fcntl
import os
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.support import process, progress
from harness.support.errors import HarnessError
from harness.targets.noise import CPU_SYSFS, cpu_list

PATIENCE_SECONDS = 6 * 3600
# QEMU then names each thread, as in `CPU 0/KVM`.
NAMED_THREADS = ("-name", "guest,debug-threads=on")


def candidates(count: int, chosen: Sequence[int], sysfs: Path = Path(CPU_SYSFS)) -> list[int]:
    """The processors that the guest may get, the best first."""
    allowed = os.sched_getaffinity(0)
    if not allowed >= set(chosen):
        known = ",".join(map(str, sorted(allowed)))
        raise HarnessError(f"target.pin: this machine has only the processors {known} to give")
    found = sorted(chosen or allowed, key=lambda cpu: _rank(cpu, sysfs))
    if len(found) < count:
        raise HarnessError(
            f"target.cpus is {count}, but there are only {len(found)} processors to pin them to, "
            "and a time would include waiting for one. Use fewer, or target.accel=icount."
        )
    return found


def _rank(cpu: int, sysfs: Path) -> tuple[bool, int, int]:
    """Whole cores, then the faster of two kinds. The first comes last, as it is the busiest."""
    siblings = cpu_list(_setting(sysfs / f"cpu{cpu}/topology/thread_siblings_list", cpu))
    speed = int(_setting(sysfs / f"cpu{cpu}/cpufreq/cpuinfo_max_freq", 0))
    return cpu != siblings[0], -speed, -cpu


def _setting(file: Path, default: int) -> str:
    return file.read_text().strip() if file.exists() else str(default)


@contextlib.contextmanager
def reserved(count: int, among: Sequence[int]) -> Iterator[list[int]]:
    """Processors that no other harness has. They are taken all at once, or two could deadlock."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    has_said = False
    while True:
        with contextlib.ExitStack() as locks:
            taken: list[int] = []
            for cpu in among:
                if len(taken) < count and _lock(cpu, locks):
                    taken.append(cpu)
            if len(taken) == count:
                yield taken
                return
        if time.monotonic() >= deadline:
            raise HarnessError("other harnesses have this machine's processors. Try again later.")
        if not has_said:
            progress.note("Waiting: other harnesses have this machine's processors")
            has_said = True
        time.sleep(0.5)


def _lock(cpu: int, locks: contextlib.ExitStack) -> bool:
    folder = os.open(f"{CPU_SYSFS}/cpu{cpu}", os.O_RDONLY)
    locks.callback(os.close, folder)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def pin(qemu: subprocess.Popen[bytes], cpus: Sequence[int], timeout: float) -> None:
    """QEMU makes these threads before the guest starts. If it fails, its console says why."""
    deadline = time.monotonic() + timeout
    while not process.has_ended(qemu, 0.01):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # A thread has ended.
            threads = _virtual_processors(qemu.pid)
            if len(threads) == len(cpus):
                for thread, cpu in zip(threads, cpus, strict=True):
                    os.sched_setaffinity(thread, [cpu])
                return
        if time.monotonic() > deadline:
            raise HarnessError("QEMU shows no threads for its processors, so they cannot be pinned")


def _virtual_processors(pid: int) -> list[int]:
    names = Path(f"/proc/{pid}/task").glob("*/comm")
    ours = [name for name in names if re.match(r"CPU \d+/KVM", name.read_text())]
    return sorted(int(name.parent.name) for name in ours)
