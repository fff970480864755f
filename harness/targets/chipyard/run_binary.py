"""The `chipyard` target: `make run-binary`, on one of Chipyard's software simulators."""

import os
import shlex
from collections.abc import Mapping
from typing import Literal

from harness.build.cache import Cache
from harness.model.fields import Seconds
from harness.model.job import Execution, Job
from harness.model.validation import validate
from harness.parsers import simulators
from harness.targets import Assignment, BuiltSystem, Pace, Traits
from harness.targets.chipyard.checkout import CheckoutSettings, CheckoutTarget, Cycles, with_verdict
from harness.targets.on_core import pace
from harness.targets.on_core.guests import GuestSettings, runs_linux


class ChipyardSettings(CheckoutSettings):
    simulator: Literal["verilator", "vcs", "xcelium"] = "verilator"
    """This says which of Chipyard's software simulators to build and run."""

    max_cycles: Cycles = 50_000_000
    """A program fails if it has not ended after this many cycles. Under Linux, the limit is for
    each sample. The program's `timeout` applies too."""


class LinuxSettings(ChipyardSettings, GuestSettings):
    boot_timeout: Seconds = 7 * 86_400
    """A boot on the simulated core fails if it takes longer than this. In a software simulator that
    runs near 1 kHz, a boot takes a day or more."""


class ChipyardTarget(CheckoutTarget):
    def __init__(self, assignment: Assignment) -> None:
        kind = LinuxSettings if runs_linux(assignment) else ChipyardSettings
        self.settings = validate(kind, assignment.settings, "target")
        super().__init__(assignment, self.settings)
        # Not deterministic: Chipyard starts registers and memories from a seed of its own.
        self.traits = Traits("cycle-accurate", "Chipyard", simulates_core=True, is_elsewhere=True)
        self.traits = self.traits._replace(boots_kernel=self.runs_linux)

    def pace(self) -> Pace | None:
        most = self.settings.max_cycles / pace.CYCLES_PER_INSTRUCTION
        return pace.CHIPYARD._replace(most_instructions=most) if self.runs_linux else None

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        built = self.prepare(cache)
        for config in dict.fromkeys(design.config for design in self.designs.values()):
            self.build_step(f"Chipyard's {config}", *self._script(config), "build")
        for name, design in self.designs.items():
            built[name] = built[name]._replace(facts=built[name].facts | {"config": design.config})
        return built

    def simulate(
        self, job: Job, images: Mapping[str, bytes], timeout: float
    ) -> dict[str, Execution]:
        return {name: self._run_binary(job.system, elf, timeout) for name, elf in images.items()}

    def _run_binary(self, system: str, elf: bytes, timeout: float) -> Execution:
        name = f"harness-{os.urandom(6).hex()}.riscv"  # Its logs take its name, in the checkout.
        binary = f"{self.machine.folder}/{name}"
        # Linux's firmware keeps the limit for each step, and a trace of a boot would fill a disk.
        action, cycles = ("boot", 0) if self.runs_linux else ("run", self.settings.max_cycles)
        self.machine.put({name: elf})
        script = self._script(self.designs[system].config)
        step = self.step(*script, action, binary, str(cycles), timeout=timeout)
        result = self.machine.run(step)
        # Here and not in the script, which a deadline kills. One log has a line an instruction.
        logs = f"{shlex.quote(self.root)}/sims/*/output/*/{name.removesuffix('riscv')}*"
        self.machine.attempt(f"rm -f {self.machine.path(name)} {logs}")
        if result.timed_out or self.runs_linux:
            return result.execution
        return with_verdict(result.execution, simulators.chipyard)

    def _script(self, config: str) -> tuple[str, ...]:
        return "chipyard.sh", self.root, self.settings.simulator, config
