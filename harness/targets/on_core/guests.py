"""Linux guests as boot binaries, for any simulator of a core."""

import contextlib
import functools
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from harness.build import recipes
from harness.build.cache import Cache, Facts
from harness.build.tools import Need
from harness.model.architecture import RISCV64
from harness.model.fields import Name, Record, Seconds
from harness.model.job import Job
from harness.model.program import Program
from harness.model.system import Core
from harness.support.errors import HarnessError
from harness.targets import Assignment, BuiltSystem
from harness.targets.guest.command_line import CommandLine
from harness.targets.guest.initramfs import Mode, Setting, Step
from harness.targets.guest.linux import LinuxGuests
from harness.targets.on_core import boot_binary, pace, rehearsal
from harness.targets.on_core.boot_binary import Board, Limits
from harness.targets.on_core.console import Guest
from harness.targets.on_core.elf import Firmware, Piece
from harness.targets.on_core.rehearsal import RehearsalConsole
from harness.targets.qemu import emulator

# Waiting costs nothing, since the firmware skips idle time.
_SETTING = Setting("simulated", 10**9)
# Enough to boot with the largest root, and for QEMU to learn how long an overlong step is.
_LEAST_LONG_LIMIT = 5 * 10**9
_QEMU_BOOT_SECONDS = 600
# Unpacking beside the rest of the boot would lay memory out by the chances of timing.
_BOOT_ARGS = ("console=hvc0", "earlycon=sbi", "initramfs_async=0")


class GuestSettings(Record):
    memory_mib: Annotated[int, Field(ge=128, le=1024)] = 256
    """The guest has this many MiB of memory. Its files live in this memory too."""

    suite: Name | None = None
    """The guest's packages come from this release of Debian.

    Default: `trixie`.
    """

    boot_timeout: Seconds = 24 * 3600
    """A boot on the simulated core fails if it takes longer than this. The firmware finds a hang
    far sooner."""


def runs_linux(assignment: Assignment) -> bool:
    """Otherwise, each program has the core to itself."""
    return assignment.architecture() == RISCV64


class CoreGuests(LinuxGuests):
    def __init__(self, assignment: Assignment, settings: GuestSettings, max_cycles: int) -> None:
        super().__init__(assignment, CommandLine(_BOOT_ARGS))
        self.settings = settings
        self.limits = Limits(max_cycles, max(_LEAST_LONG_LIMIT, max_cycles))
        self.cores: dict[str, Core] = {}
        for name, system in self.systems.items():
            if not system.core:
                raise HarnessError(f"systems.{name} has no `core` to run Linux on. Give it one.")
            self.cores[name] = system.core

    def needs(self) -> set[Need]:
        return super().needs() | boot_binary.NEEDS | emulator.needs(RISCV64)

    def build_for_cores(self, cache: Cache, booted_in: str) -> dict[str, BuiltSystem]:
        self.emulator = emulator.find(cache, RISCV64)
        entry = recipes.build_recipe(cache, boot_binary.FIRMWARE, RISCV64)
        firmware = Firmware(entry.path / "bin/firmware.elf")
        self.board = Board(firmware, self.settings.memory_mib, self.limits)
        built = self.build(cache, self.settings.suite, self.settings.memory_mib, {})
        for name, kernel in self.kernels.items():
            boot_binary.require_fit(name, kernel)
        shared = entry.facts | {"guest": f"1 CPU, {self.settings.memory_mib} MiB"}
        shared |= {"emulator": self.emulator.identity, "booted in": booted_in}
        return {name: one._replace(facts=one.facts | shared) for name, one in built.items()}

    def memory(self, job: Job, programs: Sequence[Program], is_emulated: bool) -> list[Piece]:
        """What a core starts with, to boot and run those programs."""
        counters = self.counters(job)
        steps = [Step(p, _mode(job, p), counters, self.layout_seed(job, p)) for p in programs]
        with self.root(job.system, steps, job.seed, _SETTING) as descriptor:
            root = Path(f"/proc/self/fd/{descriptor}").read_bytes()
        board = self.board._replace(is_emulated=is_emulated)
        return board.boot(self.kernels[job.system], self.boot_args(job.system), root, job.seed)

    def layout_seed(self, job: Job, program: Program) -> int:
        """The same for one point on every system, whatever else each of them runs."""
        of_systems = {name for system in self.systems.values() for name in system.env}
        own = sorted(item for item in program.env.items() if item[0] not in of_systems)
        return zlib.crc32(ascii((job.seed, program.command, own)).encode()) or 1

    def first_boot(self, job: Job, cache: Cache) -> Facts:
        """In QEMU, which offers no more than a core has. So what fails here is never simulated."""
        firmware = self.board.firmware.file.hex()
        machine = [self.emulator.identity, firmware, str(self.settings.memory_mib)]
        return self.inspect(job, cache, functools.partial(self.rehearse, job), machine)

    @contextlib.contextmanager
    def rehearse(self, job: Job, programs: Sequence[Program]) -> Iterator[RehearsalConsole]:
        memory = self.memory(job, programs, is_emulated=True)
        with (
            Path(job.log).open("ab", buffering=0) as log,
            rehearsal.started(self.emulator, self.board, memory, log) as qemu,
        ):
            guest = self.explained(job.system, is_emulated=True)
            console = RehearsalConsole(qemu, log, job.cancelled, guest)
            self.await_start(job.system, console, _QEMU_BOOT_SECONDS)
            yield console

    def explained(self, system: str, is_emulated: bool = False) -> Guest:
        def limit(is_in_step: bool) -> str:
            if not is_in_step:
                return f"the guest hung, outside any workload, for {self.limits.long:,} cycles"
            if is_emulated:
                return (
                    f"it hangs, or would take {pace.in_words(self.limits.long)} or more: "
                    f"in QEMU, it had not ended after {self.limits.long:,} instructions"
                )
            return f"it hangs, or needs more than target.max_cycles ({self.limits.step:,})"

        return Guest(self.kernels[system].part("vmlinux"), limit)


def _mode(job: Job, program: Program) -> Mode:
    if program.marks_set_up:
        return "marked"
    return "held" if job.is_timed else "streamed"
