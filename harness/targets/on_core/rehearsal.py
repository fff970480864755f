"""Runs a boot binary in QEMU, and keeps the states that its firmware saves on the way."""

import contextlib
import os
import shlex
import socket
import subprocess
import threading
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

from harness.model.architecture import RISCV64
from harness.support import linux, process
from harness.targets.guest.console import GuestLost
from harness.targets.on_core.boot_binary import MEMORY_START, Board
from harness.targets.on_core.console import CoreConsole, Guest
from harness.targets.on_core.elf import Piece
from harness.targets.qemu.emulator import Emulator

_ANSWER_SECONDS = 120


class Debugger:
    """Just enough of GDB's remote protocol. A guest that it has stopped counts no instructions."""

    def __init__(self, link: socket.socket, breakpoint_at: int) -> None:
        self.link = link
        self.place = f"0,{breakpoint_at:x},2"
        link.settimeout(_ANSWER_SECONDS)

    def _send(self, command: str) -> None:
        self.link.sendall(f"${command}#{sum(command.encode()) % 256:02x}".encode())

    def _ask(self, command: str) -> None:
        self._send(command)
        self.await_answer()

    def await_answer(self) -> None:
        answer = b""
        while answer[-3:-2] != b"#":
            byte = self.link.recv(1)
            if not byte:
                raise ConnectionError("it has ended")
            answer += byte
        self.link.sendall(b"+")

    def start(self) -> None:
        self._ask(f"Z{self.place}")
        self._send("c")

    def go_on(self) -> None:
        self._ask(f"z{self.place}")
        self._ask("s")
        self.start()


class Rehearsal(NamedTuple):
    console: int
    memory: int
    debugger: Debugger


class State(NamedTuple):
    memory: list[Piece]
    messages: list[str]  # What the console had shown by then.


class RehearsalConsole(CoreConsole):
    def __init__(
        self, qemu: Rehearsal, log: BinaryIO, cancelled: threading.Event, guest: Guest
    ) -> None:
        super().__init__(qemu.console, log, cancelled, guest)
        self.qemu = qemu
        self.latest = State([], [])
        self.states_kept = 0

    def _keep_state(self) -> None:
        try:
            self.qemu.debugger.await_answer()
            self.latest = State(list(_used_pages(self.qemu.memory)), list(self.messages))
            self.states_kept += 1
            self.qemu.debugger.go_on()
        except OSError as error:
            raise GuestLost(f"QEMU did not give the guest's state: {error}") from None


def _used_pages(memory: int) -> Iterator[Piece]:
    """All that the guest has touched. The rest is zero."""
    end = 0
    with contextlib.suppress(OSError):  # There is no data after the last.
        while True:
            start = os.lseek(memory, end, os.SEEK_DATA)
            end = os.lseek(memory, start, os.SEEK_HOLE)
            yield Piece(MEMORY_START + start, os.pread(memory, end - start, start))


@contextlib.contextmanager
def as_file(board: Board, pieces: Sequence[Piece]) -> Iterator[int]:
    """An ELF file with no name, so that nothing is left on disk after a kill."""
    with os.fdopen(linux.memory_file("harness-boot"), "wb") as file:
        board.firmware.write(file, pieces)
        yield file.fileno()


@contextlib.contextmanager
def started(
    emulator: Emulator, board: Board, pieces: Sequence[Piece], log: BinaryIO
) -> Iterator[Rehearsal]:
    ours, theirs = socket.socketpair()
    with (
        ours,
        theirs,
        as_file(board, pieces) as binary,
        os.fdopen(linux.memory_file("harness-memory"), "wb") as memory,
    ):
        size = board.memory_mib << 20
        memory.truncate(size)
        backend = f"id=ram,size={size},share=on,mem-path=/proc/self/fd/{memory.fileno()}"
        argv = [
            *emulator.command,
            *("-nodefaults", "-no-user-config", "-display", "none", "-serial", "stdio"),
            # This board has what the simulator has: memory, a timer and HTIF, at the same places.
            *("-machine", "spike,memory-backend=ram", "-cpu", RISCV64.emulated_cpu),
            *("-object", f"memory-backend-file,{backend}", "-bios", f"/proc/self/fd/{binary}"),
            *("-accel", "tcg,thread=single", "-icount", "shift=0,sleep=off"),
            *("-chardev", f"socket,id=gdb,fd={theirs.fileno()}", "-gdb", "chardev:gdb", "-S"),
        ]
        log.write(f"{shlex.join(argv)}\n".encode())
        files: Any = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        inherited = [binary, memory.fileno(), theirs.fileno()]
        with process.spawn(argv, pass_fds=inherited, **files) as qemu:
            assert qemu.stdout
            theirs.close()
            debugger = Debugger(ours, board.firmware.addresses["state_is_saved"])
            with contextlib.suppress(OSError):  # If QEMU did not start, its console says why.
                debugger.start()
            yield Rehearsal(qemu.stdout.fileno(), memory.fileno(), debugger)
