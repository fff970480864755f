"""The `qemu` target: one boot runs a whole job."""

import contextlib
import fcntl
import functools
import os
import re
import shlex
import socket
import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from pathlib import Path

from harness.build import guest_root, recipes
from harness.build.cache import Cache, Facts, key_of
from harness.build.kernel.systems import Kernels
from harness.build.programs import Programs
from harness.build.tools import Need
from harness.model.architecture import ARCHITECTURES
from harness.model.job import Execution, Job
from harness.model.program import Program
from harness.model.validation import validate
from harness.support import process, progress, threads
from harness.support.errors import HarnessError, last_lines
from harness.targets import (
    Assignment,
    BuiltSystem,
    boot_arguments,
    emulation,
    kernel_log,
    mitigations,
)
from harness.targets.boots import run_across_boots
from harness.targets.qemu import emulator, sampling
from harness.targets.qemu.console import Console, GuestLost
from harness.targets.qemu.initramfs import INIT, Initramfs, Mode
from harness.targets.qemu.machine import Machine, QemuSettings

_NOT_FOUND_HINT = (
    ". A guest has only the files that the command names, the files and directories in "
    "`files`, and the Debian packages in `packages`."
)


class QemuTarget:
    def __init__(self, assignment: Assignment) -> None:
        self.settings = validate(QemuSettings, assignment.settings, "target")
        self.systems = assignment.systems
        (arch,) = {(s.kernel or assignment.default_kernel).arch for s in self.systems.values()}
        self.arch = ARCHITECTURES[arch]
        self.machine = Machine(self.settings, self.arch)
        self.traits = self.machine.traits()
        for name, system in self.systems.items():
            self.machine.require_not_overridden(name, system.boot_args)
        self.sources = Kernels(self.systems, assignment.default_kernel)
        self.programs = Programs(assignment.programs, self.arch)
        self.will_profile = assignment.will_profile
        self.unbootable: dict[str, Execution] = {}  # Why a system's first boot failed.

    def needs(self) -> set[Need]:
        own = emulator.needs(self.arch) | guest_root.NEEDS | recipes.needs(INIT, self.arch)
        own |= boot_arguments.needs(self.systems, self.sources.prebuilt)
        return own | self.programs.needs() | self.sources.needs()

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        if self.machine.accel == "kvm":
            self.machine.host_cpus()  # Too few should show before anything is built.
            if emulation.is_proved(cache):  # It emulates AMD's SVM well enough for KVM.
                self.traits = self.traits._replace(fidelity="emulated")
        parts = (self._build_user_space, self._build_kernels)
        threads.side_by_side([functools.partial(part, cache) for part in parts])
        shared = {"emulator": self.emulator.identity, "guest": self.machine.summary()}
        shared |= self.user_space_facts
        products = {"guest root": self.initramfs.root, **self.programs.products()}
        built = {}
        for name, system in self.systems.items():
            kernel = self.kernels[name]
            facts = kernel.facts | system.boot_facts() | shared
            built[name] = BuiltSystem(facts, kernel.products() | products)
        return built

    def _build_user_space(self, cache: Cache) -> None:
        program_facts = self.programs.build(cache)
        init = recipes.build_recipe(cache, INIT, self.arch)
        packages = [*self.programs.packages, *self.programs.upstream.guest_packages]
        root = guest_root.build_root(cache, self.arch, self.settings.suite, packages)
        own = {"init": init.path / "bin/init"}
        if self.will_profile:
            sampler = recipes.build_recipe(cache, sampling.SAMPLER, self.arch)
            own[sampling.PLACE] = sampler.path / "bin/sampler"
        self.initramfs = Initramfs(root.path / "root.cpio", own, self.programs)
        # Unpacking holds the files twice, and a root in memory may fill half of it.
        needed = 3 * (self.initramfs.size >> 20) + 128
        if needed > self.settings.memory_mib:
            raise HarnessError(f"the guest's files need target.memory_mib={needed} or more")
        self.emulator = emulator.find(cache, self.arch)
        self.user_space_facts = root.facts | init.facts | program_facts

    def _build_kernels(self, cache: Cache) -> None:
        self.kernels = self.sources.build(cache)
        self.modules = {
            name: self.kernels[name].modules_in_load_order(system.modules)
            for name, system in self.systems.items()
        }

    def inspect(self, job: Job, cache: Cache) -> Facts:
        name, system = job.system, self.systems[job.system]
        kernel = self.kernels[name]
        booted = {
            "kernel": kernel.facts["image hash"],
            "system": [system.boot_facts(), system.boot_log_has],
            "machine": [self.emulator.identity, self.machine.cpu, self.machine.summary()],
        }

        def first_boot(_: object = None) -> Facts:
            boot_arguments.require_known_parameters(name, system, kernel, self.modules[name])
            program = Program(command=f"{boot_arguments.HANDED_ON}\n{mitigations.LISTING}")
            with self._boot(job, [program]) as console:
                done = console.await_step(program, False)
            if done.fault:
                raise GuestLost(done.fault)
            boot_arguments.require_taken(name, system, done.stdout, console.messages)
            return mitigations.in_listing(done.stdout)

        try:
            if self.machine.accel == "kvm":  # The host's microcode and kernel have a say.
                return first_boot()
            return cache.entry("kernels", {"first boot": key_of(booted)}, first_boot).facts
        except GuestLost as lost:
            self.unbootable[name] = _naming_log(lost.execution, job)
            return {}

    def run(self, job: Job) -> Generator[Execution, None, None]:
        if not job.is_profiled:
            yield from self._run(job)
            return
        period = sampling.PERIOD_NS[self.machine.accel]
        sampled = job._replace(programs=[sampling.around(one, period) for one in job.programs])
        with contextlib.closing(self._run(sampled)) as executions:
            yield from (sampling.read(execution, period) for execution in executions)

    def _run(self, job: Job) -> Generator[Execution, None, None]:
        if job.system in self.unbootable:  # Its arguments were never verified.
            yield from [self.unbootable[job.system]] * len(job.programs)
            return
        # Several CPUs share one clock, so one's idle time holds the others' work.
        subtract_idle = self.machine.accel == "icount" and self.settings.cpus == 1

        def execute(console: Console, program: Program) -> tuple[Execution, bool]:
            execution = _with_hint(console.await_step(program, subtract_idle))
            if console.complaint:
                return _naming_log(execution, job), True
            return execution, False

        boot = functools.partial(self._boot, job)
        yield from run_across_boots(
            job.programs, boot, execute, (GuestLost,), lambda lost: _naming_log(lost.execution, job)
        )

    def _preparation(self, name: str) -> list[Program]:
        system = self.systems[name]
        commands = []
        for module in self.modules[name]:
            options = boot_arguments.module_options(system, module)
            commands.append(shlex.join(["insmod", f"/harness/modules/{module}.ko", *options]))
        commands.append(system.setup or "")
        return [Program(command=command, env=system.env) for command in commands if command]

    @contextlib.contextmanager
    def _command(
        self,
        machine: Machine,
        name: str,
        steps: list[list[str]],
        seed: int,
        extra_args: list[str],
        is_timed: bool = False,
    ) -> Iterator[tuple[list[str], int]]:
        """QEMU's arguments, and the descriptor that it must inherit."""
        first = [self.initramfs.step(one, seed, "streamed") for one in self._preparation(name)]
        steps = first + steps
        boot_args = machine.boot_args([*extra_args, *self.systems[name].boot_args])
        with self.initramfs.for_boot(steps, machine, self.modules[name], is_timed) as initrd:
            image = self.kernels[name].folder / "image"
            options = machine.options(image, f"/proc/self/fd/{initrd}", boot_args, seed)
            yield [*self.emulator.command, *options], initrd

    @contextlib.contextmanager
    def _boot(self, job: Job, programs: Sequence[Program]) -> Iterator[Console]:
        mode: Mode = "held" if job.is_timed and self.machine.accel != "tcg" else "streamed"
        counters = (job.is_timed and self.systems[job.system].counters) or ""
        steps = [self.initramfs.step(program, job.seed, mode, counters) for program in programs]
        command = self._command(self.machine, job.system, steps, job.seed, [], job.is_timed)
        with (
            command as (argv, initrd),
            Path(job.log).open("ab", buffering=0) as log,
            self.machine.started(argv, initrd) as qemu,
        ):
            assert qemu.stdin and qemu.stdout
            # A guest that had to wait for us to read would spin, and count other instructions.
            with contextlib.suppress(OSError):
                fcntl.fcntl(qemu.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)
            log.write(f"{shlex.join(argv)}\n".encode())
            console = Console(qemu.stdout.fileno(), qemu.stdin.fileno(), log, job.cancelled)
            self._await_boot(job.system, console)
            for program in self._preparation(job.system):
                done = console.await_step(program, False)
                if done.fault:
                    output = last_lines(done.stdout + done.stderr)
                    raise GuestLost(f"`{program.command}` failed at boot: {done.fault}\n{output}")
            yield console

    def _await_boot(self, name: str, console: Console) -> None:
        version, boot_args = console.await_boot(self.settings.boot_timeout)
        system = self.systems[name]
        if not self.kernels[name].is_running(version):
            raise GuestLost(f"the guest runs another kernel than was built: {version}")
        if self.machine.boot_args(system.boot_args) not in boot_args:
            raise GuestLost(f"the guest did not get its boot arguments, but: {boot_args}")
        fault = kernel_log.unmatched(system.boot_log_has, console.messages)
        if fault:
            raise GuestLost(fault)

    def shell(self, system: str, env: Mapping[str, str], gdb: bool) -> int:
        # Where idle time is skipped, a prompt would see hours pass between two keys.
        accel = "kvm" if self.machine.accel == "kvm" else "tcg"
        machine = Machine(self.settings.but(accel=accel), self.arch)
        # Input that comes before the guest's prompt is lost, so a pipe's is run as a script.
        is_script = not (gdb or os.isatty(0))
        prompt = Program.model_construct(
            command=_piped_script() if is_script else "exec cttyhack busybox sh",
            env={**env, "TERM": "vt100"},
            build=tuple(self.programs.recipes),
            directory=next((d for d, files in self.programs.files.items() if files), Path()),
        )
        steps = [self.initramfs.step(prompt, 0, "console")]
        with self._command(machine, system, steps, 0, ["nokaslr"] * gdb) as (argv, initrd):
            leaving = "" if is_script else " To leave, type `exit`, or Ctrl-A and then X."
            progress.note(f"Booting.{leaving}")
            argv += ["-serial", "mon:stdio", *(self._await_gdb(system) if gdb else [])]
            return process.run_in_terminal(argv, pass_fds=[initrd])

    def _await_gdb(self, system: str) -> list[str]:
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        symbols = filter(None, [self.kernels[system].part("vmlinux")])
        command = ["gdb", *map(str, symbols), "-ex", f"target remote {address}"]
        progress.note(f"The guest is stopped until you attach:\n    {shlex.join(command)}")
        return ["-S", "-gdb", f"tcp:{address}"]


def _piped_script() -> str:
    script = sys.stdin.buffer.read()
    if b"\0" in script:
        raise HarnessError("the input holds a NUL byte. Pipe in shell commands, or use a terminal.")
    return os.fsdecode(script)


def _with_hint(execution: Execution) -> Execution:
    missing = re.search("not found|No such file|can't open|cannot open", execution.stderr)
    if missing and execution.fault and execution.fault.startswith("exit status"):
        return execution._replace(fault=execution.fault + _NOT_FOUND_HINT)
    return execution


def _naming_log(execution: Execution, job: Job) -> Execution:
    fault = f"{execution.fault}\nThe whole console is in the run's logs/{Path(job.log).name}"
    return execution._replace(fault=fault)
