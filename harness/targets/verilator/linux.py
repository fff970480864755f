"""Linux on the `verilator` target. QEMU runs the whole job, and the RTL runs each step again."""

import contextlib
import functools
import shlex
import subprocess
from collections.abc import Generator, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, Literal

from harness.build.cache import Cache, Facts
from harness.build.tools import Need
from harness.model.job import Execution, Job
from harness.model.program import Program
from harness.model.validation import validate
from harness.support import process, threads
from harness.support.errors import HarnessError, ToolError
from harness.targets import NO_PROMPT, Assignment, BuiltSystem, Pace
from harness.targets.guest.console import GuestLost
from harness.targets.guest.linux import naming_log
from harness.targets.on_core import pace, rehearsal
from harness.targets.on_core.console import CoreConsole
from harness.targets.on_core.elf import Piece
from harness.targets.on_core.guests import CoreGuests, GuestSettings
from harness.targets.on_core.rehearsal import RehearsalConsole
from harness.targets.verilator.simulation import take_stacks
from harness.targets.verilator.simulators import Simulators, VerilatorSettings

# The firmware limits each step's cycles. It cannot if the core itself stops.
_LIMITS = (f"--max-cycles={2**63}", "--max-stall=10000000")


class LinuxSettings(VerilatorSettings, GuestSettings):
    boot: Literal["qemu", "rtl"] = "qemu"
    """With `qemu`, QEMU boots the kernel, and the core resumes from a saved state for each program.
    With `rtl`, the core boots the kernel and runs every program itself. A profile is always taken
    from a saved state."""


class LinuxTarget:
    def __init__(self, assignment: Assignment) -> None:
        self.settings = validate(LinuxSettings, assignment.settings, "target")
        self.guests = CoreGuests(assignment, self.settings, self.settings.max_cycles)
        self.simulators = Simulators(self.guests.cores, self.settings, with_firmware=False)
        self.traits = self.simulators.traits._replace(boots_kernel=True)

    def needs(self) -> set[Need]:
        return self.guests.needs() | self.simulators.needs()

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        build_guests = functools.partial(self.guests.build_for_cores, cache, self.settings.boot)
        build_cores = functools.partial(self.simulators.build, cache)
        guests, cores = threads.side_by_side([build_guests, build_cores])
        built = {}
        for name, guest in guests.items():
            self._require_fit_core(name)
            facts = guest.facts | cores[name].facts
            built[name] = BuiltSystem(facts, guest.products | cores[name].products)
        return built

    def _require_fit_core(self, system: str) -> None:
        with rehearsal.as_file(self.guests.board, self.guests.board.probe()) as binary:
            argv = [*self.simulators.command(system, 0), *_LIMITS, f"/proc/self/fd/{binary}"]
            try:
                process.capture(argv, "the simulator", pass_fds=[binary])
            except ToolError as error:
                why = error.output.partition("\n")[0].removeprefix("@firmware stopped: ")
                raise HarnessError(f"the core of {system} cannot run Linux: {why}") from None

    def inspect(self, job: Job, cache: Cache) -> Facts:
        return self.guests.first_boot(job, cache)

    def run(self, job: Job) -> Generator[Execution, None, None]:
        if self.settings.boot == "rtl" and not job.is_profiled:
            boot = functools.partial(self._boot_on_rtl, job)
            return self.guests.run(job, boot, CoreConsole.await_step)
        step = functools.partial(self._step_twice, job)
        return self.guests.run(job, functools.partial(self.guests.rehearse, job), step)

    def pace(self) -> Pace:
        most = self.settings.max_cycles / pace.CYCLES_PER_INSTRUCTION
        return pace.OWN._replace(boots=self.settings.boot == "rtl", most_instructions=most)

    def _step_twice(self, job: Job, qemu: RehearsalConsole, program: Program) -> Execution:
        """The RTL is the judge, unless the kernel or the set-up has failed, or it is too long."""
        states_before = qemu.states_kept
        rehearsed = qemu.await_step(program)
        is_in_set_up = program.marks_set_up and qemu.states_kept - states_before == 1
        if qemu.complaint or (rehearsed.fault and is_in_set_up):
            return rehearsed
        assert rehearsed.events
        instructions = rehearsed.events["instructions"]
        if instructions > self.settings.max_cycles:
            return Execution(self._too_long(instructions))  # What it printed is not in cycles.
        stem = f"{job.log.removesuffix('.log')}-{qemu.steps_done}"
        options = self._profiling(job, program, stem) if job.is_profiled else []
        try:
            with self._simulate(job, qemu.latest.memory, stem, options, qemu.log) as rtl:
                rtl.messages.extend(qemu.latest.messages)
                execution = rtl.await_step(program)
                rtl.await_end(program.timeout)
        except GuestLost as lost:  # The guest in QEMU is well, and goes on with the next step.
            return naming_log(lost.execution._replace(fault=f"on the RTL, {lost}"), job)
        if job.is_profiled and not execution.fault:
            return execution._replace(stacks=take_stacks(Path(f"{stem}.stacks")))
        return execution

    def _too_long(self, instructions: int) -> str:
        cycles = float(f"{2 * pace.CYCLES_PER_INSTRUCTION * instructions:.1g}")
        return (
            f"it runs {instructions:,} instructions, which take {pace.in_words(instructions)} to "
            f"simulate. Make it smaller, or set target.max_cycles={cycles:.0f} and a `timeout`."
        )

    def _profiling(self, job: Job, program: Program, stem: str) -> list[str]:
        programs = self.guests.programs
        products = [programs.bin_of(one) / name for one in program.build for name in one.products]
        files = [self.guests.kernels[job.system].part("vmlinux"), *products, self.guests.init]
        return [f"--profile={stem}.stacks", *(f"--symbols={file}" for file in files if file)]

    @contextlib.contextmanager
    def _boot_on_rtl(self, job: Job, programs: Sequence[Program]) -> Iterator[CoreConsole]:
        memory = self.guests.memory(job, programs, is_emulated=False)
        with (
            Path(job.log).open("ab", buffering=0) as log,
            self._simulate(job, memory, job.log.removesuffix(".log"), [], log) as console,
        ):
            self.guests.await_start(job.system, console, self.settings.boot_timeout)
            yield console

    @contextlib.contextmanager
    def _simulate(
        self, job: Job, memory: Sequence[Piece], stem: str, options: list[str], log: BinaryIO
    ) -> Iterator[CoreConsole]:
        with rehearsal.as_file(self.guests.board, memory) as binary:
            argv = [*self.simulators.command(job.system, job.seed, stem), *options]
            argv += [*_LIMITS, f"/proc/self/fd/{binary}"]
            log.write(f"{shlex.join(argv)}\n".encode())
            files: Any = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            with process.spawn(argv, pass_fds=[binary], **files) as simulator:
                assert simulator.stdout
                guest = self.guests.explained(job.system)
                yield CoreConsole(simulator.stdout.fileno(), log, job.cancelled, guest)

    def shell(self, system: str, env: Mapping[str, str], gdb: bool) -> int:
        raise HarnessError(NO_PROMPT)
