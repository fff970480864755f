"""The console of a guest on a simulated core, where the firmware has lines of its own."""

import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from harness.model.job import Execution, fault_of
from harness.model.program import Program
from harness.model.sample import CORE_EVENTS
from harness.support.errors import last_lines
from harness.targets.guest.console import Console, GuestLost
from harness.targets.on_core import elf

_NOT_COUNTED = 2**64 - 1
_FIRMWARE = re.compile(r"@firmware (saving|counted|stopped:) ?(.*)")
_STOP = re.compile(r"(.*?)(?:, (in .* at pc 0x\w+))?")
# As the firmware, the simulator and Linux 5.10's oops give one.
_KERNEL_PC = re.compile(r"\b(?:pc 0x|epc: )(f{6}[0-9a-f]{10})\b")


class Guest(NamedTuple):
    """What it takes to explain a failure."""

    vmlinux: Path | None
    limit: Callable[[bool], str]  # Says which limit was passed, in a step or else outside one.


class CoreConsole(Console):
    def __init__(
        self, reader: int, log: BinaryIO, cancelled: threading.Event, guest: Guest
    ) -> None:
        super().__init__(reader, -1, log, cancelled)
        self.guest = guest
        self.counted: list[int] = []
        self.is_in_step = False

    def await_step(self, program: Program, subtract_idle: bool = False) -> Execution:
        self.counted, self.is_in_step = [], True
        execution = super().await_step(program, subtract_idle)
        self.is_in_step = False
        if len(self.counted) != 2 + len(CORE_EVENTS):
            raise self._lost("the firmware did not count the step")
        elapsed, busy, *counts = self.counted
        events = {name: n for name, n in zip(CORE_EVENTS, counts, strict=True) if n != _NOT_COUNTED}
        idle_share = max(0.0, 1 - busy / elapsed)
        return execution._replace(cycles=elapsed, events=events, idle_share=idle_share)

    def _stop_step(self, program: Program) -> None:
        """The guest takes no input. The firmware finds a hang, so this is only a slow step."""
        raise self._lost(str(fault_of("timeout", timeout=program.timeout)).removesuffix("."))

    def _note(self, line: str) -> None:
        said = _FIRMWARE.fullmatch(line)
        if not said:
            super()._note(line)
        elif said[1] == "saving":
            self._keep_state()
        elif said[1] == "counted":
            self.counted = [int(word, 16) for word in re.findall(r"0x([0-9a-f]+)", said[2])]
        else:
            self.log.write(f"{line}\n".encode())
            raise self._stopped(said[2])

    def _keep_state(self) -> None:
        """Only in QEMU does the firmware save one."""

    def _stopped(self, text: str) -> GuestLost:
        found = _STOP.fullmatch(text)
        assert found
        why, place = found.groups()
        if why == "limit":
            why = self.guest.limit(self.is_in_step and not self.counted)
        elif why == "reboot":
            why = "the kernel crashed" if self.complaint else "the guest stopped"
        return self._lost(f"{why}. It was last {place}" if place else why)

    def _lost(self, summary: str) -> GuestLost:
        lost = super()._lost(summary)
        message = str(lost)
        if self.complaint and len(self.complaint) > 40:  # Only its start has been shown.
            message += "\nIts console ends:\n" + last_lines("\n".join(self.messages), 5)
        return GuestLost(_KERNEL_PC.sub(self._named, message), *lost.execution[1:3])

    def _named(self, pc: re.Match[str]) -> str:
        name = self.guest.vmlinux and elf.name_of(self.guest.vmlinux, int(pc[1], 16))
        return f"{pc[0]} ({name})" if name else pc[0]
