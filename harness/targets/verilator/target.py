"""The `verilator` target: each program has a freshly reset core to itself."""

import shlex
from collections.abc import Generator, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field, model_validator
from typing_extensions import Self

from harness.build import recipes
from harness.build.cache import Cache, Facts
from harness.build.tools import Need, cpu_count
from harness.model.fields import Record
from harness.model.job import Execution, Job
from harness.model.program import Recipe
from harness.model.system import Core, System
from harness.model.validation import validate
from harness.support import threads
from harness.support.errors import HarnessError
from harness.targets import Assignment, BuiltSystem, Traits
from harness.targets.bare.programs import BarePrograms, core_of
from harness.targets.verilator.simulation import simulate, take_stacks

Cycles = Annotated[int, Field(ge=0, lt=2**63)]
Latency = Annotated[int, Field(ge=0, le=100_000)]

_LINES_PER_KIB = 16
_BUILDS_AT_ONCE = 2  # Elaborating a core takes up to 3 GB.


class VerilatorSettings(Record):
    max_cycles: Annotated[Cycles, Field(ge=1)] = 50_000_000
    llc_kib: Annotated[int, Field(ge=0, le=1 << 20)] = 16 << 10
    llc_ways: Annotated[int, Field(ge=1, le=1024)] = 16
    llc_latency: Latency = 4
    dram_latency: Latency = 80
    trace: bool = False
    waveform: bool = False
    record_from: Cycles = 0
    jobs: Annotated[int, Field(ge=1, le=1024)] | None = None

    @model_validator(mode="after")
    def _has_whole_sets(self) -> Self:
        lines = self.llc_kib * _LINES_PER_KIB
        if lines % self.llc_ways:
            raise ValueError(f"llc_ways must divide the cache's {lines} lines of 64 bytes")
        return self

    def options(self) -> list[str]:
        numbers = self.model_dump(exclude={"trace", "waveform", "jobs"})
        return [f"--{name.replace('_', '-')}={value}" for name, value in numbers.items()]

    def memory(self) -> str:
        return (
            f"a last-level cache of {self.llc_kib} KiB, {self.llc_ways} ways and "
            f"{self.llc_latency} cycles, over DRAM of {self.dram_latency} cycles"
        )


class VerilatorTarget:
    def __init__(self, assignment: Assignment) -> None:
        self.settings = validate(VerilatorSettings, assignment.settings, "target")
        self.cores = {name: self._core(name, s) for name, s in assignment.systems.items()}
        self.programs = BarePrograms(assignment.programs)
        self.traits = Traits(
            "cycle-accurate",
            f"RTL with {self.settings.memory()}",
            deterministic=True,
            copies_files=True,
            side_by_side=self.settings.jobs or cpu_count(),
            builds_alongside=True,
            simulates_core=True,
            profiles=True,
        )
        self.products: dict[Recipe, Path] = {}

    def _core(self, name: str, system: System) -> Core:
        core = core_of(name, system)
        if not core.simulator:
            raise HarnessError(f"systems.{name}.core has no `simulator`. Give it one.")
        if not self.settings.waveform:
            return core
        command = f"export WAVEFORM=1\n{core.simulator.command}"
        return core.but(simulator=core.simulator.but(command=command))

    def needs(self) -> set[Need]:
        parts = (part for core in self.cores.values() for part in _parts(core).values())
        return self.programs.needs().union(*(recipes.needs(part, None) for part in parts))

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        # A slip in a program should not wait for a core, and a core's steps use one processor.
        jobs = [
            partial(self.programs.build, cache),
            *(partial(self._build_core, cache, core) for core in self.cores.values()),
        ]
        program_facts, *core_facts = threads.side_by_side(jobs, _BUILDS_AT_ONCE)
        shared = program_facts | {"memory": self.settings.memory()}
        built = {}
        for (name, core), of_core in zip(self.cores.items(), core_facts, strict=True):
            parts = {role: self.products[recipe] for role, recipe in _parts(core).items()}
            facts = self.programs.facts_for(core) | of_core | shared
            built[name] = BuiltSystem(facts, self.programs.products() | parts)
        return built

    def _build_core(self, cache: Cache, core: Core) -> Facts:
        facts: Facts = {}
        for recipe in _parts(core).values():
            entry = recipes.build_recipe(cache, recipe, None)
            self.products[recipe] = entry.path / "bin" / recipe.products[0]
            facts |= entry.facts
        return facts

    def run(self, job: Job) -> Generator[Execution, None, None]:
        core = self.cores[job.system]
        common = [str(self.products[_parts(core)["simulator"]]), *self.settings.options()]
        common += [f"--firmware={self.products[core.firmware]}"] if core.firmware else []
        for number, program in enumerate(job.programs, 1):
            file, arguments = self.programs.command(program, core, job.seed)
            stem = f"{job.log.removesuffix('.log')}-{number}"
            argv = [*common, f"--seed={job.seed}"]
            argv += [f"--trace={stem}.trace"] * self.settings.trace
            argv += [f"--waveform={stem}.vcd"] * self.settings.waveform
            argv += [f"--profile={stem}.stacks"] * job.is_profiled
            argv += [str(file), *arguments]
            with Path(job.log).open("a", errors="backslashreplace") as log:
                log.write(f"{number}: {shlex.join(argv)}\n")
            execution = simulate(argv, program, job.cancelled)
            if job.is_profiled and not execution.fault:
                execution = execution._replace(stacks=take_stacks(Path(f"{stem}.stacks")))
            yield execution

    def shell(self, system: str, env: Mapping[str, str], gdb: bool) -> int:
        raise HarnessError(
            "a simulated core has no prompt. To see what it does, run with target.trace=true or "
            "target.waveform=true."
        )


def _parts(core: Core) -> dict[str, Recipe]:
    parts = {"firmware": core.firmware, "simulator": core.simulator}
    return {role: recipe for role, recipe in parts.items() if recipe}
