"""Child processes, each with a deadline, and none outliving the harness."""

import contextlib
import functools
import os
import select
import shlex
import signal
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from typing import Any

from harness.support import command_log, linux
from harness.support.errors import HarnessError, NoAnswer, ToolError
from harness.support.threads import SIGNAL_LATENCY_SECONDS, stop_if_cancelled

Argv = Sequence[str | Path]

# Debian keeps servers in sbin, which is not on an ordinary user's PATH.
SEARCH_PATH = f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"
_OWNER = os.urandom(8).hex()
OWNER_MARK = {"HARNESS_OWNER": _OWNER}

_SLOT = struct.Struct("i")
_watchdog_lock = threading.Lock()
_groups: list[int] = []  # What the watchdog's table holds.


@functools.cache
def _start_watchdog() -> tuple[int, subprocess.Popen[bytes]]:
    """Its table, and the process, whose input stays open for as long as this cache holds it."""
    table = linux.memory_file("harness-groups")
    script = str(Path(__file__).with_name("watchdog.py"))
    argv = [sys.executable, "-I", "-S", script, str(table), f"HARNESS_OWNER={_OWNER}"]
    command_log.log(shlex.join(argv))
    files: Any = {"stdin": PIPE, "stdout": DEVNULL, "stderr": DEVNULL, "pass_fds": [table]}
    return table, subprocess.Popen(argv, start_new_session=True, **files)


def watchdog_table() -> int:
    with _watchdog_lock:
        return _start_watchdog()[0]


def _replace_group(old: int, new: int) -> None:
    """Slots are reused, so that the table stays within any limit on the size of a file."""
    table = watchdog_table()
    with _watchdog_lock:
        if old not in _groups:
            _groups.append(old)
        slot = _groups.index(old)
        _groups[slot] = new
        os.pwrite(table, _SLOT.pack(new), slot * _SLOT.size)


def adopt_group(leader: int) -> None:
    _replace_group(0, leader)


def end_group(leader: int) -> None:
    """Call this before reaping the leader, while its number cannot be reused."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
    _replace_group(leader, 0)


def start(
    argv: Argv,
    env: Mapping[str, str],
    shown: str = "",
    where: str = "",
    outlives_us: bool = False,
    **options: Any,
) -> subprocess.Popen[bytes]:
    """Starts any tool. The log has `shown` in place of a wrapper that would bury the command."""
    watchdog_table()
    command_log.log(shown or shlex.join(map(str, argv)), where or options.get("cwd", ""))
    if not outlives_us:
        env = {**env, **OWNER_MARK}
    try:
        return subprocess.Popen(argv, env=env, **options)
    except FileNotFoundError as error:
        raise HarnessError(
            f"{error.filename} was not found. `harness doctor` says what to install."
        ) from None


@contextlib.contextmanager
def spawn(
    argv: Argv, env: Mapping[str, str] | None = None, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Starts a process group of its own, and kills it at the end of the block."""
    options.setdefault("stdin", DEVNULL)
    env = os.environ if env is None else env
    with start(argv, {**env, "PATH": SEARCH_PATH}, start_new_session=True, **options) as child:
        adopt_group(child.pid)
        try:
            yield child
        finally:
            end_group(child.pid)


@contextlib.contextmanager
def spawn_logged(argv: Argv, log: Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("ab") as file, spawn(argv, stdout=file, stderr=file, **options) as child:
        yield child


def run_in_terminal(argv: Argv, env: Mapping[str, str] | None = None, **options: Any) -> int:
    """Hands the terminal to a program for as long as the user wants it."""
    with start(argv, {**os.environ, **(env or {})}, **options) as child:
        try:
            return child.wait()
        finally:
            child.kill()


def has_ended(child: subprocess.Popen[bytes], seconds: float = SIGNAL_LATENCY_SECONDS) -> bool:
    """Waits so long for it."""
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(seconds)
    return child.returncode is not None


def capture(argv: Argv, what: str, timeout: float = 120, **options: Any) -> str:
    """The standard output of a short command. `what` names it in an error."""
    with spawn(argv, stdout=PIPE, stderr=PIPE, **options) as child:
        deadline = time.monotonic() + timeout
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                out, err = child.communicate(timeout=SIGNAL_LATENCY_SECONDS)
                break
            stop_if_cancelled()
            if time.monotonic() > deadline:
                raise NoAnswer(f"{what} did not finish within {timeout:g} s")
    if child.returncode:
        raise ToolError(f"{what} failed:", (out + err).decode(errors="replace"))
    return out.decode(errors="replace")


def run_logged(
    argv: Argv,
    what: str,
    log: Path,
    timeout: float,
    on_output: Callable[[bytes], None] | None = None,
    **options: Any,
) -> None:
    """Runs a long command, and appends what it prints to a log."""
    deadline = time.monotonic() + timeout
    tail = b""
    with log.open("ab", 0) as file, spawn(argv, stdout=PIPE, stderr=STDOUT, **options) as child:
        assert child.stdout
        while (left := deadline - time.monotonic()) > 0:
            stop_if_cancelled()
            if select.select([child.stdout], [], [], min(left, SIGNAL_LATENCY_SECONDS))[0]:
                chunk = os.read(child.stdout.fileno(), 1 << 16)
                if not chunk:
                    break
                file.write(chunk)
                tail = (tail + chunk)[-(1 << 16) :]
                if on_output:
                    on_output(chunk)
            elif child.poll() is not None:
                break  # Something that it left running holds the pipe open.
        if not has_ended(child, max(left, 0)):
            summary = f"{what} did not finish within {timeout:g} s:"
            raise ToolError(summary, tail.decode(errors="replace"), log)
    if child.returncode:
        raise ToolError(f"{what} failed:", tail.decode(errors="replace"), log)
