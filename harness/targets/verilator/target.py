"""The `verilator` target: each program has a freshly reset core to itself."""

import shlex
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from harness.build import recipes
from harness.build.cache import Cache, Facts
from harness.build.programs import Programs
from harness.build.tools import Need, cpu_count
from harness.model.fields import Record
from harness.model.job import Execution, Job
from harness.model.program import Recipe
from harness.model.system import Core, System
from harness.model.validation import validate
from harness.support.errors import HarnessError
from harness.support.files import digest
from harness.targets import Assignment, BuiltSystem, Traits
from harness.targets.verilator.command import find_program, words
from harness.targets.verilator.simulation import simulate, take_stacks

Cycles = Annotated[int, Field(ge=0, lt=2**63)]
Latency = Annotated[int, Field(ge=0, le=100_000)]

_LINES_PER_KIB = 16
_GIVEN_LATER = {"HARNESS_SEED": "0", "HARNESS_EFFORT": "1"}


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
        if (lines := self.llc_kib * _LINES_PER_KIB) % self.llc_ways:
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
        self.programs = Programs(assignment.programs, None)
        self.commands = [(p, words(p.command, _GIVEN_LATER | p.env)) for p in assignment.programs]
        for program, (name, *_) in self.commands:
            if program.packages:
                raise HarnessError("a simulated core has no operating system, so no `packages`")
            products = [product for recipe in program.build for product in recipe.products]
            if name not in products and not find_program(name, None, [program.directory]):
                built = f", and `build` makes only {', '.join(products)}" if products else ""
                raise HarnessError(
                    f"there is no program '{name[:200]}' in {program.directory}{built}. On a "
                    "simulated core, a command starts with the name of a RISC-V ELF file."
                )
        self.traits = Traits(
            "cycle-accurate",
            f"RTL with {self.settings.memory()}",
            deterministic=True,
            side_by_side=self.settings.jobs or cpu_count(),
            simulates_core=True,
            profiles=True,
        )
        self.products: dict[Recipe, Path] = {}

    def _core(self, name: str, system: System) -> Core:
        if keys := [*system.kernel_settings(), *["counters"] * bool(system.counters)]:
            raise HarnessError(
                f"systems.{name} sets {', '.join(keys)}, but a simulated core boots no Linux. "
                "Use target=qemu."
            )
        if not (core := system.core):
            raise HarnessError(
                f"systems.{name} has no `core` to simulate. Give it one, or `use` a shipped "
                "system that has: `harness list system` shows them."
            )
        if not self.settings.waveform:
            return core
        command = f"export WAVEFORM=1\n{core.simulator.command}"
        simulator = core.simulator.model_copy(update={"command": command})
        return core.model_copy(update={"simulator": simulator})

    def needs(self) -> set[Need]:
        parts = (part for core in self.cores.values() for part in _parts(core).values())
        return self.programs.needs().union(*(recipes.needs(part, None) for part in parts))

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        # Cores come last, so that a slip in a program shows first.
        shared = self.programs.build(cache) | {"memory": self.settings.memory()}
        built = {}
        for name, core in self.cores.items():
            facts: Facts = {"program variant": core.variant or ""}
            products = self.programs.products()
            for role, recipe in _parts(core).items():
                entry = recipes.build_recipe(cache, recipe, None)
                products[role] = self.products[recipe] = entry.path / "bin" / recipe.products[0]
                facts |= entry.facts
            for program, (word, *_) in self.commands:
                if file := find_program(word, core.variant, [program.directory]):
                    facts[f"file {word}"] = f"[{digest(file)[:12]}]"
            built[name] = BuiltSystem(facts | shared, products)
        return built

    def run(self, job: Job) -> Generator[Execution, None, None]:
        core = self.cores[job.system]
        common = [str(self.products[core.simulator]), *self.settings.options()]
        common += [f"--firmware={self.products[core.firmware]}"] if core.firmware else []
        for number, program in enumerate(job.programs, 1):
            name, *arguments = words(program.command, program.env | {"HARNESS_SEED": str(job.seed)})
            folders = [self.programs.built[recipe].path / "bin" for recipe in program.build]
            file = find_program(name, core.variant, [*folders, program.directory])
            stem = f"{job.log.removesuffix('.log')}-{number}"
            argv = [*common, f"--seed={job.seed}"]
            argv += [f"--trace={stem}.trace"] * self.settings.trace
            argv += [f"--waveform={stem}.vcd"] * self.settings.waveform
            argv += [f"--profile={stem}.stacks"] * job.is_profiled
            argv += [str(file or program.directory / name), *arguments]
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
    return ({"firmware": core.firmware} if core.firmware else {}) | {"simulator": core.simulator}
