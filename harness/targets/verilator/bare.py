"""The `verilator` target with no operating system: each program has a freshly reset core."""

import shlex
from collections.abc import Generator, Mapping
from functools import partial
from pathlib import Path

from harness.build.cache import Cache
from harness.build.tools import Need
from harness.model.job import Execution, Job
from harness.model.validation import validate
from harness.support import threads
from harness.support.errors import HarnessError
from harness.targets import NO_PROMPT, Assignment, BuiltSystem
from harness.targets.bare.programs import BarePrograms, core_of
from harness.targets.verilator.simulation import simulate, take_stacks
from harness.targets.verilator.simulators import Simulators, VerilatorSettings


class BareTarget:
    def __init__(self, assignment: Assignment) -> None:
        settings = validate(VerilatorSettings, assignment.settings, "target")
        self.cores = {name: core_of(name, system) for name, system in assignment.systems.items()}
        self.simulators = Simulators(self.cores, settings, with_firmware=True)
        self.programs = BarePrograms(assignment.programs)
        self.traits = self.simulators.traits

    def needs(self) -> set[Need]:
        return self.programs.needs() | self.simulators.needs()

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        # A slip in a program should not wait for a core.
        jobs = [
            partial(self.programs.build_for, cache, self.cores),
            partial(self.simulators.build, cache),
        ]
        programs, cores = threads.side_by_side(jobs)
        return {
            name: BuiltSystem(one.facts | cores[name].facts, one.products | cores[name].products)
            for name, one in programs.items()
        }

    def run(self, job: Job) -> Generator[Execution, None, None]:
        for number, program in enumerate(job.programs, 1):
            file, arguments = self.programs.command(program, self.cores[job.system], job.seed)
            stem = f"{job.log.removesuffix('.log')}-{number}"
            argv = self.simulators.command(job.system, job.seed, stem)
            argv += [f"--profile={stem}.stacks"] * job.is_profiled
            argv += [str(file), *arguments]
            with Path(job.log).open("a", errors="backslashreplace") as log:
                log.write(f"{number}: {shlex.join(argv)}\n")
            execution = simulate(argv, program, job.cancelled)
            if job.is_profiled and not execution.fault:
                execution = execution._replace(stacks=take_stacks(Path(f"{stem}.stacks")))
            yield execution

    def shell(self, system: str, env: Mapping[str, str], gdb: bool) -> int:
        raise HarnessError(NO_PROMPT)
